package report

import (
	"cmp"
	"strings"

	"speca/internal/finding"
	"speca/internal/record"
	"speca/internal/report/diagram"
)

// documentView is a document of the specification with its statements marked.
type documentView struct {
	*record.Document
	Sections []sectionView
	Stated   bool // whether any section has statements
}

type sectionView struct {
	*record.Section
	Worst   finding.Outcome
	Harmful bool
	// Lines is the section's whole text.
	Lines      []textLine
	Statements []*statementView
	Machine    bool
}

// Title is the section's number and heading.
func (s sectionView) Title() string { return sectionTitle(s.Section) }

// Audited reports whether the section has a statement that was not set aside.
func (s sectionView) Audited() bool { return s.Worst < finding.SetAside }

func sectionTitle(s *record.Section) string {
	return strings.TrimSpace(s.Number + " " + strings.ReplaceAll(s.Heading, "`", ""))
}

// statementView is a statement with its worst outcome over the targets.
type statementView struct {
	*record.Statement
	Outcome finding.Outcome
	Harmful bool
	Targets []targetCoverage
}

type targetCoverage struct {
	Target *finding.Target
	*finding.Coverage
}

// documentViews shows the specification, which the targets of an audit share.
func documentViews(audit *finding.Audit) (documents []documentView) {
	statements, machines := statementViews(audit), map[string]bool{}
	for _, behaviour := range behaviours(audit) {
		machines[behaviour.SectionID] = true
	}
	for _, spec := range specifications(audit) {
		for d := range spec.Documents {
			document := documentView{Document: &spec.Documents[d]}
			for s := range document.Document.Sections {
				section := sectionView{Section: &document.Document.Sections[s], Worst: finding.SetAside}
				section.Machine = machines[section.ID]
				for _, statement := range section.Section.Statements {
					view := statements[statement.ID]
					section.Statements, section.Worst = append(section.Statements, view), min(section.Worst, view.Outcome)
					section.Harmful, document.Stated = section.Harmful || view.Harmful, true
				}
				section.Lines = cutLines(cutRuns(section.Text, section.Statements))
				document.Sections = append(document.Sections, section)
			}
			if document.Stated { // a document that was only linked is context, and may be long
				documents = append(documents, document)
			}
		}
	}
	return documents
}

// specifications lists the distinct ones: targets that stand in for their own each have another.
func specifications(audit *finding.Audit) (distinct []*record.Specification) {
	seen := map[string]bool{}
	for _, t := range audit.Targets {
		if digest := t.Spec.Digest(); !seen[digest] {
			seen[digest], distinct = true, append(distinct, &t.Spec)
		}
	}
	return distinct
}

func statementViews(audit *finding.Audit) map[string]*statementView {
	views := map[string]*statementView{}
	for _, t := range audit.Targets {
		for i := range t.Coverage {
			coverage := &t.Coverage[i]
			view := cmp.Or(views[coverage.Statement.ID], &statementView{Statement: coverage.Statement, Outcome: finding.SetAside})
			view.Outcome, view.Targets = min(view.Outcome, coverage.Outcome), append(view.Targets, targetCoverage{t, coverage})
			view.Harmful = view.Harmful || coverage.Harmful
			views[view.ID] = view
		}
	}
	return views
}

// machineView is a section's state machine, drawn.
type machineView struct {
	record.Behaviour
	Title   string
	InSpec  bool
	Diagram diagram.Diagram
}

func machineViews(audit *finding.Audit) (machines []machineView) {
	graphs := map[string]record.Behaviour{}
	for _, behaviour := range behaviours(audit) {
		graphs[behaviour.SectionID] = behaviour
	}
	for _, spec := range specifications(audit) {
		for document, section := range spec.Sections() {
			if behaviour, ok := graphs[section.ID]; ok {
				title := document.Name + " · " + sectionTitle(section)
				machines = append(machines, machineView{behaviour, title, len(section.Statements) > 0, diagram.Layout(behaviour.Subgraph)})
			}
		}
	}
	return machines
}

// behaviours lists those that have something to draw.
func behaviours(audit *finding.Audit) (drawn []record.Behaviour) {
	for _, t := range audit.Targets {
		for _, behaviour := range t.Behaviours {
			if len(behaviour.Subgraph.Transitions) > 0 {
				drawn = append(drawn, behaviour)
			}
		}
	}
	return drawn
}
