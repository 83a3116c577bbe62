package rq2

import (
	"encoding/json"
	"fmt"
	"slices"

	"speca/internal/bench/metric"
	"speca/internal/bench/paper"
	"speca/internal/plain"
)

// Summary is one model's result, with the field names of the original's speca_summary.json.
type Summary struct {
	Name string `json:"-"`
	// TP counts true reports: bugs of the ground truth (Known) and others that a person confirmed (New).
	TP       int     `json:"tp"`
	Known    int     `json:"gt_tp"`
	New      int     `json:"new_tp"`
	FP       int     `json:"fp"`
	Unjudged int     `json:"unreviewed"`
	Cost     float64 `json:"total_cost"`
	// PerProject has the number of bugs found for each subject that was audited.
	PerProject map[string]int `json:"per_project"`
	Detected   []string       `json:"detected_bugs"`
	Missed     []string       `json:"missed_bugs"`
}

// ReadSummary reads a result. Ratios are always computed anew, since the
// original's files divide all true reports by the ground truth, for a recall above 100%.
func (t *Track) ReadSummary(name, path string) (Summary, error) {
	summary := Summary{Name: name}
	data, err := plain.ReadFile(path)
	if err != nil {
		return summary, err
	}
	if err := json.Unmarshal(data, &summary); err != nil {
		return summary, fmt.Errorf("%s: %w", path, err)
	}
	for _, bug := range t.Bugs { // the original leaves a project out of per_project if it found nothing there
		if summary.PerProject != nil && !summary.ran(bug.Subject) && slices.Contains(summary.Missed, bug.ID) {
			summary.PerProject[bug.Subject] = 0
		}
	}
	if !slices.ContainsFunc(t.Projects, func(p Project) bool { return summary.ran(p.Subject) }) {
		return summary, fmt.Errorf("%s names no project of %s in per_project; give the speca_summary.json that '%[2]s score' wrote", path, t.Name)
	}
	return summary, nil
}

func (s Summary) ran(subject string) bool {
	_, ok := s.PerProject[subject]
	return ok
}

func (s Summary) found(bug Bug) bool { return slices.Contains(s.Detected, bug.ID) }

// recall is over those of bugs whose subject was audited.
func (s Summary) recall(bugs []Bug) (share metric.Fraction) {
	for _, bug := range bugs {
		if s.ran(bug.Subject) {
			share.Add(s.found(bug))
		}
	}
	return share
}

// counted returns the wanted bugs that count for recall.
func (t *Track) counted(wanted func(Bug) bool) []Bug {
	return slices.DeleteFunc(slices.Clone(t.Bugs), func(bug Bug) bool { return !bug.counts() || !wanted(bug) })
}

func (t *Track) notes(results []Summary) []string {
	notes := []string{"The figures of other tools are those that their authors published."}
	for _, result := range results {
		if slices.ContainsFunc(t.Projects, func(p Project) bool { return !result.ran(p.Subject) }) {
			notes = append(notes, fmt.Sprintf("%s covers only %s, and its recall counts no bug of the others.", result.Name, plain.Count(len(result.PerProject), "project")))
		}
		if result.Unjudged > 0 {
			notes = append(notes, fmt.Sprintf("The precision of %s counts as false %s that nobody has judged.", result.Name, plain.Count(result.Unjudged, "finding")))
		}
	}
	return notes
}

func (t *Track) addRecall(report *paper.Report, results []Summary) {
	types := []string{"NPD", "MLK", "UAF"}
	table := paper.Table{Title: "Recall of the undisputed bugs", Header: slices.Concat([]string{"Result", "All"}, types, []string{"F1"})}
	for _, result := range results {
		all := result.recall(t.counted(func(Bug) bool { return true }))
		row := []any{result.Name, all}
		for _, kind := range types {
			row = append(row, result.recall(t.counted(func(bug Bug) bool { return bug.Type == kind })))
		}
		precision := metric.Fraction{Count: result.TP, Of: result.TP + result.FP + result.Unjudged}
		table.Add(append(row, fmt.Sprintf("%.3f", metric.F1(precision, all)))...)
	}
	report.Add(table)
}
