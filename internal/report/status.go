package report

import (
	"fmt"
	"io"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
	"speca/internal/record"
)

// Standing is where one target's audit stands; `speca status --json` prints it.
type Standing struct {
	Type     string `json:"type"` // always "status"
	Target   string `json:"target"`
	Complete bool   `json:"complete"`
	record.Status
	Stale int `json:"stale_answers"`
	// CodeGone is set when the verdicts could not be held against the present code.
	CodeGone bool            `json:"code_gone,omitempty"`
	Phases   []PhaseProgress `json:"phases"`
	// Findings counts by standing; Properties and Statements by outcome.
	Findings   map[string]int `json:"findings"`
	Properties finding.Tally  `json:"properties"`
	Statements finding.Tally  `json:"statements"`
}

// PhaseProgress is how many of a phase's items have a record.
type PhaseProgress struct {
	Phase     record.Phase `json:"phase"`
	Items     string       `json:"items"` // what is counted
	Done      int          `json:"done"`
	Total     int          `json:"total"`
	OpenTasks int          `json:"open_tasks"`
}

// StandingOf sums up one target.
func StandingOf(audit *finding.Audit, t *finding.Target) Standing {
	s := Standing{
		Type: "status", Target: t.Name, Complete: t.Complete(), Status: t.Status, Stale: t.Status.Stale, CodeGone: codeIsGone(t),
		Findings: map[string]int{}, Properties: t.PropertyTally(), Statements: t.StatementTally(),
	}
	candidates, reviewed := 0, 0
	for _, leader := range audit.Select(func(f finding.Finding) bool { return f.Target == t }) {
		s.Findings[leader.Standing().String()]++
		for f := range leader.Members() {
			if candidates++; f.Verdict != finding.Unreviewed {
				reviewed++
			}
		}
	}
	openTasks, openItems := map[record.Phase]int{}, map[record.Phase]int{}
	for _, open := range t.Status.Open {
		openTasks[open.Phase]++
		openItems[open.Phase] += len(open.Items)
	}
	add := func(phase record.Phase, items string, done, total int) {
		s.Phases = append(s.Phases, PhaseProgress{phase, items, done, total, openTasks[phase]})
	}
	asked := s.Properties.Total() - s.Properties.Of[finding.SetAside]
	add(record.Discover, "document", len(t.Spec.Documents), len(t.Spec.Documents)+len(t.Spec.Failures))
	add(record.Extract, "section", len(t.Behaviours), len(t.Behaviours)+openItems[record.Extract])
	add(record.Derive, "statement", len(t.Coverage)-len(bareStatements(t)), len(t.Coverage))
	add(record.Resolve, "property", placed(t), len(t.Checks))
	add(record.Audit, "property", asked-s.Properties.Of[finding.NotChecked], asked)
	add(record.Review, "candidate", reviewed, candidates)
	return s
}

// placed counts the properties that are past 02c. Those that 03 made never went through it.
func placed(t *finding.Target) int {
	ids := map[string]bool{}
	for _, resolution := range t.Resolutions {
		ids[resolution.PropertyID] = true
	}
	for _, item := range t.Audits {
		ids[item.PropertyID] = true
	}
	return len(ids)
}

// Status writes how far each phase has come, and what was not checked: briefly, or item by item.
func Status(w io.Writer, audit *finding.Audit, style Style, everyItem bool) error {
	p := &page{Style: style}
	for _, t := range audit.Targets {
		p.prose(0, "", ink.Bold, targetText(t))
		var rows [][]string
		for _, phase := range StandingOf(audit, t).Phases {
			done, open := fmt.Sprintf("%d of %s", phase.Done, plain.Count(phase.Total, phase.Items)), ""
			if phase.Total == 0 {
				done = "–"
			}
			if phase.OpenTasks > 0 {
				open = plain.Count(phase.OpenTasks, "task") + " open"
			}
			rows = append(rows, []string{"", string(phase.Phase), phase.Phase.Name(), done, p.paint(ink.Yellow, open)})
		}
		p.table(rows)
		if usage := t.Status.Usage; usage.Calls > 0 {
			p.prose(2, "last run", "", fmt.Sprintf("%s, $%.2f", plain.Count(usage.Calls, "model call"), usage.USD))
		}
		if len(counts(t))+len(omissions(t))+len(caveats(t)) > 0 {
			p.line()
		}
		p.account(t, everyItem)
	}
	p.lastWord(audit)
	return p.writeTo(w)
}
