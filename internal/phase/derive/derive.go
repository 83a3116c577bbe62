// Package derive is phase 01e: typed properties from statements and subgraphs.
package derive

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"speca/internal/brief"
	"speca/internal/record"
	"speca/internal/task"
)

//go:embed prompt.md
var prompt string

// Kind is the task of this phase.
var Kind = &task.Kind{Name: "derive", Phase: record.Derive, Prompt: prompt, Schema: task.SchemaOf[Answer](), TokensPerItem: 90}

// batchBytes is how much text one task covers.
const batchBytes = 16 << 10

type planner struct {
	spec    *brief.Spec
	threats string
	graphs  map[string]record.Subgraph
	room    int
}

// Plan covers every statement. A batch waits until 01b has answered for its sections.
func Plan(spec *brief.Spec, scope record.Scope, behaviours []record.Behaviour, ledger record.Ledger, room int) task.Plan {
	p := planner{spec, brief.Threats(scope), map[string]record.Subgraph{}, room}
	for _, behaviour := range behaviours {
		p.graphs[behaviour.SectionID] = behaviour.Subgraph
	}
	var plan task.Plan
	must, other := spec.Binding()
	for _, group := range [][]*record.Section{must, other} {
		for _, sections := range task.Pack(group, min(batchBytes, room), weight) {
			var batch task.Plan
			task.Add(&batch, ledger, p.subjects(sections), func(s subject) string { return s.key }, p.newTask)
			if slices.ContainsFunc(sections, p.waiting) {
				batch.Open = nil
			}
			plan.Merge(batch)
		}
	}
	return plan
}

// weight lets the number of statements limit a batch too, since it sets the answer's length.
func weight(section *record.Section) int { return max(len(section.Text), 150*len(section.Statements)) }

func (p planner) waiting(section *record.Section) bool {
	_, extracted := p.graphs[section.ID]
	return !extracted
}

// subject is a statement to account for.
type subject struct {
	record.Passage
	key string
}

func (p planner) subjects(sections []*record.Section) []subject {
	var subjects []subject
	for _, section := range sections {
		context := record.Digest(section.Text, p.threats)
		for _, statement := range section.Statements {
			subjects = append(subjects, subject{p.spec.Passages[statement.ID], Kind.Key(statement.ID, context)})
		}
	}
	return subjects
}

func (p planner) newTask(subjects []subject) task.Task {
	t := task.Task{Kind: Kind, Severity: record.Low}
	if brief.HasMust(subjects[0].Section) {
		t.Severity = record.High
	}
	for _, s := range subjects {
		t.Items = append(t.Items, s.Statement.ID)
	}
	t.Input = func() task.Input { return task.Input{Shared: p.threats, Data: p.render(subjects)} }
	t.Accept = task.Decoding(func(answer Answer, faults *task.Faults) record.Records { return accept(subjects, answer, faults) })
	return t
}

// render shows the sections of subjects, with a marker where each subject begins.
func (p planner) render(subjects []subject) string {
	var text, graphs strings.Builder
	for len(subjects) > 0 {
		section, n := subjects[0].Section, 0
		for n < len(subjects) && subjects[n].Section == section {
			n++
		}
		fmt.Fprintf(&text, "%s\n%s\n\n", p.spec.Heading(section), marked(section.Text, subjects[:n]))
		if graph := p.graphs[section.ID]; !graph.Empty() {
			fmt.Fprintln(&graphs, p.spec.Heading(section))
			for _, edge := range graph.Transitions {
				fmt.Fprintf(&graphs, "%s -> %s: %s\n", edge.From, edge.To, edge.Label)
			}
			fmt.Fprintln(&graphs, strings.Join(graph.Invariants, "\n"))
		}
		subjects = subjects[n:]
	}
	definitions := p.spec.Definitions(text.String(), p.room-text.Len())
	return task.Block("specification", text.String()) + task.Block("sketches", graphs.String()) + task.Block("definitions", definitions)
}

func marked(text string, subjects []subject) string {
	var out strings.Builder
	at := 0
	for _, s := range slices.SortedStableFunc(slices.Values(subjects), func(a, b subject) int { return a.Statement.Offset - b.Statement.Offset }) {
		fmt.Fprintf(&out, "%s[%s] ", text[at:s.Statement.Offset], s.Statement.ID)
		at = s.Statement.Offset
	}
	return out.String() + text[at:]
}
