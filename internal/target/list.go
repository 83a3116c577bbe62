package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"speca/internal/plain"
	"speca/internal/record"
)

// The largest files that are listed.
const (
	maxSourceSize = 16 << 20
	maxOtherSize  = 2 << 20
)

// TooLarge is the reason for which a file of code is left out.
const TooLarge = "larger than 16 MB"

// lister walks a tree's directories in parallel.
type lister struct {
	tree     *Tree
	excluded []string
	manifest *manifest
	group    errgroup.Group

	mutex      sync.Mutex // guards the tree's lists and submodules
	submodules []string
}

// ignored holds the paths that git neither tracks nor wants to. It is nil where git has no say.
type ignored map[string]bool

// list fills in the tree's Files and LeftOut.
func (t *Tree) list(ctx context.Context, cacheDir string, exclude []string, workers int) error {
	l := &lister{tree: t}
	for _, dir := range exclude {
		l.excluded = append(l.excluded, RealPath(dir))
	}
	if slices.Contains(l.excluded, t.Root) {
		return fmt.Errorf("%s is both the target and the output directory: choose another --output-dir", t.Root)
	}
	if cacheDir != "" {
		l.excluded = append(l.excluded, RealPath(cacheDir))
	}
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() { l.manifest = loadManifest(cacheDir, t.Root) })
	skip := ignored{}
	if !t.history.exported {
		meanwhile.Go(func() { t.Commit, _ = t.history.commit(ctx, "HEAD") }) // a plain directory has none
		skip = l.ignoredIn(ctx, "")
	}
	meanwhile.Wait()
	if skip == nil {
		t.Commit = "" // it would be that of a repository that ignores this directory
	}

	l.group.SetLimit(workers)
	l.group.Go(func() error { return l.walk(ctx, "", skip) })
	if err := l.group.Wait(); err != nil {
		return err
	}
	slices.SortFunc(t.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	l.markSubmodules()
	slices.SortFunc(t.LeftOut, func(a, b record.Omitted) int { return strings.Compare(a.Name, b.Name) })
	l.manifest.save()
	return nil
}

// ignoredIn asks git what it ignores below dir.
func (l *lister) ignoredIn(ctx context.Context, dir string) ignored {
	names, err := git{dir: l.absolute(dir)}.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil || slices.Contains(names, "./") { // no git, no repository, or one that ignores dir itself
		return nil
	}
	skip := make(ignored, len(names))
	for _, name := range names {
		skip[path.Join(dir, name)] = true
	}
	return skip
}

func (l *lister) walk(ctx context.Context, dir string, skip ignored) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(l.absolute(dir))
	if err != nil {
		if dir == "" {
			return err
		}
		l.leaveOut(dir+"/", unreadable(err))
		return nil
	}
	if dir != "" && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
		skip = l.ignoredIn(ctx, dir)
	}
	for _, entry := range entries {
		name := entry.Name()
		if dir != "" {
			name = dir + "/" + name
		}
		switch reason := l.refusal(name, entry, skip); {
		case isHistory(entry):
		case reason != "" && entry.IsDir():
			l.leaveOut(name+"/", reason)
		case reason != "":
			l.leaveOut(name, reason)
		case entry.IsDir():
			descend := func() error { return l.walk(ctx, name, skip) }
			if !l.group.TryGo(descend) {
				if err := descend(); err != nil {
					return err
				}
			}
		default:
			l.add(name)
		}
	}
	return nil
}

func isHistory(entry fs.DirEntry) bool {
	return slices.Contains([]string{".git", ".hg", ".svn", ".jj"}, entry.Name())
}

// refusal gives the reason for leaving an entry out unopened, if there is one.
func (l *lister) refusal(name string, entry fs.DirEntry, skip ignored) string {
	switch {
	case entry.IsDir() && slices.Contains(l.excluded, l.absolute(name)):
		return "speca's own files"
	case skip[name]:
		return "ignored by git"
	case entry.IsDir() && skip == nil && l.isInstalled(name):
		return "installed packages or build output"
	case entry.IsDir():
		return ""
	case entry.Type()&fs.ModeSymlink != 0:
		return "a symbolic link"
	case !entry.Type().IsRegular():
		return "not a regular file"
	case !isPrintable(name):
		return "its name is not plain text"
	case IsSecret(name):
		return "may hold secrets"
	}
	return ""
}

// isInstalled recognises, where git cannot be asked, what npm, Python and Cargo put in a project.
func (l *lister) isInstalled(dir string) bool {
	holds := func(name string) bool {
		_, err := os.Lstat(l.absolute(dir + "/" + name))
		return err == nil
	}
	switch path.Base(dir) {
	case "node_modules", "__pycache__":
		return true
	case "venv", ".venv", "env":
		return holds("pyvenv.cfg")
	case "target":
		return holds("CACHEDIR.TAG")
	}
	return false
}

func (l *lister) add(name string) {
	stamp, err := stampOf(l.absolute(name))
	if err != nil {
		l.leaveOut(name, unreadable(err))
		return
	}
	switch code := Language(name) != ""; {
	case code && stamp.Size > maxSourceSize:
		l.leaveOut(name, TooLarge)
		return
	case !code && stamp.Size > maxOtherSize:
		l.leaveOut(name, "not code, and larger than 2 MB")
		return
	}
	facts, err := l.manifest.examine(name, stamp)
	switch {
	case err != nil:
		l.leaveOut(name, unreadable(err))
		return
	case facts.Binary:
		l.leaveOut(name, "binary")
		return
	}
	file := File{Path: name, Size: stamp.Size, Class: classify(name, facts.Generated), Digest: facts.Digest}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.tree.Files = append(l.tree.Files, file)
	if path.Base(name) == ".gitmodules" {
		l.submodules = append(l.submodules, name)
	}
}

func (l *lister) leaveOut(name, reason string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.tree.LeftOut = append(l.tree.LeftOut, record.Omitted{Name: name, Reason: reason})
}

func (l *lister) absolute(name string) string { return filepath.Join(l.tree.Root, name) }

// unreadable words an error without the path, which differs between machines.
func unreadable(err error) string { return "unreadable: " + cmp.Or(errors.Unwrap(err), err).Error() }

// isPrintable reports whether a name can stand in a report or a prompt as it is.
func isPrintable(name string) bool {
	return utf8.ValidString(name) && !strings.ContainsAny(name, "\n\t") && plain.Text(name) == name
}
