package cli

import (
	"context"
	"fmt"

	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
)

// workspace is the output directory and the cache. The default directory is
// refused if it came with a repository, whose author could have planted results in it.
func (a *app) workspace(ctx context.Context) (pipeline.Workspace, error) {
	if !a.namedOutput && target.Tracks(ctx, a.outputDir) {
		return pipeline.Workspace{}, fmt.Errorf("%s is tracked by the repository, which could have planted results in it; "+
			"choose another --output-dir, or name this one with --output-dir if you trust it", a.outputDir)
	}
	cache, err := cacheDir()
	return pipeline.Workspace{Dir: store.Dir(a.outputDir), CacheDir: cache}, err
}

// results gives what stands in the output directory, for each target.
func (a *app) results(ctx context.Context) ([]*record.Results, error) {
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, err
	}
	return pipeline.Load(ctx, a.outputDir, w.CacheDir)
}

func (a *app) openTarget(ctx context.Context, info record.TargetInfo) (*pipeline.Target, error) {
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, err
	}
	return w.OpenTarget(ctx, info)
}
