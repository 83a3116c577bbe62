// Package target gives read-only access to the code under audit, and reads the
// two files that configure an audit. The code is untrusted: nothing in it is
// run, and nothing outside it is read.
package target

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"speca/internal/plain"
	"speca/internal/record"
)

// Options say which tree to open.
type Options struct {
	// Repo is a directory or a git URL.
	Repo string
	// Commit is a commit, branch or tag; empty means the directory as it stands, or the URL's HEAD.
	Commit string
	// CacheDir keeps checkouts and digests. A directory as it stands can do without.
	CacheDir string
	// Exclude lists absolute directories to leave out, such as the output directory.
	Exclude []string
	Workers int
}

// Tree is the files of a target that an audit may read. It is safe for concurrent use.
type Tree struct {
	// Root is the absolute directory that holds the files.
	Root string
	// Commit is the commit checked out, if there is one. A directory may have changed since.
	Commit string
	// Files and LeftOut are sorted by path. A directory's name ends with a slash.
	Files   []File
	LeftOut []record.Omitted

	history history
}

// File is a text file of a tree.
type File struct {
	// Path is slash-separated and relative to the root.
	Path  string
	Size  int64
	Class Class
	// Digest hashes the file's text.
	Digest string
}

// ErrNoSource means that a target has no code to audit.
var ErrNoSource = errors.New("no source files")

// ErrChanged means that a file no longer has the text with which it was listed.
var ErrChanged = errors.New("changed while speca was running: run it again")

// IsOutput reports whether an error of Read is only that a file other than code
// is being written to, as a log is. What reads all files passes over such a one.
func IsOutput(path string, err error) bool { return errors.Is(err, ErrChanged) && Language(path) == "" }

// Open lists a target's files, first checking it out if it is a URL or names a commit.
func Open(ctx context.Context, options Options) (*Tree, error) {
	tree, err := locate(ctx, options)
	if err != nil {
		return nil, err
	}
	workers := cmp.Or(max(options.Workers, 0), runtime.GOMAXPROCS(0))
	if err := tree.list(ctx, options.CacheDir, options.Exclude, workers); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(tree.Files, func(file File) bool { return Language(file.Path) != "" }) {
		return nil, fmt.Errorf("%w in %s (%d listed, %d left out): name the directory or repository that holds the code",
			ErrNoSource, withoutPassword(options.Repo), len(tree.Files), len(tree.LeftOut))
	}
	return tree, nil
}

// Origin is the directory that the user named as the target, or Root for a URL.
func (t *Tree) Origin() string {
	if t.history.remote != "" {
		return t.Root
	}
	return t.history.dir
}

// File finds a listed file.
func (t *Tree) File(path string) (File, bool) {
	i, found := t.search(path)
	if !found {
		return File{}, false
	}
	return t.Files[i], true
}

// Relative rewrites a path or glob that a person or model typed in the form of a File's Path.
func (t *Tree) Relative(path string) string {
	if _, listed := t.File(path); listed {
		return path
	}
	return cleanPattern(strings.TrimPrefix(path, t.Root+string(filepath.Separator)))
}

// Below gives the part of Files that lies in a directory or its subdirectories.
func (t *Tree) Below(dir string) []File {
	start, _ := t.search(dir + "/")
	end, _ := t.search(dir + "0") // the character after the slash
	return t.Files[start:end:end]
}

func (t *Tree) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.Files, path, func(file File, path string) int { return strings.Compare(file.Path, path) })
}

// Read gives the text of a listed file, as valid UTF-8 with LF line ends.
func (t *Tree) Read(path string) ([]byte, error) {
	listed, ok := t.File(path)
	if !ok {
		return nil, fmt.Errorf("%s: %w in the target%s", path, fs.ErrNotExist, t.Hint(path))
	}
	file, err := os.OpenInRoot(t.Root, filepath.FromSlash(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, listed.Size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, maxSourceSize)); err != nil {
		return nil, err
	}
	text := textOf(data.Bytes())
	if digestOf(text) != listed.Digest {
		return nil, fmt.Errorf("%s %w", path, ErrChanged)
	}
	return text, nil
}

// omission finds the entry of LeftOut that is path or holds it.
func (t *Tree) omission(path string) (record.Omitted, bool) {
	i, found := slices.BinarySearchFunc(t.LeftOut, path, func(o record.Omitted, path string) int { return strings.Compare(o.Name, path) })
	switch {
	case found:
		return t.LeftOut[i], true
	case i > 0 && within(path, strings.TrimSuffix(t.LeftOut[i-1].Name, "/")):
		return t.LeftOut[i-1], true
	}
	return record.Omitted{}, false
}

// Digest hashes the names and text of the files. It is the same on any machine.
func (t *Tree) Digest() string {
	parts := make([]string, 0, 2*len(t.Files))
	for _, file := range t.Files {
		parts = append(parts, file.Path, file.Digest)
	}
	return record.Digest(parts...)
}

// textOf gives a file's bytes as the rest of speca sees them.
func textOf(data []byte) []byte {
	if !utf8.Valid(data) || bytes.HasPrefix(data, []byte("\uFEFF")) { // spares most files a copy
		data = plain.Decode(data)
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = withoutCR(data)
	}
	return MaskKeys(data)
}

// withoutCR ends lines with LF. Among lines that end with LF, a lone CR is made
// visible instead: it ends a comment in some languages and not in others.
func withoutCR(text []byte) []byte {
	lone := "\n"
	if bytes.Contains(text, []byte("\n")) {
		lone = "␍"
	}
	return []byte(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", lone).Replace(string(text)))
}

// within reports whether path is dir or lies below it.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/')
}
