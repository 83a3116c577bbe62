// Package score measures a run against labelled bugs, and names the step that lost each miss.
package score

import (
	"context"
	"path"
	"slices"
	"strings"

	"speca/internal/bench/cases"
	"speca/internal/bench/match"
	"speca/internal/bench/runs"
	"speca/internal/record"
)

// Result is what became of one known bug in one run.
type Result struct {
	Bug cases.Bug
	Run runs.Run
	// Matches report the bug, in the order of the run's report. Doubts may, the likeliest first.
	Matches, Doubts []Candidate
	// LostAt is empty for a bug that a finding still reports after review.
	LostAt Step
	Why    string
}

// Candidate is a finding, and what ties it to a bug.
type Candidate struct {
	runs.Finding
	Basis string
}

// FoundBefore reports whether the bug reached the review.
func (r Result) FoundBefore() bool { return r.FoundAfter() || r.LostAt == Gate }

// FoundAfter reports whether the bug is in the final report.
func (r Result) FoundAfter() bool { return r.LostAt == "" }

// For picks the bugs that a run's target is known to hold: those with its
// commit, and those whose id or target is the name of its project or directory.
func For(run runs.Run, bugs []cases.Bug) []cases.Bug {
	info := run.Target.Target
	names := []string{info.ProjectName, path.Base(runs.RepoName(info.Repo))}
	commits := []string{run.Status.Commit, info.Commit}
	for _, bug := range bugs {
		if bug.Target != "" && slices.Contains(names, bug.Target) {
			commits = append(commits, bug.Commit)
		}
	}
	audited := func(bug cases.Bug) bool {
		return slices.ContainsFunc(commits, func(commit string) bool { return len(commit) >= 7 && strings.HasPrefix(bug.Commit, commit) })
	}
	var held []cases.Bug
	for _, bug := range bugs {
		if audited(bug) || slices.Contains(names, bug.ID) || bug.Target != "" && slices.Contains(names, bug.Target) {
			held = append(held, bug)
		} else if i := slices.IndexFunc(bug.AlsoIn, audited); i >= 0 {
			bug.Locations = bug.AlsoIn[i].Locations
			held = append(held, bug)
		}
	}
	return held
}

// Score looks for each of bugs in a run.
func Score(ctx context.Context, run runs.Run, bugs []cases.Bug, matcher match.Matcher) ([]Result, error) {
	results := make([]Result, len(bugs))
	known := make([]match.Item, len(bugs))
	for i, bug := range bugs {
		results[i] = Result{Bug: bug, Run: run}
		known[i] = match.Item{ID: bug.ID, Text: bug.RootCause + "\n" + bug.Impact, Places: places(bug)}
	}
	pairs, err := matcher.Match(ctx, known, runs.Items(run.Findings))
	if err != nil {
		return nil, err
	}
	// Of the doubts, those at the bug's place come first.
	for _, inPlace := range []bool{true, false} {
		for _, pair := range pairs {
			result, candidate := &results[pair.Known], Candidate{run.Findings[pair.Found], pair.Basis}
			switch {
			case pair.InPlace != inPlace:
			case pair.Outcome == match.Same:
				result.Matches = append(result.Matches, candidate)
			default:
				result.Doubts = append(result.Doubts, candidate)
			}
		}
	}
	for i := range results {
		result := &results[i]
		slices.SortStableFunc(result.Matches, func(a, b Candidate) int { return a.Rank - b.Rank })
		result.LostAt, result.Why = result.diagnose()
	}
	return results, nil
}

func places(bug cases.Bug) []record.Location {
	locations := make([]record.Location, len(bug.Locations))
	for i, at := range bug.Locations {
		locations[i] = record.Location{File: at.Path, Symbol: at.Symbol, Lines: record.LineRange{Start: at.Start, End: at.End}}
	}
	return locations
}
