package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"speca/internal/finding"
	"speca/internal/plain"
)

// group is the findings of one standing, under their heading.
type group struct {
	Standing finding.Standing
	Heading  string
	Findings []finding.Finding
}

// Count reads "3 downgraded".
func (g group) Count() string {
	return fmt.Sprintf("%d %s", len(g.Findings), [...]string{"open", "downgraded", "older than the change", "dismissed", "dropped"}[g.Standing])
}

func groups(audit *finding.Audit) []group {
	var all []group
	for standing, heading := range []string{
		finding.Open:        "Findings",
		finding.Harmless:    "Downgraded: real, with no effect on security",
		finding.Preexisting: "Older than the audited change",
		finding.Dismissed:   "Dismissed in triage",
		finding.Dropped:     "Dropped by the challenge or a gate",
	} {
		if findings := audit.With(finding.Standing(standing)); len(findings) > 0 {
			all = append(all, group{finding.Standing(standing), heading, findings})
		}
	}
	return all
}

// headline is the audit in one line.
func headline(audit *finding.Audit) string {
	parts := []string{openText(audit)}
	for _, g := range groups(audit) {
		if g.Standing != finding.Open {
			parts = append(parts, g.Count())
		}
	}
	if audit.Hidden > 0 {
		parts = append(parts, fmt.Sprintf("%d hidden by the filter", audit.Hidden))
	}
	return strings.Join(parts, " · ")
}

// openText counts the open findings. It never calls an incomplete audit clean.
func openText(audit *finding.Audit) string {
	open := audit.With(finding.Open)
	switch {
	case len(open) > 0:
		text := plain.Count(len(open), "finding") + ": " + strings.Join(severityCounts(open), ", ")
		unreviewed := 0
		for _, f := range open {
			if f.Verdict == finding.Unreviewed {
				unreviewed++
			}
		}
		if unreviewed > 0 {
			text += fmt.Sprintf(" (%d unreviewed)", unreviewed)
		}
		return text
	case audit.Hidden > 0:
		return "No open finding matches"
	case !slices.ContainsFunc(audit.Targets, (*finding.Target).Audited):
		return "No property was audited"
	case !audit.Complete():
		return "No open finding so far"
	}
	return "No open findings"
}

// severityCounts counts ranked findings of one standing: "2 high", "1 low".
func severityCounts(findings []finding.Finding) (counts []string) {
	for start, end := 0, 0; start < len(findings); start = end {
		for end < len(findings) && findings[end].Severity == findings[start].Severity {
			end++
		}
		counts = append(counts, fmt.Sprintf("%d %s", end-start, strings.ToLower(severityOf(findings[start]))))
	}
	return counts
}

func severityOf(f finding.Finding) string { return cmp.Or(string(f.Severity), "UNRATED") }

// count is a tally under its label: "12 properties".
type count struct {
	Label string
	Tally finding.Tally
}

func counts(t *finding.Target) (all []count) {
	add := func(noun string, tally finding.Tally) {
		if tally.Total() > 0 {
			all = append(all, count{plain.Count(tally.Total(), noun), tally})
		}
	}
	add("property", t.PropertyTally())
	add("statement", t.StatementTally())
	return all
}

// tallyPhrases gives the outcomes that occur, and always those that an auditor asks about.
func tallyPhrases(tally finding.Tally) []string {
	var parts []string
	for _, outcome := range finding.Outcomes {
		if tally.Of[outcome] > 0 || outcome == finding.Holds || outcome == finding.Uncertain || outcome == finding.NotChecked {
			parts = append(parts, countText(tally, outcome))
		}
	}
	for i := range parts[1:] {
		parts[i] += " ·"
	}
	return parts
}

func countText(tally finding.Tally, outcome finding.Outcome) string {
	n := tally.Of[outcome]
	switch {
	case outcome == finding.Violated && tally.Harmful < n:
		return fmt.Sprintf("%d violated (%d bearing on security)", n, tally.Harmful)
	case outcome == finding.Holds && n != 1:
		return fmt.Sprintf("%d hold", n)
	case outcome == finding.Cleared:
		return fmt.Sprintf("%d with only dropped findings", n)
	}
	return fmt.Sprintf("%d %s", n, outcome)
}
