package rq2

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
)

//go:embed memory-safety.md
var memorySafety []byte

// Prepare makes dir/<id> an output directory that 'speca run' can take up, and
// returns it. checkout, if not empty, is a local copy of the project's commit.
// A file that differs from what would be written is kept, unless force is set.
func (p Project) Prepare(dir, checkout string, force bool) (string, error) {
	if !filepath.IsLocal(p.ID) {
		return "", fmt.Errorf("the project id %q cannot name a folder", p.ID)
	}
	info := record.TargetInfo{FormatVersion: record.FormatVersion, Repo: p.Repo, Commit: p.Commit}
	if checkout != "" {
		var err error
		if info, err = target.Describe(checkout, ""); err != nil {
			return "", err
		}
	} else if p.Repo == "" || p.Commit == "" {
		return "", fmt.Errorf("the data names no repository and commit for %s; pass --checkout", p.ID)
	}
	info.ProjectName, info.Specs = p.ID, []string{p.Spec}

	dir, err := filepath.Abs(filepath.Join(dir, p.ID))
	if err != nil {
		return "", err
	}
	files := map[string][]byte{}
	if p.Spec == "" {
		const name = "memory-safety.md"
		info.Specs, files[name] = []string{filepath.Join(dir, name)}, memorySafety
	}
	files[target.InfoFile], files[target.ScopeFile] = target.EncodeInfo(info), target.EncodeScope(p.scope())

	for name, data := range files {
		if old, err := os.ReadFile(filepath.Join(dir, name)); err == nil && !bytes.Equal(old, data) && !force {
			return "", fmt.Errorf("%s exists with other content; pass --force to replace it", filepath.Join(dir, name))
		}
	}
	for name, data := range files {
		if err := store.WriteFile(filepath.Join(dir, name), data); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func (p Project) scope() record.Scope {
	scope := target.DefaultScope()
	if p.Spec == "" {
		// Memory safety binds all the code, and a scope that names it has it all surveyed.
		scope.InPaths = []string{path.Join(p.Dir, "**")}
		scope.Notes = append(scope.Notes, "A fault counts whatever triggers it, a failed allocation or system call included. It needs no attacker.")
	}
	return scope
}
