package report

import (
	"fmt"
	"strings"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
)

// This file holds the sentences that the formats share.

// subject names what was audited against what.
func subject(audit *finding.Audit) string {
	var targets, documents []string
	for _, t := range audit.Targets {
		targets = append(targets, targetText(t))
	}
	if len(audit.Targets) > 0 {
		for _, document := range audit.Targets[0].Spec.Documents {
			documents = append(documents, document.Name)
		}
	}
	if len(documents) == 0 {
		return strings.Join(targets, ", ")
	}
	return strings.Join(targets, ", ") + " against " + some(documents, 3)
}

func targetText(t *finding.Target) string {
	if commit := t.Status.Commit; commit != "" {
		return t.Name + " at " + commit[:min(len(commit), 10)]
	}
	return t.Name
}

// caveats lists what a reader must know to weigh the target's results.
func caveats(t *finding.Target) (notes []string) {
	if codeIsGone(t) {
		notes = append(notes, codeGoneText)
	}
	if t.Status.Replayed {
		notes = append(notes, "The answers were replayed from a recording; no model was asked.")
	}
	if t.Status.Since != "" {
		notes = append(notes, "Only what changed since "+t.Status.Since+" was audited.")
	}
	if len(t.Spec.Limits) > 0 {
		notes = append(notes, "Only these sections of the specification were audited: "+strings.Join(t.Spec.Limits, ", ")+".")
	}
	if t.Spec.FromTarget {
		notes = append(notes, "No specification was given: the target's own documentation stands in for one.")
	}
	expert := 0
	for _, check := range t.Checks {
		if check.Property.Origin == record.Expert {
			expert++
		}
	}
	if expert > 0 {
		notes = append(notes, plain.Count(expert, "expert property")+" came from the user, not from the specification.")
	}
	return notes
}

func propertyText(p *record.Property) string {
	text := p.ID
	if p.Origin == record.Expert {
		text += " [expert]"
	}
	return strings.TrimSuffix(text+": "+p.Description, ": ")
}

// originText says where a property came from, unless from a statement as usual.
func originText(p *record.Property) string {
	switch p.Origin {
	case record.Expert:
		return "expert property"
	case record.Implied:
		return "implied: found by a survey of the code"
	case record.Compared:
		return "a constant compared with the specification's"
	case record.Sibling:
		return "from a finding in another target"
	}
	return ""
}

// gatesText gives a review in one line: "dead_code=PASS · trust_boundary=FAIL".
func gatesText(f finding.Finding) string {
	if f.Review == nil {
		return ""
	}
	var parts []string
	for _, gate := range f.Review.Gates {
		parts = append(parts, gateName(gate.Gate)+"="+passOrFail(gate))
	}
	return strings.Join(parts, " · ")
}

func gateName(gate record.Gate) string { return strings.TrimSuffix(string(gate), "_check") }

func passOrFail(gate record.GateResult) string {
	if gate.Passed {
		return "PASS"
	}
	return "FAIL"
}

// step is the challenge or a gate, with what it decided.
type step struct {
	Name, Result, Reason string
	Passed               bool
}

func reviewSteps(f finding.Finding) (steps []step) {
	if c := f.Challenge; c != nil && c.Withdrawn {
		steps = append(steps, step{"challenge", "withdrawn", strings.TrimSuffix(c.Reason+" “"+c.SpecQuote+"”", " “”"), false})
	} else if c != nil {
		steps = append(steps, step{"challenge", "upheld", c.Reason, true})
	}
	if f.Review != nil {
		for _, gate := range f.Review.Gates {
			steps = append(steps, step{gateName(gate.Gate), passOrFail(gate), gate.Reason, gate.Passed})
		}
	}
	return steps
}

// impact is the review's account, unless that is already given as the reason for dropping.
func impact(f finding.Finding) string {
	if _, reason := f.DroppedBy(); f.Review == nil || f.Review.Impact == reason {
		return ""
	}
	return f.Review.Impact
}

// furtherReports counts the finding's other reports besides those shown, and names their properties.
func furtherReports(f finding.Finding, shown []finding.Finding) string {
	if len(shown) == len(f.Also) {
		return ""
	}
	var ids []string
	for _, member := range f.Also {
		if len(shown) > 0 && shown[0].Candidate == member.Candidate { // both are in one order
			shown = shown[1:]
		} else {
			ids = append(ids, member.Property.ID)
		}
	}
	return plain.Count(len(ids), "further report") + ", of " + some(ids, 3)
}

// some lists the first few items and counts the rest.
func some(items []string, limit int) string {
	if len(items) <= limit+1 {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// clip shortens text to limit characters.
func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return text
}
