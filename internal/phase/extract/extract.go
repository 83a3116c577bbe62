// Package extract is phase 01b: the states, transitions and invariants of each section.
package extract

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
var Kind = &task.Kind{Name: "extract", Phase: record.Extract, Prompt: prompt, Schema: task.SchemaOf[Answer](), TokensPerItem: 200}

// batchBytes is how much text one task covers.
const batchBytes = 32 << 10

// Answer is the model's answer.
type Answer struct {
	Sections []Entry `json:"sections"`
}

// Entry is the subgraph of one section.
type Entry struct {
	SectionID   string              `json:"section_id"`
	States      []string            `json:"states"`
	Transitions []record.Transition `json:"transitions"`
	Invariants  []string            `json:"invariants"`
}

// Plan covers every section that has statements.
func Plan(spec *brief.Spec, ledger record.Ledger, room int) task.Plan {
	var plan task.Plan
	must, other := spec.Binding()
	for _, group := range [][]*record.Section{must, other} {
		for _, batch := range task.Pack(group, min(batchBytes, room), weight) {
			task.Add(&plan, ledger, batch, key, func(open []*record.Section) task.Task { return newTask(spec, open) })
		}
	}
	return plan
}

// weight counts a short section as more than its text, since each needs an entry in the answer.
func weight(section *record.Section) int { return max(len(section.Text), 500) }

func key(section *record.Section) string { return Kind.Key(section.ID, section.Text) }

func newTask(spec *brief.Spec, sections []*record.Section) task.Task {
	t := task.Task{Kind: Kind, Severity: record.Low}
	if brief.HasMust(sections[0]) {
		t.Severity = record.High
	}
	for _, section := range sections {
		t.Items = append(t.Items, section.ID)
	}
	t.Input = func() task.Input {
		var text strings.Builder
		for _, section := range sections {
			fmt.Fprintf(&text, "%s [%s]\n%s\n\n", spec.Heading(section), section.ID, section.Text)
		}
		return task.Input{Data: task.Block("specification", text.String())}
	}
	t.Accept = task.Decoding(func(answer Answer, faults *task.Faults) (records record.Records) {
		for i, entry := range task.Match(faults, t.Items, answer.Sections, func(e Entry) string { return e.SectionID }) {
			records.Behaviours = append(records.Behaviours, behaviour(sections[i], entry))
		}
		return records
	})
	return t
}

func behaviour(section *record.Section, entry Entry) record.Behaviour {
	graph := record.Subgraph{States: []string{}, Transitions: append([]record.Transition{}, entry.Transitions...), Invariants: []string{}}
	states := entry.States
	for _, transition := range entry.Transitions {
		states = append(states, transition.From, transition.To)
	}
	for _, state := range states {
		if state != terminal && !slices.Contains(graph.States, state) {
			graph.States = append(graph.States, state)
		}
	}
	for i, invariant := range entry.Invariants {
		graph.Invariants = append(graph.Invariants, fmt.Sprintf("INV-%03d: %s", i+1, invariant))
	}
	result := record.Behaviour{SectionID: section.ID, SpecText: section.Text, Subgraph: graph, Key: key(section)}
	if !graph.Empty() {
		result.MermaidFile = GraphFile(section.ID)
	}
	return result
}
