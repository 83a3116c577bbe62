package audit

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"speca/internal/brief"
	"speca/internal/evidence"
	"speca/internal/record"
	"speca/internal/task"
)

//go:embed prove.md
var provePrompt string

// ProveKind is the task of proving a unit of properties.
var ProveKind = &task.Kind{Name: "prove", Phase: record.Audit, Prompt: provePrompt, Schema: task.SchemaOf[ProveAnswer](), Tools: true, TokensPerItem: 300}

// ProveAnswer is the model's answer to a ProveKind task.
type ProveAnswer struct {
	Properties []Proof     `json:"properties"`
	Others     []Discovery `json:"other_findings" jsonschema:"usually empty"`
}

// Proof is the attempt at one property.
type Proof struct {
	PropertyID string            `json:"property_id"`
	Evidence   []evidence.Claim  `json:"evidence" jsonschema:"the lines that enforce the property"`
	Argument   string            `json:"argument"`
	Findings   []Flaw            `json:"findings" jsonschema:"empty unless the verdict is gap"`
	Verdict    Outcome           `json:"verdict"`
	Confidence record.Confidence `json:"confidence"`
}

// Outcome is how a proof ended.
type Outcome string

// The outcomes of a proof.
const (
	Holds         Outcome = "holds"
	HasGap        Outcome = "gap"
	NotApplicable Outcome = "not_applicable"
	Undecided     Outcome = "uncertain"
)

// Values lists the outcomes.
func (Outcome) Values() []Outcome { return []Outcome{Holds, HasGap, NotApplicable, Undecided} }

// UnmarshalText accepts an outcome in any case.
func (o *Outcome) UnmarshalText(text []byte) error { return record.ParseEnum(o, text, o.Values()) }

// Prove plans a proof for every subject, one plan for each unit.
func (a *Auditor) Prove(subjects []Subject, ledger record.Ledger) []task.Plan {
	whole := a.showsWhole(len(subjects))
	contexts := map[*record.Section]string{nil: ""}
	keys := make(map[string]string, len(subjects))
	for _, subject := range subjects {
		section := a.section(subject)
		if _, hashed := contexts[section]; !hashed {
			contexts[section] = record.Digest(section.Text)
		}
		keys[subject.ID] = ProveKind.Key(a.spec.Property(*subject.Property), contexts[section]+a.added(subject))
	}
	key := func(subject Subject) string { return keys[subject.ID] }

	units := a.units(subjects, whole)
	plans := make([]task.Plan, len(units))
	answered := map[string]bool{}
	for i, unit := range units {
		unsplit := 0 // a unit is split to make it smaller, so its halves get excerpts
		task.Add(&plans[i], ledger, unit, key, func(open []Subject) task.Task {
			unsplit = max(unsplit, len(open))
			return a.proveTask(open, whole && len(open) == unsplit, key)
		})
		for _, item := range plans[i].Done.Audits {
			if others := ledger[othersKey(item.Task)]; others != nil && !answered[item.Task] {
				plans[i].Done.Append(*others)
			}
			answered[item.Task] = true
		}
	}
	return plans
}

// othersKey files what a task found beside its properties. That stands while any of its proofs does.
func othersKey(taskName string) string { return ProveKind.Key("other findings", taskName) }

// added lists the subject's files that the audited change has created, which no earlier proof can have seen.
func (a *Auditor) added(subject Subject) (files string) {
	for _, change := range a.Changes {
		if strings.Contains(change.Diff, "\n@@ -0,0 ") && slices.ContainsFunc(subject.Locations, func(l record.Location) bool { return l.File == change.Path }) {
			files += change.Path + "\n"
		}
	}
	return files
}

func (a *Auditor) proveTask(unit []Subject, whole bool, key func(Subject) string) task.Task {
	t := task.Task{Kind: ProveKind, Severity: brief.Worst(propertiesOf(unit))}
	for _, subject := range unit {
		t.Items = append(t.Items, subject.ID)
	}
	t.Input = func() task.Input { return a.proveInput(unit, whole) }
	t.Accept = task.Decoding(func(answer ProveAnswer, faults *task.Faults) (records record.Records) {
		for i, proof := range task.Match(faults, t.Items, answer.Properties, func(p Proof) string { return p.PropertyID }) {
			item := a.auditItem(faults, unit[i], proof)
			item.Key = key(unit[i])
			records.Audits = append(records.Audits, item)
		}
		records.Audits = append(records.Audits, a.implied(faults, "other_findings of "+t.Name(), answer.Others, othersKey(t.Name()))...)
		return records
	})
	return t
}

func propertiesOf(subjects []Subject) []record.Property {
	properties := make([]record.Property, len(subjects))
	for i, subject := range subjects {
		properties[i] = *subject.Property
	}
	return properties
}

func (a *Auditor) proveInput(unit []Subject, whole bool) task.Input {
	var list strings.Builder
	for _, subject := range unit {
		list.WriteString(a.spec.Property(*subject.Property))
		if !whole {
			list.WriteString(hints(subject.Locations))
		}
	}
	data := task.Block("specification", a.spec.Text(a.spec.SectionsOf(propertiesOf(unit)...), a.Room/4)) +
		task.Block("properties", list.String())
	if whole {
		view := a.whole()
		return task.Input{Shared: view.Text, Data: data, Reads: view.Reads}
	}
	view := a.Excerpt(slices.DeleteFunc(inTurn(unit), bulky), min(max(leastCode, codePerProperty*len(unit)), a.Room-len(data)))
	return task.Input{Data: view.Text + data, Reads: view.Reads}
}

// bulky reports a long function that only calls or is called by a property's code.
// Such functions would take most of the room, and proofs seldom rest on them.
func bulky(location record.Location) bool {
	const mostLines = 60
	return location.Role != record.Primary && location.Lines.End-location.Lines.Start >= mostLines
}

// hints names a property's locations, whether or not there was room to show them.
func hints(locations []record.Location) string {
	if len(locations) == 0 {
		return "  No matching code was found; search for where it belongs.\n"
	}
	var text strings.Builder
	for _, hint := range []struct {
		role  record.CodeRole
		title string
	}{{record.Primary, "Best matches"}, {record.Caller, "The first is called through"}, {record.State, "Other writers of its state"}} {
		var names []string
		for _, location := range locations {
			if location.Role == hint.role {
				names = append(names, fmt.Sprintf("%s (%s)", location.Symbol, location))
			}
		}
		if names != nil {
			fmt.Fprintf(&text, "  %s: %s\n", hint.title, strings.Join(names, ", "))
		}
	}
	return text.String()
}

func (a *Auditor) auditItem(faults *task.Faults, subject Subject, proof Proof) record.AuditItem {
	id := subject.ID
	faults.Require(id, "argument", proof.Argument)
	faults.Require(id, "verdict", string(proof.Verdict))
	faults.Require(id, "confidence", string(proof.Confidence))
	if (proof.Verdict == HasGap) != (len(proof.Findings) > 0) {
		faults.Addf("%s: the verdict %q goes with findings, and no other verdict does", id, HasGap)
	}
	item := record.AuditItem{
		PropertyID: id, Verdict: record.NoFinding, NotApplicable: proof.Verdict == NotApplicable,
		Proof:     record.ProofAttempt{Claim: subject.Description, Evidence: proof.Argument, Confidence: proof.Confidence},
		Citations: a.Cite(faults, id, proof.Evidence),
	}
	if proof.Verdict == Holds && !evidence.Substantial(item.Citations) {
		faults.Addf("%s: a proof that holds must cite the code that enforces the property, and a comment enforces nothing", id)
	}
	if proof.Verdict == Undecided {
		item.Verdict = record.Uncertain
	}
	ids := numbering{}
	for _, gap := range proof.Findings {
		if candidate, ok := a.candidate(faults, ids, id, gap); ok {
			item.Verdict, item.Candidates = record.Finding, append(item.Candidates, candidate)
			item.Proof.Gap = strings.TrimSpace(item.Proof.Gap + "\n" + candidate.Gap)
		}
	}
	return item
}
