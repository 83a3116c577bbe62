package finding

import (
	"cmp"
	"slices"

	"speca/internal/record"
)

// Outcome is how a property or a statement fared.
type Outcome int

// The outcomes, worst first: a statement has the worst of its properties'.
const (
	Violated      Outcome = iota // it has a live finding
	NotChecked                   // no verdict stands
	Uncertain                    // the proof neither held nor showed a gap
	Cleared                      // its findings were all withdrawn, disputed or dismissed
	Holds                        // the proof went through
	NotApplicable                // the target lacks the role or feature
	SetAside                     // left out on purpose, for a recorded reason
)

// Outcomes lists the outcomes in the order that reports count them.
var Outcomes = []Outcome{Violated, Holds, Cleared, Uncertain, NotApplicable, SetAside, NotChecked}

func (o Outcome) String() string {
	return [...]string{"violated", "not checked", "uncertain", "finding dropped", "holds", "not applicable", "set aside"}[o]
}

// Check is the outcome of one property in one target.
type Check struct {
	Property  *record.Property
	Statement *record.Statement // nil where no statement says the property
	Outcome   Outcome
	// Harmful is set if a live finding bears on security, or may.
	Harmful bool
	// Reason is the proof's evidence, the gap, or why there was no proof.
	Reason string

	items []*record.AuditItem
	scope *record.CodeScope
}

// Candidates lists the property's findings, dropped ones too.
func (c *Check) Candidates() (candidates []record.Candidate) {
	for _, item := range c.items {
		candidates = append(candidates, item.Candidates...)
	}
	return candidates
}

// Code is what the findings or the proof cite, or else where 02c placed the property, without the text.
func (c *Check) Code() (code []record.Citation) {
	for _, item := range c.items {
		for _, candidate := range item.Candidates {
			code = append(code, candidate.Citations[:min(1, len(candidate.Citations))]...)
		}
		if len(item.Candidates) == 0 {
			code = append(code, item.Citations...)
		}
	}
	if len(code) == 0 && c.scope != nil {
		for _, location := range c.scope.Locations {
			code = append(code, record.Citation{Location: location})
		}
	}
	return code
}

// Coverage is the outcome of one statement in one target.
type Coverage struct {
	record.Passage
	Outcome Outcome
	Harmful bool // as any of Checks is
	// Reason says why a statement has no property of its own.
	Reason string
	Checks []*Check
}

// notReached is the cause where no open task gives one.
const notReached = "no run has reached it"

// listChecks makes a Check, as yet without an outcome, for every property that any record names.
func (t *Target) listChecks() {
	position := make(map[string]int, len(t.Properties))
	t.Checks = make([]Check, 0, max(len(t.Properties), len(t.Audits)))
	checkOf := func(property *record.Property) *Check {
		i, ok := position[property.ID]
		if !ok {
			i = len(t.Checks)
			position[property.ID] = i
			t.Checks = append(t.Checks, Check{Property: property, Outcome: SetAside})
		}
		return &t.Checks[i]
	}
	for i := range t.Properties {
		checkOf(&t.Properties[i])
	}
	for i := range t.Audits {
		item := &t.Audits[i]
		var check *Check
		if known, ok := position[item.PropertyID]; ok {
			check = &t.Checks[known]
		} else {
			check = checkOf(cmp.Or(item.Property, &record.Property{ID: item.PropertyID}))
		}
		check.items = append(check.items, item)
	}
	for _, resolution := range t.Resolutions {
		if _, ok := position[resolution.PropertyID]; !ok {
			checkOf(&record.Property{ID: resolution.PropertyID})
		}
	}
	passages := t.Spec.Passages()
	for i := range t.Checks {
		t.Checks[i].Statement = passages[t.Checks[i].Property.Covers].Statement
	}
}

// count takes one of the property's findings into its outcome.
func (c *Check) count(f Finding) {
	if step, reason := f.DroppedBy(); step != "" {
		c.worsen(Cleared, step+": "+reason)
	} else {
		c.worsen(Violated, f.Title)
		c.Harmful = c.Harmful || !f.Harmless()
	}
}

func (c *Check) worsen(outcome Outcome, reason string) {
	if outcome < c.Outcome {
		c.Outcome, c.Reason = outcome, reason
	}
}

// settle gives their outcomes to the properties without findings, then to the statements.
func (t *Target) settle() {
	causes := map[string]string{}
	for _, open := range t.Status.Open {
		for _, id := range open.Items {
			causes[id] = open.Cause
		}
	}
	scopes := make(map[string]*record.CodeScope, len(t.Resolutions))
	for i, resolution := range t.Resolutions {
		scopes[resolution.PropertyID] = &t.Resolutions[i].CodeScope
	}
	for i := range t.Checks {
		check := &t.Checks[i]
		check.settle(scopes[check.Property.ID], causes[check.Property.ID])
	}
	t.cover(causes)
}

func (c *Check) settle(scope *record.CodeScope, cause string) {
	c.scope = scope
	for _, item := range c.items {
		switch {
		case item.Verdict == record.NoFinding && item.NotApplicable:
			c.worsen(NotApplicable, item.Proof.Evidence)
		case item.Verdict == record.NoFinding:
			c.worsen(Holds, item.Proof.Evidence)
		case item.Verdict == record.Uncertain || len(item.Candidates) == 0:
			c.worsen(Uncertain, cmp.Or(item.Proof.Gap, item.Proof.Evidence))
		}
	}
	switch {
	case len(c.items) > 0:
	case scope != nil && !scope.Status.Audited():
		c.Reason = cmp.Or(scope.Reason, string(scope.Status))
	default:
		c.worsen(NotChecked, cmp.Or(cause, notReached))
	}
}

// cover gives every statement the worst outcome of the properties that stand for it.
func (t *Target) cover(causes map[string]string) {
	checks := map[string][]*Check{}
	for i := range t.Checks {
		if check := &t.Checks[i]; check.Statement != nil {
			checks[check.Statement.ID] = append(checks[check.Statement.ID], check)
		}
	}
	asides := make(map[string]*record.SetAside, len(t.SetAside))
	for i, aside := range t.SetAside {
		asides[aside.StatementID] = &t.SetAside[i]
	}
	for section, statement := range t.Spec.Statements() {
		c := Coverage{Passage: record.Passage{Section: section, Statement: statement}, Outcome: SetAside, Checks: checks[statement.ID]}
		aside := asides[statement.ID]
		// A property that 03 made from a statement does not excuse 01e from it.
		derived := slices.ContainsFunc(c.Checks, func(c *Check) bool { return len(c.items) == 0 || c.items[0].Property != c.Property })
		switch {
		case aside != nil:
			c.Reason = string(aside.Reason)
			c.Checks = slices.Concat(c.Checks, checks[aside.SameAs])
		case !derived:
			c.Outcome, c.Reason = NotChecked, cmp.Or(causes[statement.ID], causes[section.ID], notReached)
		}
		for _, check := range c.Checks {
			c.Outcome, c.Harmful = min(c.Outcome, check.Outcome), c.Harmful || check.Harmful
		}
		t.Coverage = append(t.Coverage, c)
	}
}

// Audited reports whether any property has a verdict.
func (t *Target) Audited() bool { return len(t.Audits) > 0 }

// Complete reports whether the target was audited with nothing left open. A change
// that touches nothing specified is complete without a single verdict.
func (t *Target) Complete() bool {
	return (t.Audited() || t.Status.Since != "") && len(t.Status.Open) == 0 && t.Status.Stale == 0 &&
		t.PropertyTally().Of[NotChecked] == 0 && t.StatementTally().Of[NotChecked] == 0
}
