package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"speca/internal/bench/match"
	"speca/internal/bench/runs"
)

// matchFlags choose how findings are matched, and where the results and the matcher's caches go.
type matchFlags struct {
	out             string
	embeddings      string
	same, different []string
}

func (f *matchFlags) register(flags *pflag.FlagSet, out string) {
	flags.StringVar(&f.out, "out", filepath.Join("results", out), "`directory` for the report and the caches")
	flags.StringVar(&f.embeddings, "embeddings", "", "compare texts with this embedding `model` at OPENAI_BASE_URL, not by TF-IDF")
}

// registerDecisions adds the flags by which a person overrules the matcher.
func (f *matchFlags) registerDecisions(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.same, "same", nil, "count a pair as a match, given as `BUG=FINDING`")
	flags.StringSliceVar(&f.different, "different", nil, "count a pair as no match, given as `BUG=FINDING`")
}

// matcher builds the matcher. bugs and findings are what --same and --different may name.
func (a *app) matcher(_ context.Context, f *matchFlags, bugs []string, findings []runs.Finding) (match.Matcher, error) {
	matcher := match.Matcher{
		Judge:   &match.Judge{Cache: filepath.Join(f.out, "llm_cache.jsonl"), Progress: a.progress},
		Decided: map[[2]string]bool{},
	}
	for i, pair := range slices.Concat(f.same, f.different) {
		bug, id, _ := strings.Cut(pair, "=")
		if !slices.Contains(bugs, bug) || !slices.ContainsFunc(findings, func(f runs.Finding) bool { return f.ID == id }) {
			return matcher, fmt.Errorf("%q is not BUG=FINDING, with the whole ids of a bug and a finding that are being scored", pair)
		}
		matcher.Decided[[2]string{bug, id}] = i < len(f.same)
	}
	if f.embeddings != "" {
		matcher.Embedder = &match.Embedder{
			Web: a.web(0), Progress: a.progress, Model: f.embeddings, Cache: filepath.Join(f.out, "embeddings.jsonl"),
			URL: a.address("OPENAI_BASE_URL", "https://api.openai.com/v1"), Token: a.getenv("OPENAI_API_KEY"),
		}
	}
	return matcher, nil
}
