package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/report"
	"speca/internal/tui"
)

func (a *app) browseCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "browse [GLOB...]",
		Short: "Read, filter and triage the findings",
		Long: "Browse shows the findings of the output directory, or of the directories and partial files named,\n" +
			"which may be the original SPECA's. On a terminal, ? lists its keys.",
		Example: "  speca browse --severity high,critical\n" +
			"  speca browse --filter 'verdict:confirmed AND NOT path:test' --json\n" +
			"  speca browse 'old-run/04_PARTIAL_*.json'",
	}
	flags := command.Flags()
	filter := flags.String("filter", "", "show the findings that match: `terms` severity: verdict: prop: repo: path: text: triage:, with AND, OR, NOT")
	severities := flags.StringSlice("severity", nil, "show only these `severities`")
	verdicts := flags.StringSlice("verdict", nil, "show only these `verdicts`")
	var repo string
	a.repoFlag(flags, &repo)
	a.triageFlag(flags)
	command.RunE = func(command *cobra.Command, patterns []string) error {
		source := joinFilters(*severities, *verdicts, *filter)
		_, aloneErr := finding.ParseFilter(*filter) // joining must not balance its parentheses for it
		match, err := finding.ParseFilter(source)
		if err := cmp.Or(aloneErr, err); err != nil {
			return exitf(exitUsage, "%w", err)
		}
		selected, audit, err := a.selectFindings(command.Context(), patterns, repo)
		if err != nil {
			return err
		}
		if terminal, ok := a.terminal(); ok && len(audit.Findings) > 0 {
			listing := a.listing(audit)
			listing.Filter, listing.Decide = source, selected.Decide
			return terminal.Browse(command.Context(), listing)
		}
		matched := audit.Narrow(match)
		return a.printFindings(matched, browseSummary{
			Type: "browse-summary", Source: cmp.Or(strings.Join(patterns, " "), a.outputDir), Filter: source,
			Total: len(audit.Findings), Matched: len(matched.Findings), Warnings: report.Warnings(audit),
		})
	}
	return command
}

// joinFilters writes the three flags as one filter, which the browser lets the user edit.
func joinFilters(severities, verdicts []string, filter string) string {
	var terms []string
	if len(severities) > 0 {
		terms = append(terms, "severity:"+strings.ReplaceAll(strings.Join(severities, ","), " ", ""))
	}
	if len(verdicts) > 0 {
		terms = append(terms, "verdict:"+strings.ReplaceAll(strings.Join(verdicts, ","), " ", ""))
	}
	if strings.TrimSpace(filter) != "" {
		if len(terms) > 0 {
			filter = "(" + filter + ")"
		}
		terms = append(terms, filter)
	}
	return strings.Join(terms, " AND ")
}

func (a *app) listing(audit *finding.Audit) tui.Listing {
	return tui.Listing{Audit: audit, Notice: strings.Join(report.Warnings(audit), " "), Editor: cmp.Or(a.getenv("VISUAL"), a.getenv("EDITOR"))}
}

type browseSummary struct {
	Type     string   `json:"type"`
	Source   string   `json:"source"`
	Filter   string   `json:"filter"`
	Total    int      `json:"total"`
	Matched  int      `json:"matched"`
	Warnings []string `json:"warnings"`
}

func (a *app) printFindings(audit *finding.Audit, summary browseSummary) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10) // it keeps the first error for Flush
	if a.json {
		return cmp.Or(json.NewEncoder(out).Encode(summary), report.WriteJSON(out, audit, report.Options{}), out.Flush())
	}
	style := a.style()
	for _, f := range audit.Findings {
		fmt.Fprintln(out, report.Finding(audit, f, style))
	}
	count := plain.Count(summary.Total, "finding")
	if summary.Filter != "" {
		count = fmt.Sprintf("%d of %s", summary.Matched, count)
	}
	fmt.Fprintln(out, strings.Join(append([]string{count + "."}, summary.Warnings...), " "))
	return out.Flush()
}
