// Package resolvetest builds small targets and specifications for tests.
package resolvetest

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"speca/internal/code"
	"speca/internal/phase/discover"
	"speca/internal/record"
	"speca/internal/target"
)

// Dir writes the files of a txtar archive into a new directory.
func Dir(tb testing.TB, archive string) string {
	tb.Helper()
	dir := tb.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return dir
}

// Index indexes the files of a txtar archive.
func Index(tb testing.TB, archive string) *code.Index {
	tb.Helper()
	tree, err := target.Open(tb.Context(), target.Options{Repo: Dir(tb, archive)})
	if err != nil {
		tb.Fatal(err)
	}
	index, err := code.Build(tb.Context(), tree, code.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return index
}

// Spec reads a Markdown document.
func Spec(tb testing.TB, markdown string) *record.Specification {
	tb.Helper()
	file := filepath.Join(Dir(tb, "-- spec.md --\n"+markdown), "spec.md")
	spec, err := discover.Run(tb.Context(), discover.Options{Sources: []string{file}}, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return &spec
}
