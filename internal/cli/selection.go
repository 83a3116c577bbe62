package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"speca/internal/finding"
	"speca/internal/selection"
)

// triageVariable names the triage file for every command.
const triageVariable = "SPECA_TRIAGE_FILE"

func (a *app) triageFlag(set *pflag.FlagSet) {
	set.StringVar(&a.triageFile, "triage-file", "", "`file` of triage decisions (default $"+triageVariable+", or "+finding.TriageFile+" in the output directory)")
}

func (a *app) repoFlag(set *pflag.FlagSet, repo *string) {
	set.StringVar(repo, "repo", a.getenv("SPECA_TARGET_WORKSPACE"), "`directory` with the target's code, for named files and for results that do not know where it is")
}

// audit gives the findings and outcomes in the output directory, with triage applied.
func (a *app) audit(ctx context.Context) (*finding.Audit, error) {
	_, audit, err := a.selectFindings(ctx, nil, "")
	return audit, err
}

// selectFindings loads what patterns name or, without any, the output directory.
// The code is in repo, if given, unless the output directory knows where it is.
func (a *app) selectFindings(ctx context.Context, patterns []string, repo string) (*selection.Selection, *finding.Audit, error) {
	if info, err := os.Stat(repo); repo != "" && (err != nil || !info.IsDir()) {
		return nil, nil, exitf(exitUsage, "--repo %s is not a directory", repo)
	}
	s, err := a.load(ctx, patterns)
	if err != nil {
		return nil, nil, err
	}
	for _, results := range s.Results {
		if repo != "" && (len(patterns) > 0 || results.Root == "") {
			results.Root = repo
		}
	}
	if s.TriagePath = cmp.Or(a.triageFile, a.getenv(triageVariable)); s.TriagePath == "" {
		s.TriagePath = filepath.Join(cmp.Or(s.Dir, a.outputDir), finding.TriageFile)
		if len(patterns) > 0 && s.Dir == "" { // the output directory is used after all, so it must be one to trust
			if _, err := a.workspace(ctx); err != nil {
				return nil, nil, err
			}
		}
	}
	audit, err := s.Audit()
	return s, audit, err
}

func (a *app) load(ctx context.Context, patterns []string) (*selection.Selection, error) {
	if len(patterns) == 0 {
		results, err := a.results(ctx)
		return &selection.Selection{Results: results}, err
	}
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	return selection.Load(ctx, patterns, cache)
}
