// Package demo holds the example that `speca demo` audits, and a recording of a model's answers.
package demo

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/tools/txtar"
)

// The example is an archive so that its faults stay out of speca's own build.
//
//go:embed example.txtar
var example []byte

//go:embed logs
var recording embed.FS

// Unpack writes the example under dir, and returns the paths of its code and its specification.
func Unpack(dir string) (repo, spec string, err error) {
	files, err := txtar.FS(txtar.Parse(example))
	if err != nil {
		return "", "", err
	}
	return filepath.Join(dir, "latch"), filepath.Join(dir, "latch-protocol.md"), os.CopyFS(dir, files)
}

// Recording is the log of an audit of the example, laid out as in an output directory.
func Recording() fs.FS { return recording }
