package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
)

// writeConfig writes TARGET_INFO.json and, if dir has none, the default BUG_BOUNTY_SCOPE.json.
func writeConfig(dir string, info record.TargetInfo) error {
	return errors.Join(writeInfo(dir, info), writeDefaultScope(dir))
}

func writeInfo(dir string, info record.TargetInfo) error {
	return store.WriteFile(filepath.Join(dir, target.InfoFile), target.EncodeInfo(info))
}

func writeDefaultScope(dir string) error {
	scopeFile := filepath.Join(dir, target.ScopeFile)
	if _, err := os.Lstat(scopeFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return store.WriteFile(scopeFile, target.EncodeScope(target.DefaultScope()))
}

// openTree lists a target's files, without indexing them.
func (a *app) openTree(ctx context.Context, info record.TargetInfo) (*target.Tree, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	return target.Open(ctx, target.Options{Repo: info.Repo, Commit: info.Commit, CacheDir: cache, Exclude: []string{a.outputDir}})
}
