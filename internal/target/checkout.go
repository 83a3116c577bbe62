package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"speca/internal/record"
)

// history is where a tree's commits are.
type history struct {
	git
	// remote is the URL of a clone, which has only the commits fetched so far.
	remote string
	// exported says that the files are a copy of a commit, so that all are tracked.
	exported bool
}

// IsURL reports whether repo is a git URL, as opposed to a directory.
func IsURL(repo string) bool {
	host, _, colon := strings.Cut(repo, ":")
	return strings.Contains(repo, "://") || colon && strings.Contains(host, "@") && !strings.ContainsAny(host, `/\`)
}

// withoutPassword makes repo fit for a message.
func withoutPassword(repo string) string {
	if address, err := url.Parse(repo); err == nil && address.User != nil && address.Scheme != "ssh" {
		address.User = nil
		return address.String()
	}
	return repo
}

// locate finds or makes the directory that holds the target's files.
func locate(ctx context.Context, options Options) (*Tree, error) {
	if strings.HasPrefix(options.Commit, "-") || strings.Contains(options.Commit, ":") {
		return nil, fmt.Errorf("%q is not a commit, branch or tag", options.Commit)
	}
	if IsURL(options.Repo) {
		return checkOutRemote(ctx, options)
	}
	dir, err := directory(options.Repo)
	if err != nil {
		return nil, err
	}
	if options.Commit != "" {
		return checkOutLocal(ctx, dir, options)
	}
	return &Tree{Root: dir, history: history{git: git{dir: dir}}}, nil
}

// directory gives the real, absolute path of a local target.
func directory(repo string) (string, error) {
	switch info, err := os.Stat(repo); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the target %q does not exist: give a directory or a git URL", repo)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("the target %q is a file: give a directory or a git URL", repo)
	}
	return RealPath(repo), nil
}

// RealPath makes path absolute, and resolves links in as much of it as exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

func checkOutRemote(ctx context.Context, options Options) (*Tree, error) {
	clone, unlock, err := openClone(ctx, options.CacheDir, options.Repo)
	if err != nil {
		return nil, err
	}
	defer unlock()
	tree := &Tree{history: history{git: clone, remote: options.Repo, exported: true}}
	ref := cmp.Or(options.Commit, "HEAD")
	if tree.Commit, err = tree.history.fetch(ctx, ref); err != nil {
		return nil, fmt.Errorf("cannot get %s of %s: %w", ref, withoutPassword(options.Repo), err)
	}
	tree.Root, err = export(ctx, clone, tree.Commit, "")
	return tree, err
}

// checkOutLocal copies a commit out of a repository. The copying is done by an
// empty clone that borrows its objects, so that none of its configuration applies.
func checkOutLocal(ctx context.Context, dir string, options Options) (*Tree, error) {
	source := git{dir: dir}
	commit, err := source.commit(ctx, options.Commit)
	if err != nil {
		return nil, fmt.Errorf("%s has no commit, branch or tag %q; leave it out to audit the files as they stand: %w", dir, options.Commit, err)
	}
	paths, err := source.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects", "--show-prefix")
	if err != nil {
		return nil, err
	}
	objects, prefix, _ := strings.Cut(paths, "\n")
	clone, unlock, err := openClone(ctx, options.CacheDir, dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := os.WriteFile(filepath.Join(clone.dir, "objects", "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil {
		return nil, err
	}
	root, err := export(ctx, clone, commit, prefix)
	return &Tree{Root: root, Commit: commit, history: history{git: source, exported: true}}, err
}

// openClone locks the cache's bare repository for repo, making it if need be.
func openClone(ctx context.Context, cacheDir, repo string) (clone git, unlock func(), err error) {
	if cacheDir == "" {
		return git{}, nil, errors.New("a checkout needs a cache directory")
	}
	dir := filepath.Join(RealPath(cacheDir), "checkouts", record.Digest(repo), "git")
	clone = git{dir: dir, env: []string{"GIT_DIR=" + dir}}
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return git{}, nil, err
	}
	if unlock, err = clone.lock(ctx); err != nil {
		return git{}, nil, err
	}
	attributes := filepath.Join(dir, "info", "attributes") // overrides the target's .gitattributes
	if _, err = os.Stat(attributes); err != nil {
		if _, err = clone.line(ctx, "init", "--bare", "--template="); err == nil {
			err = os.WriteFile(attributes, []byte("* -filter -ident -text -working-tree-encoding\n"), 0o600)
		}
	}
	if err != nil {
		unlock()
	}
	return clone, unlock, err
}

func (g git) lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(g.dir + ".lock")
	_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	return func() { _ = lock.Close() }, err
}

// fetch resolves ref, asking the remote unless ref is the full name of a commit
// that is already here. Fewer digits could be the name of a tag or branch.
func (h history) fetch(ctx context.Context, ref string) (string, error) {
	if commit, err := h.commit(ctx, ref); err == nil && strings.EqualFold(commit, ref) {
		return commit, nil
	}
	if _, err := h.online().line(ctx, "fetch", "--depth=1", "--no-tags", "--", h.remote, ref); err == nil {
		return h.commit(ctx, "FETCH_HEAD")
	}
	if err := h.fetchAll(ctx); err != nil { // a server does not look up a shortened commit
		return "", err
	}
	commit, err := h.commit(ctx, ref)
	if err != nil {
		return "", errors.New("it has no such commit, branch or tag")
	}
	return commit, nil
}

// fetchAll completes the clone: every branch and tag, with its history.
func (h history) fetchAll(ctx context.Context) error {
	args := []string{"fetch", "--prune", "--update-head-ok"}
	if _, err := os.Stat(filepath.Join(h.dir, "shallow")); err == nil {
		args = append(args, "--unshallow")
	}
	_, err := h.online().line(ctx, append(args, "--", h.remote, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")...)
	return err
}

// export writes the files of commit below prefix to a directory beside the clone, once.
func export(ctx context.Context, clone git, commit, prefix string) (string, error) {
	root := filepath.Join(filepath.Dir(clone.dir), commit)
	if _, err := os.Stat(root); err == nil {
		return root, nil
	}
	partial := filepath.Join(filepath.Dir(clone.dir), "partial")
	files := filepath.Join(partial, "files")
	if err := errors.Join(os.RemoveAll(partial), os.MkdirAll(files, 0o700)); err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	writer := clone.with("GIT_WORK_TREE="+files, "GIT_INDEX_FILE="+filepath.Join(partial, "index"))
	if _, err := writer.line(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit+":"+prefix); err != nil {
		return "", err
	}
	return root, os.Rename(files, root)
}
