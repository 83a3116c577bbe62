package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"speca/internal/bench/match"
	"speca/internal/bench/runs"
	"speca/internal/runtime/connect"
	"speca/internal/runtime/price"
)

// matchFlags choose how findings are matched, and where the results and the matcher's caches go.
type matchFlags struct {
	out             string
	embeddings      string
	same, different []string
	useLLM          bool
	model           connect.Options
}

func (f *matchFlags) register(flags *pflag.FlagSet, out string) {
	flags.StringVar(&f.out, "out", filepath.Join("results", out), "`directory` for the report and the caches")
	flags.BoolVar(&f.useLLM, "use-llm", false, "ask a model about the doubtful pairs")
	flags.StringVar(&f.model.Runtime, "runtime", "", "`name` of the model's provider, as in speca")
	flags.StringVar(&f.model.Model, "model", "", "the model's `name`")
	flags.Float64Var(&f.model.Budget, "budget", 5, "most `dollars` to spend on judgements")
	flags.Func("price", "the model's dollars per million tokens, as `IN,OUT`", func(text string) error {
		parsed, err := price.Parse(text)
		f.model.Price = &parsed
		return err
	})
	f.model.MaxConcurrent = match.CallsInFlight
	flags.StringVar(&f.embeddings, "embeddings", "", "compare texts with this embedding `model` at OPENAI_BASE_URL, not by TF-IDF")
}

// registerDecisions adds the flags by which a person overrules the matcher.
func (f *matchFlags) registerDecisions(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.same, "same", nil, "count a pair as a match, given as `BUG=FINDING`")
	flags.StringSliceVar(&f.different, "different", nil, "count a pair as no match, given as `BUG=FINDING`")
}

// matcher builds the matcher. bugs and the findings of audits are what --same and --different may name.
func (a *app) matcher(ctx context.Context, f *matchFlags, bugs []string, audits []runs.Run) (match.Matcher, error) {
	matcher := match.Matcher{
		Judge:   &match.Judge{Cache: filepath.Join(f.out, "llm_cache.jsonl"), Progress: a.progress},
		Decided: map[[2]string]bool{},
	}
	for i, pair := range slices.Concat(f.same, f.different) {
		bug, id, _ := strings.Cut(pair, "=")
		reports := runs.Reports(audits, id)
		if !slices.Contains(bugs, bug) || len(reports) == 0 {
			return matcher, fmt.Errorf("%q is not BUG=FINDING, with the whole ids of a bug and a finding that are being scored", pair)
		}
		for _, report := range reports {
			matcher.Decided[[2]string{bug, report}] = i < len(f.same)
		}
	}
	if f.embeddings != "" {
		matcher.Embedder = &match.Embedder{
			Web: a.web(0), Progress: a.progress, Model: f.embeddings, Cache: filepath.Join(f.out, "embeddings.jsonl"),
			URL: a.address("OPENAI_BASE_URL", "https://api.openai.com/v1"), Token: a.getenv("OPENAI_API_KEY"),
		}
	}
	if !f.useLLM {
		if f.model.Runtime+f.model.Model != "" {
			return matcher, errors.New("--runtime and --model do nothing without --use-llm")
		}
		return matcher, nil
	}
	if !(f.model.Budget >= 0 && f.model.Budget <= math.MaxFloat64) {
		return matcher, errors.New("--budget must be an amount of dollars, such as 5 or 0.50")
	}
	plan, err := connect.Env(a.getenv).Plan(f.model)
	if errors.Is(err, connect.ErrNoModel) {
		return matcher, fmt.Errorf("%w for --use-llm; name a provider with --runtime", err)
	} else if err != nil {
		return matcher, err
	}
	a.progress("doubtful pairs go to %s (%s), for %s", plan.Name, plan.Destination(), plan.Models())
	matcher.Judge.Runtime = plan.Open(ctx)
	return matcher, nil
}
