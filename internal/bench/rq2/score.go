package rq2

import (
	"context"
	"maps"
	"strings"

	"speca/internal/bench/cases"
	"speca/internal/bench/match"
	"speca/internal/bench/paper"
	"speca/internal/bench/runs"
	"speca/internal/bench/score"
	"speca/internal/bench/sheet"
	"speca/internal/plain"
)

// Labels holds a person's word on findings outside the ground truth, by project and finding: true or false.
type Labels map[[2]string]bool

var labelColumns = []string{"project", "finding_id", "label", "place", "title", "text"}

// ReadLabels reads a review.csv that a person has filled in.
func ReadLabels(path string) (Labels, error) {
	rows, err := sheet.Read(path, labelColumns[:3]...)
	labels := Labels{}
	for _, row := range rows {
		switch label := strings.ToLower(row.Get("label")); label {
		case "tp", "fp":
			labels[[2]string{row.Get("project"), row.Get("finding_id")}] = label == "tp"
		case "":
		default:
			return nil, row.Errorf("the label is %q, not tp, fp or empty", label)
		}
	}
	return labels, err
}

// Scorecard adds up runs.
type Scorecard struct {
	Track   *Track
	Matcher match.Matcher
	Labels  Labels

	summary Summary
	audits  []runs.Run
	results map[string]score.Result // by the bug's id
	review  [][]string
}

// Add scores the run of one project.
func (s *Scorecard) Add(ctx context.Context, project Project, run runs.Run) error {
	if s.results == nil {
		s.results, s.summary.PerProject = map[string]score.Result{}, map[string]int{}
	}
	s.audits = append(s.audits, run)
	s.summary.PerProject[project.Subject] = 0
	s.summary.Cost += run.Status.Usage.USD

	var bugs []cases.Bug
	for _, bug := range s.Track.Bugs {
		if bug.Subject == project.Subject {
			bugs = append(bugs, bug.labelled())
		}
	}
	results, err := score.Score(ctx, run, bugs, s.Matcher)
	if err != nil {
		return err
	}
	explained := map[int]bool{} // by rank, which the reports of one fault share
	for _, result := range results {
		// A subject may be audited at two commits, of which one holds the bug.
		if earlier, ok := s.results[result.Bug.ID]; !ok || !earlier.FoundAfter() && (len(result.Matches) > 0 || len(earlier.Matches)+len(earlier.Doubts) == 0) {
			s.results[result.Bug.ID] = result
		}
		for _, found := range result.Matches {
			explained[found.Rank] = true
		}
	}
	for _, f := range run.Findings {
		if f.Survives() && !explained[f.Rank] {
			explained[f.Rank] = true
			s.addOther(project, f)
		}
	}
	return nil
}

// addOther counts a finding that the ground truth does not have.
func (s *Scorecard) addOther(project Project, f runs.Finding) {
	var label, place string
	switch isTrue, judged := s.Labels[[2]string{project.ID, f.ID}]; {
	case !judged:
		s.summary.Unjudged++
	case isTrue:
		s.summary.New++
		label = "tp"
	default:
		s.summary.FP++
		label = "fp"
	}
	if len(f.Places) > 0 {
		place = f.Places[0].String()
	}
	s.review = append(s.review, []string{project.ID, f.ID, label, place, f.Title, plain.Line(f.Text)})
}

// Summary counts each known bug once, however many findings report it.
func (s *Scorecard) Summary() Summary {
	summary := s.summary
	summary.Name, summary.PerProject = "speca", maps.Clone(summary.PerProject)
	summary.Detected, summary.Missed = []string{}, []string{}
	for _, bug := range s.Track.Bugs {
		result, ran := s.results[bug.ID]
		switch found := ran && result.FoundAfter(); {
		case found && bug.False:
			summary.FP++
		case !bug.counts() || !ran:
		case !found:
			summary.Missed = append(summary.Missed, bug.ID)
		default:
			summary.Known++
			summary.PerProject[bug.Subject]++
			summary.Detected = append(summary.Detected, bug.ID)
		}
	}
	summary.TP = summary.Known + summary.New
	return summary
}

// Report sets the result beside the published ones.
func (s *Scorecard) Report() paper.Report {
	report := s.Track.Compare([]Summary{s.Summary()})
	report.Notes = append(report.Notes, runs.Caveats(s.audits)...)
	report.Add(s.matches())
	report.Add(score.Verdicts(s.audits))
	return report
}

// matches lists each bug of the audited projects with its findings, for a person to check.
func (s *Scorecard) matches() paper.Table {
	table := paper.Table{
		Title:  "Matches: check that each has the bug's root cause",
		Header: []string{"Bug", "Outcome", "Rank", "Verdict", "Finding", "Basis", "Title"},
	}
	for _, bug := range s.Track.Bugs {
		result, ran := s.results[bug.ID]
		if !ran {
			continue
		}
		var remark string
		if bug.False {
			remark = " (a known false report)"
		} else if bug.Disputed {
			remark = " (disputed)"
		}
		add := func(outcome string, c score.Candidate) {
			table.Add(bug.ID, outcome+remark, result.Place(c), c.Verdict, c.ID, c.Basis, c.Title)
		}
		if bug.counts() && !result.FoundAfter() {
			table.Add(bug.ID, "missed", "", "", "", "", "")
		}
		for _, c := range result.Matches {
			if c.Survives() {
				add("found", c)
			} else {
				add("dropped by "+c.DroppedBy, c)
			}
		}
		for _, c := range result.Open() {
			if bug.counts() {
				add("in doubt", c)
			}
		}
	}
	return table
}

// EncodeReview writes the findings outside the ground truth, in the form that ReadLabels reads.
func (s *Scorecard) EncodeReview() []byte { return sheet.Encode(labelColumns, s.review) }
