package score

import (
	"fmt"
	"slices"

	"speca/internal/bench/metric"
	"speca/internal/bench/paper"
	"speca/internal/bench/runs"
	"speca/internal/finding"
)

// Report lays out the results of one or more runs.
func Report(scored []runs.Run, results []Result) paper.Report {
	report := paper.Report{Title: "Runs against labelled bugs", Notes: runs.Caveats(scored)}
	before, after := metric.Share(results, Result.FoundBefore), metric.Share(results, Result.FoundAfter)
	recall := paper.Table{Title: "Recall", Header: []string{"Before review", "After review"}}
	recall.Add(before, after)
	fate := paper.Chart{Name: "bugs", Title: "What became of the known bugs"}
	fate.Add("reported", paper.Number(after.Count))
	for _, step := range steps {
		fate.Add("lost at "+string(step), paper.Number(metric.Share(results, func(r Result) bool { return r.LostAt == step }).Count))
	}
	report.Add(recall, fate)

	header := []string{"Bug", "Target", "Rank", "Verdict", "Finding", "Basis", "Title"}
	matches := paper.Table{Title: "Matches: check that each has the bug's root cause", Header: header}
	doubts := paper.Table{Title: "In doubt, and not counted: settle with --same, --different or --use-llm", Header: header}
	misses := paper.Table{Title: "Misses", Header: []string{"Bug", "Target", "Lost at", "Why"}}
	causes := paper.Table{Title: "Root causes", Header: []string{"Bug", "Root cause"}}
	for i, result := range results {
		result.list(&matches, result.Matches)
		result.list(&doubts, result.Open())
		if !result.FoundAfter() {
			misses.Add(result.Bug.ID, result.Run.Name, result.LostAt, result.Why)
		}
		if !slices.ContainsFunc(results[:i], func(r Result) bool { return r.Bug.ID == result.Bug.ID }) {
			causes.Add(result.Bug.ID, result.Bug.RootCause)
		}
	}
	for _, table := range []paper.Table{causes, matches, doubts, misses, Verdicts(scored)} {
		report.Add(table)
	}
	return report
}

func (r Result) list(table *paper.Table, candidates []Candidate) {
	for _, c := range candidates {
		table.Add(r.Bug.ID, r.Run.Name, r.Place(c), c.Verdict, c.ID, c.Basis, c.Title)
	}
}

// Place says where a candidate stands in the run's report.
func (r Result) Place(c Candidate) string {
	if !c.Survives() {
		return "dropped"
	}
	return fmt.Sprintf("%d of %d", c.Rank, faults(r.Run, runs.Finding.Survives))
}

// Verdicts counts the findings of each run by verdict.
func Verdicts(scored []runs.Run) paper.Table {
	table := paper.Table{Title: "Findings by verdict", Header: []string{"Target", "Verdict", "Findings"}}
	for _, run := range scored {
		for _, verdict := range finding.Verdicts {
			if n := faults(run, func(f runs.Finding) bool { return f.Verdict == verdict }); n > 0 {
				table.Add(run.Name, verdict, n)
			}
		}
	}
	return table
}

// faults counts the entries of a run's report, each by its leading finding.
func faults(run runs.Run, counts func(runs.Finding) bool) int {
	leading := slices.CompactFunc(slices.Clone(run.Findings), func(a, b runs.Finding) bool { return a.Rank == b.Rank })
	return metric.Share(leading, counts).Count
}

// Line is a result as JSON.
type Line struct {
	Bug     string `json:"bug"`
	Target  string `json:"target"`
	Before  bool   `json:"found_before_review"`
	After   bool   `json:"found_after_review"`
	Rank    int    `json:"rank,omitempty"`
	Finding string `json:"finding_id,omitempty"`
	Title   string `json:"title,omitempty"`
	LostAt  Step   `json:"lost_at,omitempty"`
	Why     string `json:"why,omitempty"`
}

// Lines gives each result with its best match.
func Lines(results []Result) []Line {
	lines := make([]Line, len(results))
	for i, r := range results {
		lines[i] = Line{Bug: r.Bug.ID, Target: r.Run.Name, Before: r.FoundBefore(), After: r.FoundAfter(), LostAt: r.LostAt, Why: r.Why}
		if len(r.Matches) > 0 {
			lines[i].Finding, lines[i].Title = r.Matches[0].ID, r.Matches[0].Title
		}
		if r.FoundAfter() {
			lines[i].Rank = r.Matches[0].Rank
		}
	}
	return lines
}
