package code

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestCacheGivesTheSameIndexWithoutTheSource(t *testing.T) {
	dir, options := write(t, sample+contracts), Options{CacheDir: t.TempDir(), Workers: 5}
	tree := open(t, dir)
	want := build(t, tree, Options{Workers: 1})
	build(t, tree, options)
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if got := build(t, tree, options); !reflect.DeepEqual(got.tables, want.tables) {
		t.Error("the cached index of five workers differs from the fresh index of one")
	}
}

func TestCacheFollowsContent(t *testing.T) {
	dir, options := write(t, "-- a.go --\npackage a\nfunc Old() {}\n"), Options{CacheDir: t.TempDir()}
	build(t, open(t, dir), options)
	put(t, filepath.Join(dir, "a.go"), []byte("package a\nfunc New() {}\n"))
	if got := names(build(t, open(t, dir), options).Symbols("a.go")); got != "New" {
		t.Errorf("got %q", got)
	}
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	tree, options := open(t, write(t, sample)), Options{CacheDir: t.TempDir()}
	want := build(t, tree, options)
	path := cacheFor(tree, options.CacheDir).path
	sound, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for n := 0; n < len(sound); n += len(sound) / 20 {
		flipped := append([]byte(nil), sound...)
		flipped[n] ^= 1
		for _, damaged := range [][]byte{sound[:n], flipped} {
			put(t, path, damaged)
			if !reflect.DeepEqual(build(t, tree, options).tables, want.tables) {
				t.Fatalf("damage at byte %d went unnoticed", n)
			}
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	const function = "// F%[1]d_%[2]d checks a frame.\nfunc (c *Conn) F%[1]d_%[2]d(in []byte) error {\n" +
		"\tif len(in) > c.limit%[2]d {\n\t\treturn errors.New(\"too long\")\n\t}\n\tc.seen++\n\treturn c.F%[1]d_0(in[1:])\n}\n"
	for _, files := range []int{100, 1000} {
		var archive strings.Builder
		for file := range files {
			fmt.Fprintf(&archive, "-- p%d/a.go --\npackage p\n", file)
			for n := range 60 {
				fmt.Fprintf(&archive, function, file, n)
			}
		}
		tree := open(b, write(b, archive.String()))
		for _, c := range []struct{ name, cache string }{{"cold", ""}, {"warm", b.TempDir()}} {
			b.Run(fmt.Sprintf("%s/%d", c.name, files), func(b *testing.B) {
				b.SetBytes(int64(archive.Len()))
				build(b, tree, Options{CacheDir: c.cache})
				for b.Loop() {
					build(b, tree, Options{CacheDir: c.cache})
				}
			})
		}
	}
}
