package selection

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"speca/internal/store"
)

// pathsByAudit lists the files that patterns name, each once, under its output directory.
func pathsByAudit(patterns []string) (map[string][]string, error) {
	var all []string
	for _, pattern := range patterns {
		paths, err := expand(pattern)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s names no file of findings; give an output directory, or files such as outputs/04_PARTIAL_*.json", pattern)
		}
		for _, path := range paths {
			all = append(all, filepath.Clean(path))
		}
	}
	slices.Sort(all)
	audits := map[string][]string{}
	for _, path := range slices.Compact(all) {
		dir := auditDir(path)
		audits[dir] = append(audits[dir], path)
	}
	return audits, nil
}

// expand gives the file that pattern names, the partials of a directory, or the matches of a glob.
func expand(pattern string) ([]string, error) {
	info, err := os.Stat(pattern)
	if err != nil {
		return doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly())
	}
	if !info.IsDir() {
		return []string{pattern}, nil
	}
	paths, err := doublestar.Glob(os.DirFS(pattern), "{,"+store.TargetsDir+"/*/}0[34]_PARTIAL_*.json")
	for i, path := range paths {
		paths[i] = filepath.Join(pattern, path)
	}
	return paths, err
}

// auditDir is the output directory that a partial file belongs to.
func auditDir(path string) string {
	dir := filepath.Dir(path)
	if targets := filepath.Dir(dir); filepath.Base(targets) == store.TargetsDir {
		if _, err := os.Stat(filepath.Join(targets, "..", store.SettingsFile)); err == nil {
			return filepath.Dir(targets)
		}
	}
	return dir
}
