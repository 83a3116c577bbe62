package artifact

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klauspost/compress/zstd"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPackAndRestore(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.CopyFS("results/rq2a", fstest.MapFS{"a.json": {Data: []byte("{}")}, "deep/é b.md": {Data: []byte("text")}}))
	options := Options{Suffix: "x", Time: time.Date(2026, 3, 4, 5, 0, 0, 0, time.UTC)}
	first, err := Pack(t.Context(), "results/rq2a", "dist", options)
	must(t, err)
	must(t, os.Chtimes("results/rq2a/a.json", time.Unix(1, 0), time.Unix(1, 0)))
	_, err = Pack(t.Context(), "results/rq2a", "dist", options)
	must(t, err)
	manifest, archive, err := Open("dist/bench-rq2a-20260304-x.manifest.json")
	must(t, err)
	if manifest.ArchiveHash != first.ArchiveHash || manifest.FileCount != 2 || manifest.Bytes != 6 {
		t.Errorf("packed %+v, then %+v", first, manifest)
	}
	must(t, manifest.Restore(t.Context(), archive, "out", false))
	if data, _ := os.ReadFile("out/deep/é b.md"); string(data) != "text" {
		t.Errorf("restored %q", data)
	}
	if err := manifest.Restore(t.Context(), archive, "out", false); err == nil {
		t.Error("overwrote a folder without force")
	}
	must(t, manifest.Restore(t.Context(), archive, "out", true))
}

// original makes an archive as tar does, and a manifest without hashes of files, as the original SPECA's.
func original(t *testing.T, last tar.Header) (Manifest, string) {
	t.Helper()
	var packed bytes.Buffer
	compressor, err := zstd.NewWriter(&packed)
	must(t, err)
	archive := tar.NewWriter(compressor)
	for _, header := range []tar.Header{{Name: "run/", Typeflag: tar.TypeDir}, {Name: "run/a", Size: 1}, last} {
		must(t, archive.WriteHeader(&header))
		_, err := archive.Write(make([]byte, header.Size))
		must(t, err)
	}
	must(t, archive.Close())
	must(t, compressor.Close())
	path := filepath.Join(t.TempDir(), "a.tar.zst")
	must(t, os.WriteFile(path, packed.Bytes(), 0o600))
	_, hash, _ := copyHashed(io.Discard, &packed)
	return Manifest{Root: "run", FileCount: 2, Bytes: 2, ArchiveHash: hash}, path
}

func TestRestoreVerifiesBeforeItWrites(t *testing.T) {
	good := tar.Header{Name: "./run/b", Size: 1}
	for want, c := range map[string]struct {
		last   tar.Header
		change func(*Manifest)
	}{
		"":                      {last: good},
		"outside run":           {last: tar.Header{Name: "run/../b", Size: 1}},
		"a link":                {last: tar.Header{Name: "run/b", Typeflag: tar.TypeSymlink, Linkname: "a"}},
		"larger than":           {last: tar.Header{Name: "run/b", Size: 9}},
		"get both again":        {good, func(m *Manifest) { m.ArchiveHash = "" }},
		"holds 2 files":         {good, func(m *Manifest) { m.FileCount = 3 }},
		"is not the manifest's": {good, func(m *Manifest) { m.Files = map[string]string{"a": "0"} }},
	} {
		manifest, archive := original(t, c.last)
		if c.change != nil {
			c.change(&manifest)
		}
		parent := t.TempDir()
		err := manifest.Restore(t.Context(), archive, filepath.Join(parent, "out"), false)
		written, _ := os.ReadDir(parent)
		if want == "" {
			must(t, err)
		} else if err == nil || !strings.Contains(err.Error(), want) || len(written) > 0 {
			t.Errorf("want %q and no files, got %v and %v", want, err, written)
		}
	}
}
