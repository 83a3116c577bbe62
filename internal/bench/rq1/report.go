package rq1

import (
	"fmt"
	"slices"

	"speca/internal/bench/metric"
	"speca/internal/bench/paper"
	"speca/internal/plain"
)

var stages = []string{"Before review", "After review"}

// Report lays out the evaluation.
func (e *Evaluation) Report() paper.Report {
	report := paper.Report{Title: "RQ1: findings against a contest's judged issues"}
	e.addOverview(&report)
	e.addGates(&report)
	e.addLabels(&report)
	e.addTargets(&report)
	e.addIssues(&report)
	e.addAgreement(&report)
	return report
}

func (e *Evaluation) addOverview(report *paper.Report) {
	summary := e.Summary()
	before, after := summary.Before, summary.After
	report.Notes = append(report.Notes, fmt.Sprintf("%d → %d findings.", before.Findings, after.Findings))
	if unknown := keep(e.Findings, func(f Labelled) bool { return f.Label == Unknown }); len(unknown) > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf(
			"Unlabelled, and so counted against precision: %s. Pass --use-llm, or fill in human_label in findings_labels.csv and pass it as --labels.",
			plain.Count(len(unknown), "finding")))
	}
	table := paper.Table{Title: "Recall and precision", Header: append([]string{"Measure"}, stages...)}
	chart := paper.Chart{Name: "review", Title: "Recall and precision, before and after review", Series: stages}
	add := func(name string, before, after metric.Fraction) {
		paper.AddToBoth(&table, &chart, name, paper.Share(before), paper.Share(after))
	}
	table.Add("Findings", before.Findings, after.Findings)
	add("Recall", before.Recall, after.Recall)
	for _, severity := range ValidSeverities {
		if issues := keep(e.Issues, func(issue Issue) bool { return issue.Severity == severity }); len(issues) > 0 {
			table.Add("Recall, "+severity, recall(issues, e.Findings), recall(issues, e.survivors()))
		}
	}
	add(strict.name, before.Strict, after.Strict)
	add(useful.name, before.Useful, after.Useful)
	add(broad.name, before.Broad, after.Broad)
	table.Add("F1 (broad)", fmt.Sprintf("%.3f", before.F1), fmt.Sprintf("%.3f", after.F1))
	report.Add(table, chart)
}

func (e *Evaluation) addGates(report *paper.Report) {
	table := paper.Table{Title: "Gates", Header: []string{"Gate", "Rejected", "Labelled false", "Issues lost", "Broad precision with this gate alone"}}
	chart := paper.Chart{Name: "gates", Title: "Findings that each gate rejected", Series: []string{"Labelled true (broad)", "Labelled false"}}
	rejected := keep(e.Findings, func(f Labelled) bool { return !f.Survives() })
	for _, gate := range distinct(rejected, func(f Labelled) string { return f.DroppedBy }) {
		dropped := keep(rejected, func(f Labelled) bool { return f.DroppedBy == gate })
		left := e.measure(keep(e.Findings, func(f Labelled) bool { return f.DroppedBy != gate }))
		rightly := metric.Share(dropped, func(f Labelled) bool { return !broad.holds(f) })
		table.Add(gate, len(dropped), rightly, recall(e.Issues, e.Findings).Count-left.Recall.Count, left.Broad)
		chart.Add(gate, paper.Number(rightly.Of-rightly.Count), paper.Number(rightly.Count))
	}
	report.Add(table, chart)
}

func (e *Evaluation) addLabels(report *paper.Report) {
	table := paper.Table{Title: "Labels", Header: append([]string{"Label"}, stages...)}
	chart := paper.Chart{Name: "labels", Title: "Findings by label", Series: stages}
	for _, label := range labels {
		if stood := metric.Share(keep(e.Findings, func(f Labelled) bool { return f.Label == label }), Labelled.Survives); stood.Of > 0 {
			paper.AddToBoth(&table, &chart, string(label), paper.Number(stood.Of), paper.Number(stood.Count))
		}
	}
	report.Add(table, chart)
}

func (e *Evaluation) addTargets(report *paper.Report) {
	table := paper.Table{Title: "Targets", Header: []string{"Target", stages[0], stages[1], strict.name, broad.name}}
	chart := paper.Chart{Name: "targets", Title: "Findings after review, by target", Series: []string{"All", "Labelled true (broad)", "Contest issues (strict)"}}
	for _, repo := range distinct(e.Findings, func(f Labelled) string { return f.Repo }) {
		findings := keep(e.Findings, func(f Labelled) bool { return f.Repo == repo })
		after := e.measure(keep(findings, Labelled.Survives))
		table.Add(repo, len(findings), after.Findings, after.Strict, after.Broad)
		chart.Add(repo, paper.Number(after.Findings), paper.Number(after.Broad.Count), paper.Number(after.Strict.Count))
	}
	report.Add(table, chart)
}

func (e *Evaluation) addIssues(report *paper.Report) {
	table := paper.Table{Title: "Issues", Header: []string{"Issue", "Severity", "Title", "Finding", "Target", "Basis"}}
	for _, issue := range e.Issues {
		reports := slices.CompactFunc(keep(e.Findings, issue.reportedBy), func(a, b Labelled) bool {
			return a.Rank > 0 && a.Rank == b.Rank && a.Repo == b.Repo // reports merged into one finding
		})
		for _, f := range reports {
			if !f.Survives() {
				f.Basis += "; rejected by " + f.DroppedBy
			}
			table.Add(issue.ID, issue.Severity, paper.Short(issue.Title), f.ID, f.Repo, f.Basis)
		}
		if len(reports) == 0 {
			doubts := keep(e.Findings, func(f Labelled) bool { return slices.Contains(f.doubts, issue.ID) })
			table.Add(issue.ID, issue.Severity, paper.Short(issue.Title), "missed", "", plain.Count(len(doubts), "finding")+" in doubt")
		}
	}
	report.Add(table)
}

func (e *Evaluation) addAgreement(report *paper.Report) {
	if a := e.Agreement; a != nil {
		table := paper.Table{Title: "The matcher without a model, against the stored labels", Header: []string{"Measure", "Agreement"}}
		table.Add("Pairs of a tp finding and its issue that it matches", a.Found)
		table.Add("The same, matched or left for a model", a.Shortlisted)
		table.Add("Findings that it labels tp and that are tp", a.Right)
		table.Add("Findings on which both agree, tp or not", a.SameSide)
		table.Add("Same label, where it matches any issue", a.SameLabel)
		report.Add(table)
	}
}

func distinct(findings []Labelled, name func(Labelled) string) []string {
	names := make([]string, len(findings))
	for i, f := range findings {
		names[i] = name(f)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
