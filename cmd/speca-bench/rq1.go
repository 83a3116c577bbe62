package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/bench/rq1"
	"speca/internal/bench/runs"
	"speca/internal/store"
)

const labelsFile = "findings_labels.csv"

type rq1Flags struct {
	matchFlags
	data, csv, labels    string
	repo, resultsDir     string
	branches, severities []string
	relabel              bool
}

func (a *app) rq1Command() *cobra.Command {
	var f rq1Flags
	command := &cobra.Command{
		Use:   "rq1 [OUTPUT_DIR...] --data DIR",
		Short: "Measure findings against the judged issues of a contest",
		Long: `Measure findings against the judged issues of a contest.

The findings are those in the output directories and on the --branches.
With neither, they are findings.json in the data folder, labelled by its findings_labels.csv.`,
		RunE: func(command *cobra.Command, dirs []string) error { return a.rq1(command.Context(), &f, dirs) },
	}
	flags := command.Flags()
	flags.StringVar(&f.data, "data", "", "`directory` with ground_truth.csv")
	flags.StringVar(&f.csv, "csv", "", "the ground truth, if it is another `file`")
	flags.StringVar(&f.labels, "labels", "", "`file` of labels that stand, such as a corrected "+labelsFile)
	flags.BoolVar(&f.relabel, "relabel", false, "ignore the data folder's labels and match every finding")
	flags.StringSliceVar(&f.branches, "branches", nil, "git `branches` that each hold a run")
	flags.StringVar(&f.repo, "repo", ".", "the git `directory` that has the branches")
	flags.StringVar(&f.resultsDir, "results-dir", "outputs", "the output `directory` on each branch")
	flags.StringSliceVar(&f.severities, "severity-filter", rq1.ValidSeverities, "`severities` of the issues that recall counts")
	f.register(flags, "rq1")
	command.MarkFlagsOneRequired("data", "csv")
	command.MarkFlagsMutuallyExclusive("labels", "relabel")
	return command
}

func (a *app) rq1(ctx context.Context, f *rq1Flags, dirs []string) (err error) {
	var in rq1.Input
	for _, severity := range f.severities {
		if severity = strings.ToLower(strings.TrimSpace(severity)); !slices.Contains(rq1.ValidSeverities, severity) {
			return fmt.Errorf("--severity-filter takes %s, not %q", strings.Join(rq1.ValidSeverities, ", "), severity)
		}
		in.Severities = append(in.Severities, severity)
	}
	if in.Issues, err = rq1.ReadIssues(cmp.Or(f.csv, filepath.Join(f.data, "ground_truth.csv"))); err != nil {
		return err
	}
	if in.Findings, err = a.rq1Findings(ctx, f, dirs); err != nil {
		return err
	}
	if f.labels != "" {
		if in.Stored, err = rq1.ReadLabels(f.labels); err != nil {
			return err
		}
	}
	if in.Valid, err = a.matcher(ctx, &f.matchFlags, nil, nil); err != nil {
		return err
	}
	in.Rest = in.Valid
	in.Rest.Judge = new(*in.Valid.Judge)
	in.Rest.Judge.Cache = filepath.Join(f.out, "llm_cache_fp.jsonl")

	evaluation, err := rq1.Evaluate(ctx, in)
	if err != nil {
		return err
	}
	if err := store.Write(filepath.Join(f.out, "summary.json"), evaluation.Summary()); err != nil {
		return err
	}
	if err := a.saveForReview(f.out, labelsFile, "human_label", evaluation.EncodeLabels()); err != nil {
		return err
	}
	return a.show(evaluation.Report(), f.out)
}

// rq1Findings reads the findings, and points f.labels at the data folder's if they are its own.
func (a *app) rq1Findings(ctx context.Context, f *rq1Flags, dirs []string) ([]runs.Finding, error) {
	if len(dirs)+len(f.branches) == 0 {
		if f.data == "" {
			return nil, errors.New("no findings: name output directories, --branches or --data")
		}
		stored := filepath.Join(f.data, labelsFile)
		if _, err := os.Stat(stored); err == nil && !f.relabel {
			f.labels = cmp.Or(f.labels, stored)
		}
		return rq1.ReadFindings(filepath.Join(f.data, "findings.json"))
	}
	all, err := a.loadRuns(ctx, dirs)
	if err != nil {
		return nil, err
	}
	for _, branch := range f.branches {
		a.progress("reading branch %s", branch)
		loaded, err := runs.LoadBranch(ctx, f.repo, strings.TrimSpace(branch), f.resultsDir)
		if err != nil {
			return nil, err
		}
		all = append(all, loaded...)
	}
	for _, caveat := range runs.Caveats(all) {
		a.progress("%s", caveat)
	}
	return runs.Findings(all), nil
}
