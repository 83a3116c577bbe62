// Package brieftest sets up specifications and targets for the tests of phases.
package brieftest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"speca/internal/brief"
	"speca/internal/code"
	"speca/internal/phase/discover"
	"speca/internal/target"
)

// Open reads a txtar archive that holds spec.md and the files of a target.
func Open(t *testing.T, archive string) (*brief.Spec, *brief.Target) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	check(err)
	check(os.CopyFS(dir, files))
	tree, err := target.Open(t.Context(), target.Options{Repo: dir})
	check(err)
	index, err := code.Build(t.Context(), tree, code.Options{CacheDir: t.TempDir()})
	check(err)
	spec, err := discover.Run(t.Context(), discover.Options{Sources: []string{filepath.Join(dir, "spec.md")}, CacheDir: t.TempDir()}, index)
	check(err)
	opened := brief.NewTarget(tree, index)
	opened.Scope = target.DefaultScope()
	return brief.NewSpec(&spec), opened
}

// Refused fails the test unless err gives the reason, or both are empty.
func Refused(t *testing.T, err error, reason string) {
	t.Helper()
	if (err == nil) != (reason == "") || err != nil && !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want %q", err, reason)
	}
}
