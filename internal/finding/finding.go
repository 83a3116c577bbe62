// Package finding joins the records of an audit into what a person reads:
// ranked findings, and an outcome for every property and statement.
package finding

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"speca/internal/record"
)

// The verdicts of findings that never reached the end of 04.
const (
	Unreviewed record.Verdict = "UNREVIEWED"
	Withdrawn  record.Verdict = "WITHDRAWN"
)

// Verdicts lists what a finding's verdict can be, most pressing first.
var Verdicts = []record.Verdict{
	record.ConfirmedVulnerability, record.ConfirmedPotential, record.NeedsManualReview, Unreviewed,
	record.Downgraded, record.DisputedFP, Withdrawn,
}

// Finding is a gap in a proof with all that was decided about it.
type Finding struct {
	*record.Candidate
	Target *Target
	// Property is never nil; of one that is not on record, only the ID is known.
	Property *record.Property
	// Statement is nil where no statement says the property.
	Statement *record.Statement
	Item      *record.AuditItem
	// Challenge and Review are nil until they have been made.
	Challenge *record.Challenge
	Review    *record.ReviewItem

	// Verdict is one of Verdicts.
	Verdict record.Verdict
	// Severity is the review's, or else the property's. Imported findings may have none.
	Severity record.Severity
	// Decision is the triage that applies, and Lapsed one that did until the cited code changed.
	Decision, Lapsed *Decision
	// Also holds the other reports of the same fault.
	Also []Finding
}

// Standing is the part of a report that a finding belongs in.
type Standing int

// The standings, in the order of a report.
const (
	Open        Standing = iota // bears on security, or may
	Harmless                    // a real deviation with no effect on security
	Preexisting                 // older than the audited change
	Dismissed                   // by a person
	Dropped                     // by the challenge or a gate
)

// Live reports whether findings of this standing are still held to be real.
func (s Standing) Live() bool { return s < Dismissed }

func (s Standing) String() string {
	return [...]string{"open", "harmless", "preexisting", "dismissed", "dropped"}[s]
}

// Standing says where the finding stands after challenge, review and triage.
func (f Finding) Standing() Standing {
	switch {
	case f.Verdict == Withdrawn || f.Verdict == record.DisputedFP:
		return Dropped
	case f.Decision != nil && f.Decision.Action == Dismiss:
		return Dismissed
	case f.Review != nil && f.Review.Preexisting:
		return Preexisting
	case f.Harmless():
		return Harmless
	}
	return Open
}

// Harmless reports whether review found no effect on security. The original SPECA
// also says DOWNGRADED of a vulnerability whose severity it has only capped.
func (f Finding) Harmless() bool {
	return f.Verdict == record.Downgraded && f.Severity == record.Informational
}

// DroppedBy names the one step that dropped the finding, and its reason:
// "challenge", a gate, or "triage". The step is empty for a live finding.
func (f Finding) DroppedBy() (step, reason string) {
	switch {
	case f.Verdict == Withdrawn:
		return "challenge", f.Challenge.Reason
	case f.Verdict == record.DisputedFP:
		for _, gate := range f.Review.Gates {
			if !gate.Passed {
				return string(gate.Gate), gate.Reason
			}
		}
		return "review", f.Review.Impact // imported reviews do not always name their gate
	case f.Standing() == Dismissed:
		return "triage", f.Decision.Reason
	}
	return "", ""
}

// TriageText says what a person decided, or that a decision no longer applies.
func (f Finding) TriageText() string {
	switch {
	case f.Decision != nil:
		return strings.TrimSuffix(f.Decision.Action.Past()+": "+f.Decision.Reason, ": ")
	case f.Lapsed != nil:
		return strings.TrimSuffix("was "+f.Lapsed.Action.Past()+", but the cited code has changed since: "+f.Lapsed.Reason, ": ")
	}
	return ""
}

// Anchor is the faulty line, or where the missing check belongs. An imported
// finding's may lack its text, its lines or even its file.
func (f Finding) Anchor() record.Citation {
	if len(f.Citations) == 0 {
		return record.Citation{}
	}
	return f.Citations[0]
}

// Place gives as much of the anchor's file:line as is known.
func (f Finding) Place() string { return Place(f.Anchor().Location) }

// Place gives as much of a location's file:line as is known.
func Place(at record.Location) string {
	if at.File == "" || at.Lines.Start == 0 {
		return cmp.Or(at.File, "(no location)")
	}
	return at.String()
}

// Source names where the requirement is written: "rfc6455.txt §5.1".
func (f Finding) Source() string {
	if f.Statement == nil {
		return ""
	}
	return Source(f.Statement)
}

// Source names where a statement is written.
func Source(s *record.Statement) string {
	if s.Section == "" {
		return s.Spec
	}
	return fmt.Sprintf("%s §%s", s.Spec, strings.ReplaceAll(s.Section, "`", ""))
}

// Members yields the finding, then the other reports of the same fault.
func (f Finding) Members() iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		if yield(f) {
			slices.Values(f.Also)(yield)
		}
	}
}

// Rewordings lists the other reports that are titled unlike the finding and each other.
func (f Finding) Rewordings() (others []Finding) {
	seen := map[string]bool{f.Title: true}
	for _, member := range f.Also {
		if !seen[member.Title] {
			seen[member.Title], others = true, append(others, member)
		}
	}
	return others
}

// PropertyIDs lists the properties that the fault breaks, the finding's own first.
func (f Finding) PropertyIDs() []string {
	var ids []string
	for member := range f.Members() {
		if !slices.Contains(ids, member.Property.ID) {
			ids = append(ids, member.Property.ID)
		}
	}
	return ids
}

// Expert reports whether any of the finding's properties was supplied by the user.
func (f Finding) Expert() bool {
	for member := range f.Members() {
		if member.Property.Origin == record.Expert {
			return true
		}
	}
	return false
}
