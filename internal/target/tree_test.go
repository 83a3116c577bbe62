package target

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestPlainDirectoryNeedsNoGit(t *testing.T) {
	t.Setenv("PATH", "")
	outside := write(t, t.TempDir(), "private.go", "package private")
	dir := write(t, t.TempDir(),
		"main.go", "package main", "credentials.go", "package main", "nul.c", "int a; /* \x00 */ int b; int c;",
		".gitignore", "main.go", ".env", "A=1", "deploy/.env.local", "A=1", "certs/server.PEM", "x", ".ssh/config", "x",
		"logo.png", "\x89PNG\x00\x00", "big.json", strings.Repeat(" ", maxOtherSize+1), "bad\x1bname.go", "package bad",
		"node_modules/x/index.js", "x", "out/01a_STATE.json", "{}",
		".gitmodules", "[submodule \"a\"]\n\tpath = lib/a\n[submodule \"b\"]\n\tpath = lib/b\n", "lib/b/B.sol", "contract B {}")
	must(t, os.Symlink(outside, filepath.Join(dir, "away")))
	must(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	tree := open(t, Options{Repo: dir, Exclude: []string{filepath.Join(dir, "out")}})

	equal(t, "files", paths(tree), ".gitignore .gitmodules credentials.go lib/b/B.sol main.go nul.c")
	reasons := map[string]string{
		".env": "secrets", "deploy/.env.local": "secrets", "certs/server.PEM": "secrets", ".ssh/config": "secrets",
		"logo.png": "binary", "big.json": "2 MB", "bad\x1bname.go": "name", "node_modules/x/index.js": "installed",
		"out/01a_STATE.json": "speca's own", "lib/a/A.sol": "submodule", "away": "link", "loop": "link",
	}
	equal(t, "left out", len(tree.LeftOut), len(reasons))
	for path, reason := range reasons {
		_, err := tree.Read(path)
		wantError(t, err, reason)
	}
	for _, path := range []string{"away/private.go", "../" + filepath.Base(outside) + "/private.go", filepath.Join(outside, "private.go"), ""} {
		if _, err := tree.Read(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Read(%q) gave %v", path, err)
		}
	}
	submodule, _ := tree.File("lib/b/B.sol")
	equal(t, "class of a submodule's code", submodule.Class, Vendored)

	must(t, os.Remove(filepath.Join(dir, "main.go")))
	must(t, os.Symlink(filepath.Join(outside, "private.go"), filepath.Join(dir, "main.go")))
	if data, err := tree.Read("main.go"); err == nil {
		t.Errorf("read %q through a link made after listing", data)
	}
}

func TestOpenExplainsItself(t *testing.T) {
	dir := write(t, t.TempDir(), "README.md", "words")
	for repo, want := range map[string]string{dir: "no source files", dir + "/README.md": "is a file", dir + "/gone": "does not exist"} {
		_, err := Open(t.Context(), Options{Repo: repo})
		wantError(t, err, want)
	}
	_, err := Open(t.Context(), Options{Repo: dir, Exclude: []string{dir}})
	wantError(t, err, "both the target and the output directory")
}

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	clean := open(t, Options{Repo: write(t, t.TempDir(), "a.c", "é\nb\n")})
	for _, saved := range []string{"é\r\nb\r\n", "é\rb\r", "\uFEFFé\nb\n", "\xff\xfe\xe9\x00\n\x00b\x00\n\x00"} {
		tree := open(t, Options{Repo: write(t, t.TempDir(), "a.c", saved)})
		equal(t, "text", text(t, tree, "a.c"), "é\nb\n")
		equal(t, "digest", tree.Digest(), clean.Digest())
	}
	latin := open(t, Options{Repo: write(t, t.TempDir(), "a.c", "// caf\xe9\n")})
	equal(t, "text", text(t, latin, "a.c"), "// caf\uFFFD\n")
}

func TestPastedKeysAreWithheld(t *testing.T) {
	const layout = "key := `-----BEGIN EC PRIVATE KEY-----\n%s\n`; run(x); `\n-----END EC PRIVATE KEY-----`\n"
	tree := open(t, Options{Repo: write(t, t.TempDir(), "a.go", fmt.Sprintf(layout, strings.Repeat("Ab1+", 16)))})
	equal(t, "text", text(t, tree, "a.go"), fmt.Sprintf(layout, "(key withheld)"))
}

func TestManifestSparesReadsButSeesEveryChange(t *testing.T) {
	dir, cache := write(t, t.TempDir(), "a.go", "one"), t.TempDir()
	file := filepath.Join(dir, "a.go")
	before, err := stampOf(file)
	must(t, err)
	m := loadManifest(cache, RealPath(dir))
	_, err = m.examine("a.go", before)
	must(t, err)
	equal(t, "files remembered before they settle", len(m.current), 0)

	m.opened = m.opened.Add(2 * settleTime)
	_, err = m.examine("a.go", before)
	must(t, err)
	m.current[0].Digest = "remembered"
	m.save()
	equal(t, "digest when warm", open(t, Options{Repo: dir, CacheDir: cache}).Files[0].Digest, "remembered")

	time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
	write(t, dir, "a.go", "two")
	must(t, os.Chtimes(file, time.Time{}, time.Unix(0, before.Modified)))
	equal(t, "digest after a disguised edit", open(t, Options{Repo: dir, CacheDir: cache}).Digest(), open(t, Options{Repo: dir}).Digest())
}

func TestClasses(t *testing.T) {
	for class, files := range map[Class]string{
		Source:    "conn.go src/latest.rs src/Contest.java lib/tls.c attestation/x.go spec/chain.nim src/protest.py",
		Test:      "conn_test.go tests/a.rs test/Vault.t.sol src/a.spec.ts src/test/java/A.java X.Test/A.cs test_a.py testdata/a.json",
		Vendored:  "vendor/x/a.go third_party/z/test/a.c",
		Generated: "api/a.pb.go web/app.min.js",
		Doc:       "README README.md docs/rfc1.txt",
		Other:     "go.mod CMakeLists.txt remappings.txt vendor/x/README.md",
	} {
		for file := range strings.FieldsSeq(files) {
			equal(t, file, classify(file, false), class)
		}
	}
	for text, want := range map[string]bool{
		"// Code generated by x. DO NOT EDIT.\npackage a": true,
		"/* licence */\n\n# @generated\n":                 true,
		strings.Repeat("a=1;", 5000):                      true,
		"// Keys are generated here.\n":                   false,
		`print("// generated, do not edit")`:              false,
	} {
		equal(t, fmt.Sprintf("%.50q", text), looksGenerated([]byte(text)), want)
	}
}

// BenchmarkOpenWarm opens a git repository of 5,000 files and 21 MB.
func BenchmarkOpenWarm(b *testing.B) {
	var pairs []string
	for i := range 5000 {
		pairs = append(pairs, fmt.Sprintf("p%d/q%d/f%d.go", i%25, i%500, i), strings.Repeat(fmt.Sprintf("var x%04d = 1\n", i), 300))
	}
	options := Options{Repo: b.TempDir(), CacheDir: b.TempDir()}
	commit(b, options.Repo, pairs...)
	time.Sleep(settleTime)
	open(b, options)
	for b.Loop() {
		open(b, options).Digest()
	}
}

func TestIsExample(t *testing.T) {
	for file, want := range map[string]bool{
		"examples/a.c": true, "docs/_samples/a.py": true, "example/com/acme/A.java": true,
		"example.go": false, "src/main/java/com/example/demo/A.java": false,
	} {
		if IsExample(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
