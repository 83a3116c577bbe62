package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/spec/fetch"
	"speca/internal/spec/format"
	"speca/internal/target"
)

// maxListed is the most documents that one directory may hold.
const maxListed = 5000

func (l *Library) openPath(ctx context.Context, name string) ([]*Document, error) {
	resolved := target.RealPath(name)
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("no such file or directory; give a path, an http(s) URL, or a shorthand such as rfc6455, eip-7594 or erc-20")
	case err != nil:
		return nil, err
	case l.misleads(name, info.IsDir()):
		return nil, fmt.Errorf("a symbolic link in the target leads to %s, which is not one of its documents; to read that, give its own path", plain.Line(resolved))
	case !info.IsDir():
		document, err := l.readFile(ctx, name, l.linkRoot(filepath.Dir(resolved)))
		return []*Document{document}, err
	}
	files, err := listDocuments(name)
	if err != nil {
		return nil, err
	}
	var documents []*Document
	root, bound := l.linkRoot(resolved), resolved
	if l.inTarget(resolved) {
		bound = l.Target
	}
	for _, file := range files {
		file = filepath.Join(name, file)
		if document, err := l.readListed(ctx, file, bound, root); err != nil {
			l.fail(file, err)
		} else {
			documents = append(documents, document)
		}
	}
	return documents, ctx.Err()
}

func listDocuments(directory string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && isForeign(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && IsDocument(name):
			files = append(files, name)
		}
		return checkCount(len(files))
	})
	return files, err
}

func checkCount(documents int) error {
	if documents > maxListed {
		return fmt.Errorf("more than %d documents; give a directory inside it", maxListed)
	}
	return nil
}

// housekeeping names the files that every project has and that specify nothing.
var housekeeping = []string{
	"license", "licence", "copying", "copyright", "notice", "patents", "authors", "contributors", "maintainers", "contributing",
	"changelog", "changes", "history", "news", "releases", "release", "release_notes", "version_history",
	"code_of_conduct", "cmakelists", "robots", "pom",
}

// IsDocument reports whether a file in a directory is taken as part of a specification. name has slashes.
func IsDocument(name string) bool {
	base := strings.ToLower(path.Base(name))
	stem := strings.ReplaceAll(strings.TrimSuffix(base, path.Ext(base)), "-", "_")
	return format.Known(base) && !slices.Contains(housekeeping, stem) && base != "requirements.txt" &&
		!strings.HasPrefix(stem, "license") && !strings.HasPrefix(stem, "changelog") &&
		!slices.ContainsFunc(strings.Split(name, "/"), isForeign)
}

func isForeign(name string) bool {
	return strings.HasPrefix(name, ".") ||
		slices.Contains([]string{"node_modules", "vendor", "testdata", "changelog", "changelog.d", "newsfragments"}, name)
}

// readListed reads a file that the user did not name. It must be no secret, and a symbolic link must stay under bound.
func (l *Library) readListed(ctx context.Context, name, bound, root string) (*Document, error) {
	if info, err := os.Stat(name); err != nil {
		return nil, errors.Unwrap(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	if err := checkUnder(bound, target.RealPath(name)); err != nil {
		return nil, err
	}
	return l.readFile(ctx, name, root)
}

func (l *Library) readFile(ctx context.Context, name, root string) (*Document, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, fetch.MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > fetch.MaxSize {
		return nil, fmt.Errorf("larger than the limit of %d MB", fetch.MaxSize>>20)
	}
	document, err := l.Parse(ctx, name, "", data)
	document.root = root
	return document, err
}

// Edited reports whether a local document is still there, with other bytes than those it was read with.
func Edited(name, sum string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > fetch.MaxSize {
		return false
	}
	data, err := os.ReadFile(name)
	return err == nil && fetch.Checksum(data) != sum
}
