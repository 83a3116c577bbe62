package target

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Change is a file that differs from an earlier commit.
type Change struct {
	Path string
	// Diff is a unified diff.
	Diff string
}

// Changes compares the files as they stand with the merge base of ref and the
// tree's commit. It does not use `git diff`, which would run the target's filters.
func (t *Tree) Changes(ctx context.Context, ref string) ([]Change, error) {
	base, err := t.mergeBase(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("cannot compare the target with %q: %w", ref, err)
	}
	blobs, err := t.history.blobs(ctx, base)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(blobs, func(path, _ string) bool { return !t.mayShow(path) })
	now := map[string][]byte{}
	for _, file := range t.Files {
		text, err := t.Read(file.Path)
		switch {
		case IsOutput(file.Path, err), err == nil && blobs[file.Path] == blobName(text):
			delete(blobs, file.Path)
		case err != nil:
			return nil, err
		default:
			now[file.Path] = text
		}
	}
	before, err := t.history.texts(ctx, blobs)
	if err != nil {
		return nil, err
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(before))
	slices.Sort(paths)
	var changes []Change
	for _, path := range slices.Compact(paths) {
		if patch := diff.Diff("a/"+path, before[path], "b/"+path, now[path]); len(patch) > 0 {
			changes = append(changes, Change{path, string(patch)})
		}
	}
	return changes, nil
}

// mayShow reports whether an earlier version of path may be shown: it is listed, or would be had it not been deleted.
func (t *Tree) mayShow(path string) bool {
	_, leftOut := t.omission(path)
	return !leftOut && !IsSecret(path) && isPrintable(path)
}

func (t *Tree) mergeBase(ctx context.Context, ref string) (string, error) {
	if t.Commit == "" {
		_, why := t.history.commit(ctx, "HEAD")
		return "", errors.Join(fmt.Errorf("%s has no git history", t.Root), why)
	}
	if t.history.remote != "" {
		unlock, err := t.history.lock(ctx)
		if err != nil {
			return "", err
		}
		defer unlock()
		if err := t.history.fetchAll(ctx); err != nil {
			return "", err
		}
		if rest, ok := strings.CutPrefix(ref, "HEAD"); ok {
			ref = t.Commit + rest
		}
		ref = strings.TrimPrefix(ref, "origin/")
	}
	other, err := t.history.commit(ctx, ref)
	if err != nil {
		return "", fmt.Errorf("it has no such commit, branch or tag; fetch it first: %w", err)
	}
	base, err := t.history.line(ctx, "merge-base", other, t.Commit)
	if err != nil {
		return "", fmt.Errorf("they share no commit; a shallow clone needs `git fetch --unshallow`: %w", err)
	}
	return base, nil
}

// blobs names the object of each regular file in commit.
func (g git) blobs(ctx context.Context, commit string) (map[string]string, error) {
	entries, err := g.list(ctx, "ls-tree", "-r", "-z", commit)
	blobs := make(map[string]string, len(entries))
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t") // mode, type and object
		if strings.HasPrefix(about, "100") {
			blobs[path] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	return blobs, err
}

// texts reads those blobs that are text.
func (g git) texts(ctx context.Context, blobs map[string]string) (map[string][]byte, error) {
	paths := slices.Collect(maps.Keys(blobs))
	var objects strings.Builder
	for _, path := range paths {
		objects.WriteString(blobs[path] + "\n")
	}
	out, err := g.run(ctx, objects.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	texts := make(map[string][]byte, len(paths))
	for _, path := range paths {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git does not have the earlier version of %s: fetch the whole history", path)
		}
		if data := rest[:size]; size <= maxSourceSize && !isBinary(path, data) {
			texts[path] = textOf(data)
		}
		out = rest[size+1:]
	}
	return texts, nil
}

// blobName is the name that git gives to data.
func blobName(data []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}

// Tracks reports whether the git repository that holds dir, be it the target's
// or another, tracks dir (as a link or submodule) or a file in it. An output
// directory that it tracks was supplied by the repository's author. Tracks is
// true for an existing dir in a repository that git cannot read.
func Tracks(ctx context.Context, dir string) bool {
	dir, err := filepath.Abs(dir)
	if _, missing := os.Lstat(dir); err != nil || missing != nil {
		return false
	}
	parent := RealPath(filepath.Dir(dir))
	top, ok := Repository(parent)
	if !ok {
		return false
	}
	inside, _ := filepath.Rel(top, filepath.Join(parent, filepath.Base(dir))) // both are absolute
	tracked, err := git{dir: top}.list(ctx, "ls-files", "-z", "--", ":(literal,icase)"+filepath.ToSlash(inside))
	return err != nil || len(tracked) > 0
}
