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
	// Matches report the bug, in the order of the run's report. Doubts may, the
	// likeliest first. Both hold one report of each finding: the most alike.
	Matches, Doubts []Candidate
	// LostAt is empty for a bug that a finding still reports after review.
	LostAt Step
	Why    string
}

// Candidate is a finding, and what ties it to a bug.
type Candidate struct {
	runs.Finding
	Basis   string
	inPlace bool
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
	for _, pair := range pairs {
		results[pair.Known].add(Candidate{run.Findings[pair.Found], pair.Basis, pair.InPlace}, pair.Outcome)
	}
	for i := range results {
		result := &results[i]
		slices.SortStableFunc(result.Matches, func(a, b Candidate) int { return a.Rank - b.Rank })
		result.Doubts = slices.Concat(result.doubts(func(c Candidate) bool { return c.inPlace }), result.doubts(func(c Candidate) bool { return !c.inPlace }))
		result.LostAt, result.Why = result.diagnose()
	}
	return results, nil
}

// add takes candidates surest first, and keeps the first report of each finding.
func (r *Result) add(candidate Candidate, outcome match.Outcome) {
	same := func(c Candidate) bool { return c.Rank == candidate.Rank }
	switch {
	case slices.ContainsFunc(r.Matches, same) || slices.ContainsFunc(r.Doubts, same):
	case outcome == match.Same:
		r.Matches = append(r.Matches, candidate)
	default:
		r.Doubts = append(r.Doubts, candidate)
	}
}

func (r Result) doubts(wanted func(Candidate) bool) []Candidate {
	return slices.DeleteFunc(slices.Clone(r.Doubts), func(c Candidate) bool { return !wanted(c) })
}

// Open returns the likeliest of the doubts that would change the result: any for
// a miss, and otherwise those at the bug's place that rank above its best match.
func (r Result) Open() []Candidate {
	const most = 3
	open := r.doubts(func(c Candidate) bool { return !r.FoundAfter() || c.inPlace && c.Rank < r.Matches[0].Rank })
	return open[:min(most, len(open))]
}

func places(bug cases.Bug) []record.Location {
	locations := make([]record.Location, len(bug.Locations))
	for i, at := range bug.Locations {
		locations[i] = record.Location{File: at.Path, Symbol: at.Symbol, Lines: record.LineRange{Start: at.Start, End: at.End}}
	}
	return locations
}
