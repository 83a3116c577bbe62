package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/brief"
	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

// Target is the code under audit, indexed.
type Target = brief.Target

// OpenTarget checks out and indexes a target, with the workspace's scope.
func (w Workspace) OpenTarget(ctx context.Context, info record.TargetInfo) (*Target, error) {
	return w.openTarget(ctx, "", info)
}

func (w Workspace) openTarget(ctx context.Context, name string, info record.TargetInfo) (*Target, error) {
	scope, err := w.scope(name)
	if err != nil {
		return nil, err
	}
	index, err := w.OpenIndex(ctx, info)
	if err != nil {
		return nil, err
	}
	t := brief.NewTarget(index)
	t.Info, t.Scope = info, scope
	return t, nil
}

// OpenIndex checks out and indexes a target, and reads nothing of the output directory.
func (w Workspace) OpenIndex(ctx context.Context, info record.TargetInfo) (*code.Index, error) {
	tree, err := w.OpenTree(ctx, info.Repo, info.Commit)
	if err != nil {
		return nil, err
	}
	return w.index(ctx, tree)
}

// hiddenCode names a source file that is left out of the tree at root for being in the output directory.
func (w Workspace) hiddenCode(root string) (file string) {
	if inside, err := filepath.Rel(root, target.RealPath(string(w.Dir))); err == nil && filepath.IsLocal(inside) {
		_ = fs.WalkDir(os.DirFS(string(w.Dir)), ".", func(name string, _ fs.DirEntry, _ error) error { // it can only be skipped
			if target.Language(name) == "" {
				return nil
			}
			file = name
			return fs.SkipAll
		})
	}
	return file
}

// OpenTree lists a target's files, without indexing them.
func (w Workspace) OpenTree(ctx context.Context, repo, commit string) (*target.Tree, error) {
	output, err := filepath.Abs(string(w.Dir))
	if err != nil {
		return nil, err
	}
	return target.Open(ctx, target.Options{Repo: repo, Commit: commit, CacheDir: w.CacheDir, Exclude: []string{output}, Workers: w.Workers})
}

func (w Workspace) index(ctx context.Context, tree *target.Tree) (*code.Index, error) {
	return code.Build(ctx, tree, code.Options{CacheDir: w.CacheDir, Workers: w.Workers})
}

// scope reads the named target's own scope file, or else the one that all targets share.
func (w Workspace) scope(name string) (record.Scope, error) {
	path := w.TargetDir(name).Path(target.ScopeFile)
	if _, err := os.Stat(path); err != nil {
		path = w.Dir.Path(target.ScopeFile)
	}
	return target.ReadScope(path)
}

// CheckScopeIsFor refuses a scope that was written for other projects than these,
// since its exclusions would hide their findings.
func (w Workspace) CheckScopeIsFor(infos []record.TargetInfo) error {
	last, err := ReadSettings(w.Dir)
	if err != nil {
		return err
	}
	project := func(info record.TargetInfo) string { return strings.TrimSuffix(filepath.Base(info.Repo), ".git") }
	var refusal error
	for _, name := range last.names() {
		owner, _ := w.Info(name) // a scope without an owner was put there for this audit
		if owner.Repo == "" || slices.ContainsFunc(infos, func(info record.TargetInfo) bool { return project(info) == project(owner) }) {
			return nil
		}
		scope, err := w.scope(name)
		if scope.Program = ""; err == nil && !bytes.Equal(target.EncodeScope(scope), target.EncodeScope(target.DefaultScope())) {
			refusal = fmt.Errorf("%s holds the audit of %s, with a scope of its own; choose another --output-dir, and copy %s there if it applies",
				w.Dir, owner.Repo, target.ScopeFile)
		}
	}
	return refusal
}

// ErrNoAudit means that an output directory has not been set up.
var ErrNoAudit = errors.New("start one with `speca audit REPO --spec FILE` or `speca init`, or name another --output-dir")

// Info reads the named target's TARGET_INFO.json.
func (w Workspace) Info(name string) (record.TargetInfo, error) {
	dir := w.TargetDir(name)
	info, err := target.ReadInfo(dir.Path(target.InfoFile))
	if errors.Is(err, fs.ErrNotExist) {
		return info, fmt.Errorf("%s has no %s, and so no audit; %w", dir, target.InfoFile, ErrNoAudit)
	}
	return info, err
}
