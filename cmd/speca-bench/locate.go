package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"speca/internal/bench/locate"
	"speca/internal/plain"
)

func (a *app) locateCommand() *cobra.Command {
	var (
		options        locate.Options
		asJSON, misses bool
	)
	command := &cobra.Command{
		Use:   "locate LABELS.jsonl...",
		Short: "Score the ranking on labelled requirements, beside plain BM25",
		Long: "Locate reads files of bugs or links, and reports for each how often the right\n" +
			"function is among the first places that `speca trace` gives the requirement.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			cache, err := os.UserCacheDir()
			if err != nil {
				return err
			}
			options.CacheDir = filepath.Join(cache, "speca")
			var summaries []locate.Summary
			unmeasured := 0
			for _, file := range files {
				labels, err := locate.ReadLabels(file)
				if err != nil {
					return err
				}
				options := options
				options.Specs = cmp.Or(options.Specs, filepath.Join(filepath.Dir(file), "..", "specs"))
				outcomes, lengths := locate.Measure(command.Context(), labels, options)
				a.reportOutcomes(outcomes, misses)
				summary := locate.Summarize(strings.TrimSuffix(filepath.Base(file), ".jsonl"), outcomes, lengths)
				summaries, unmeasured = append(summaries, summary), unmeasured+summary.Unmeasured
			}
			if err := a.printLocated(summaries, asJSON); err != nil || unmeasured == 0 {
				return err
			}
			return fmt.Errorf("the figures leave out %s that could not be measured", plain.Count(unmeasured, "label"))
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Mirrors, "mirrors", "", "`directory` of git repositories, as owner/name or owner+name (default: clone them from GitHub)")
	flags.StringVar(&options.Specs, "specs", "", "`directory` of the specifications (default: ../specs, seen from each label file)")
	flags.BoolVar(&misses, "misses", false, "list the labels whose function is not among the first ten")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object for each label file")
	return command
}

// reportOutcomes names each cause that kept labels from being measured and, if asked, each miss.
func (a *app) reportOutcomes(outcomes []locate.Outcome, misses bool) {
	told := map[string]bool{}
	for _, outcome := range outcomes {
		requirement := fmt.Sprintf("%s %s %.80s", outcome.Spec, outcome.Section, outcome.Name+outcome.Requirement)
		switch {
		case outcome.Err != nil:
			if cause := outcome.Err.Error(); !told[cause] {
				told[cause] = true
				a.progress("not measured: %s", cause)
			}
		case misses && outcome.Statement == nil:
			a.progress("no statement: %s", requirement)
		case misses && outcome.Rank == 0:
			a.progress("missed %s: %s", outcome.Places[0].Symbol, requirement)
		}
	}
}

func (a *app) printLocated(summaries []locate.Summary, asJSON bool) error {
	if asJSON {
		for _, summary := range summaries {
			if err := json.NewEncoder(a.stdout).Encode(summary); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "set\tlabels\twith a statement\tmedian statement\ttop 1\ttop 5\ttop 10\tBM25 top 10")
	for _, s := range summaries {
		share := func(n int) string {
			if s.Labels == 0 {
				return "-"
			}
			return fmt.Sprintf("%.0f%% (%d)", 100*float64(n)/float64(s.Labels), n)
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%d bytes\t%s\t%s\t%s\t%s\n", plain.Line(s.Set), s.Labels, share(s.WithStatement),
			s.MedianLength, share(s.Speca.First), share(s.Speca.Five), share(s.Speca.Ten), share(s.BM25.Ten))
	}
	return table.Flush()
}
