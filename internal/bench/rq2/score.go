package rq2

import (
	"context"
	"maps"
	"slices"
	"strings"

	"speca/internal/bench/match"
	"speca/internal/bench/paper"
	"speca/internal/bench/runs"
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
	// known holds the best pair of each bug that has one, by its id.
	known   map[string]evidence
	review  [][]string
	caveats []string
}

type evidence struct {
	match.Pair
	finding runs.Finding
}

// Add scores the findings of one project that stand after review.
func (s *Scorecard) Add(ctx context.Context, project Project, run runs.Run) error {
	if s.known == nil {
		s.known, s.summary.PerProject = map[string]evidence{}, map[string]int{}
	}
	s.summary.PerProject[project.Subject] = 0
	s.summary.Cost += run.Status.Usage.USD
	if caveat := run.Caveat(); caveat != "" {
		s.caveats = append(s.caveats, caveat)
	}

	var known []match.Item
	for _, bug := range s.Track.Bugs {
		if bug.Subject == project.Subject {
			known = append(known, bug.item())
		}
	}
	findings := slices.DeleteFunc(slices.Clone(run.Findings), func(f runs.Finding) bool { return !f.Survives() })
	pairs, err := s.Matcher.Match(ctx, known, runs.Items(findings))
	if err != nil {
		return err
	}
	explained := map[int]bool{} // by rank, which the reports of one fault share
	for _, pair := range pairs {
		id, f := known[pair.Known].ID, findings[pair.Found]
		if best := s.known[id]; pair.Outcome > best.Outcome || pair.Outcome == best.Outcome && pair.InPlace && !best.InPlace {
			s.known[id] = evidence{pair, f}
		}
		explained[f.Rank] = explained[f.Rank] || pair.Outcome == match.Same
	}
	for _, f := range findings {
		if !explained[f.Rank] {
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
		switch found := s.known[bug.ID].Outcome == match.Same; {
		case found && bug.False:
			summary.FP++
		case !bug.counts() || !summary.ran(bug.Subject):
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
	report.Notes = append(report.Notes, s.caveats...)
	report.Add(s.matches())
	return report
}

// matches lists each bug of the audited projects with its best finding, for a person to check.
func (s *Scorecard) matches() paper.Table {
	table := paper.Table{Title: "Matches: check that each has the bug's root cause", Header: []string{"Bug", "Outcome", "Rank", "Finding", "Basis", "Title"}}
	for _, bug := range s.Track.Bugs {
		best, ok := s.known[bug.ID]
		outcome := map[match.Outcome]string{match.Same: "found", match.Doubtful: "in doubt, not counted"}[best.Outcome]
		if bug.False {
			outcome += " (a known false report)"
		} else if bug.Disputed {
			outcome += " (disputed)"
		}
		if ok {
			table.Add(bug.ID, outcome, best.finding.Rank, best.finding.ID, best.Basis, best.finding.Title)
		} else if bug.counts() && s.summary.ran(bug.Subject) {
			table.Add(bug.ID, "missed", "", "", "", "")
		}
	}
	return table
}

// EncodeReview writes the findings outside the ground truth, in the form that ReadLabels reads.
func (s *Scorecard) EncodeReview() []byte { return sheet.Encode(labelColumns, s.review) }
