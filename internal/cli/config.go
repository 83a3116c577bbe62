package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
)

func writeInfo(dir string, info record.TargetInfo) error {
	return store.WriteFile(filepath.Join(dir, target.InfoFile), target.EncodeInfo(info))
}

// writeDefaultScope leaves alone a scope that is already there.
func writeDefaultScope(dir string) error {
	scopeFile := filepath.Join(dir, target.ScopeFile)
	if _, err := os.Lstat(scopeFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return store.WriteFile(scopeFile, target.EncodeScope(target.DefaultScope()))
}
