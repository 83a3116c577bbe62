package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"speca/internal/record"
	"speca/internal/target"
)

// writeConfig writes TARGET_INFO.json and, if dir has none, the default BUG_BOUNTY_SCOPE.json.
func writeConfig(dir string, info record.TargetInfo) error {
	if err := writeFile(filepath.Join(dir, target.InfoFile), target.EncodeInfo(info)); err != nil {
		return err
	}
	scopeFile := filepath.Join(dir, target.ScopeFile)
	if _, err := os.Lstat(scopeFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return writeFile(scopeFile, target.EncodeScope(target.DefaultScope()))
}

func writeFile(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), maybe.WriteFile(path, data, 0o644))
}

// openTree lists a target's files, without indexing them.
func (a *app) openTree(ctx context.Context, info record.TargetInfo) (*target.Tree, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	return target.Open(ctx, target.Options{Repo: info.Repo, Commit: info.Commit, CacheDir: cache, Exclude: []string{a.outputDir}})
}
