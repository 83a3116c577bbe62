package selection

import (
	"context"
	"fmt"
	"slices"

	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
)

// loadNamed loads an output directory that anyone may have written. Its status
// files say where the code is: a URL there is refused, and a place that came with
// a repository is forgotten, so that nothing is shown or sent from it.
func loadNamed(ctx context.Context, dir, cacheDir string) ([]*record.Results, error) {
	w := pipeline.Workspace{Dir: store.Dir(dir)}
	settings, err := pipeline.ReadSettings(w.Dir)
	if err != nil {
		return nil, err
	}
	tracked := false
	for _, name := range slices.Concat([]string{""}, settings.Targets) {
		path := w.TargetDir(name).Path(store.StatusFile)
		status, _ := store.Read[struct { // Load reports a damaged file
			Root string `json:"root"`
		}](path)
		if target.IsURL(status.Root) {
			return nil, fmt.Errorf("%s gives a URL as the root of the code, which speca never writes; remove that field", path)
		}
		tracked = tracked || status.Root != "" && target.Tracks(ctx, path)
	}
	all, err := pipeline.Load(ctx, dir, cacheDir)
	if tracked {
		for _, results := range all {
			results.Root = ""
		}
	}
	return all, err
}
