package cli

import (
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
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := maybe.WriteFile(filepath.Join(dir, target.InfoFile), target.EncodeInfo(info), 0o644); err != nil {
		return err
	}
	scopeFile := filepath.Join(dir, target.ScopeFile)
	if _, err := os.Lstat(scopeFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return maybe.WriteFile(scopeFile, target.EncodeScope(target.DefaultScope()), 0o644)
}
