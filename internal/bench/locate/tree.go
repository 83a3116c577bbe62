package locate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"speca/internal/record"
	"speca/internal/target"
)

// Tree is a commit of a repository on GitHub.
type Tree struct {
	// Repo is owner/name, and Mirror a fork that holds the same commit.
	Repo, Mirror, Commit string
	// Blind removes the maintainers' own links to the specification, which give the answers away.
	Blind bool
}

// export writes the tree's files into the cache, once, and gives their directory.
func (t Tree) export(ctx context.Context, options Options) (string, error) {
	dir := filepath.Join(options.CacheDir, "locate", record.Digest(t.Commit, strconv.FormatBool(t.Blind)))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), "partial")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	repository, err := t.repository(ctx, options.Mirrors, scratch)
	if err != nil {
		return "", err
	}
	files := filepath.Join(scratch, "files")
	if err := t.checkOut(ctx, repository, files); err != nil {
		return "", err
	}
	if t.Blind {
		if err := blind(files); err != nil {
			return "", err
		}
	}
	return dir, os.Rename(files, dir)
}

// repository gives a git directory that has the commit: a mirror, or else a new clone in scratch.
func (t Tree) repository(ctx context.Context, mirrors, scratch string) (string, error) {
	if mirrors == "" {
		clone := filepath.Join(scratch, "clone")
		if err := git(ctx, nil, "init", "--bare", "--", clone); err != nil {
			return "", err
		}
		return clone, git(ctx, nil, "--git-dir", clone, "fetch", "--depth=1", "--", "https://github.com/"+cmp.Or(t.Mirror, t.Repo), t.Commit)
	}
	for _, name := range []string{cmp.Or(t.Mirror, t.Repo), t.Repo} {
		for _, dir := range []string{name, strings.ReplaceAll(name, "/", "+")} {
			for _, suffix := range []string{"", ".git", "/.git", "/repo"} {
				gitDir := filepath.Join(mirrors, dir+suffix)
				if git(ctx, nil, "--git-dir", gitDir, "cat-file", "-e", "--end-of-options", t.Commit) == nil {
					return gitDir, nil
				}
			}
		}
	}
	return "", fmt.Errorf("no repository under %s has this commit; clone it to %s", mirrors, filepath.Join(mirrors, t.Repo))
}

// checkOut writes the commit's files into dir. A mirror may lack large files:
// they are left out, and a label in one counts as missed.
func (t Tree) checkOut(ctx context.Context, repository, dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	env := []string{"GIT_DIR=" + repository, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + dir + ".index"}
	if err := git(ctx, env, "read-tree", "--end-of-options", t.Commit); err != nil {
		return err
	}
	err := git(ctx, env, "checkout-index", "--all")
	if err != nil && ctx.Err() == nil && strings.Contains(err.Error(), "unable to read sha1 file") {
		return nil
	}
	return err
}

func git(ctx context.Context, env []string, args ...string) error {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	command.Env = append(append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"), env...)
	if output, err := command.CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("git: %s", bytes.TrimSpace(output)), err)
	}
	return nil
}

// blind empties the comment lines that quote a specification for a compliance
// tool, and removes the directories that hold such links.
func blind(root string) error {
	annotation := regexp.MustCompile(`(?m)^[ \t]*(//|/?\*)[=#].*$`)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "compliance" || entry.Name() == "specrefs"):
			return cmp.Or(os.RemoveAll(path), fs.SkipDir)
		case !entry.Type().IsRegular() || target.Language(path) == "":
			return nil
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, annotation.ReplaceAllFunc(text, func(line []byte) []byte {
			// A block comment must still open and close.
			trimmed := bytes.TrimSpace(line)
			var kept []byte
			if bytes.HasPrefix(trimmed, []byte("/*")) {
				kept = append(kept, "/* "...)
			}
			if bytes.HasSuffix(trimmed, []byte("*/")) && !bytes.HasPrefix(trimmed, []byte("//")) {
				kept = append(kept, "*/"...)
			}
			return kept
		}), 0o600)
	})
}
