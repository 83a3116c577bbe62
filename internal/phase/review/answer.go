package review

import (
	"slices"

	"speca/internal/brief"
	"speca/internal/evidence"
	"speca/internal/record"
	"speca/internal/task"
)

// Answer is the model's answer.
type Answer struct {
	Findings []Entry `json:"findings"`
}

// Entry is the review of one finding.
type Entry struct {
	FindingID string `json:"finding_id"`
	DeadCode  struct {
		Evidence []evidence.Claim `json:"evidence"`
		Reason   string           `json:"reason"`
		Result   Liveness         `json:"result"`
	} `json:"dead_code"`
	TrustBoundary struct {
		Evidence []evidence.Claim `json:"evidence"`
		Reason   string           `json:"reason"`
		Result   Decision         `json:"result"`
	} `json:"trust_boundary"`
	Scope struct {
		Rule   string   `json:"rule"`
		Reason string   `json:"reason"`
		Result Decision `json:"result"`
	} `json:"scope"`
	Impact   string          `json:"impact"`
	Effect   Effect          `json:"effect"`
	Severity record.Severity `json:"severity"`
	Origin   Origin          `json:"origin"`
}

// The words of an answer.
type (
	// Liveness is the result of gate 1.
	Liveness string
	// Decision is the result of gates 2 and 3.
	Decision string
	// Effect is what a finding means for security.
	Effect string
	// Origin says whether a change caused a finding.
	Origin string
)

const (
	pass        = "pass"
	unreachable = "unreachable"
	exploitable = "exploitable"
	plausible   = "plausible"
	harmless    = "none"
	preexisting = "preexisting"
)

// Values lists the results of gate 1.
func (Liveness) Values() []Liveness { return []Liveness{pass, unreachable, "stub", "test_only"} }

// Values lists the results of gates 2 and 3.
func (Decision) Values() []Decision { return []Decision{pass, "reject"} }

// Values lists the effects.
func (Effect) Values() []Effect { return []Effect{exploitable, plausible, harmless, "undecided"} }

// Values lists the origins.
func (Origin) Values() []Origin { return []Origin{"change", preexisting, "unknown"} }

// UnmarshalText accepts a result in any case.
func (l *Liveness) UnmarshalText(text []byte) error { return record.ParseEnum(l, text, l.Values()) }

// UnmarshalText accepts a result in any case.
func (d *Decision) UnmarshalText(text []byte) error { return record.ParseEnum(d, text, d.Values()) }

// UnmarshalText accepts an effect in any case.
func (e *Effect) UnmarshalText(text []byte) error { return record.ParseEnum(e, text, e.Values()) }

// UnmarshalText accepts an origin in any case.
func (o *Origin) UnmarshalText(text []byte) error { return record.ParseEnum(o, text, o.Values()) }

// item turns an entry into a record. A rejected finding keeps the severity it came with.
func (r *Reviewer) item(faults *task.Faults, c brief.Case, entry Entry) record.ReviewItem {
	item := record.ReviewItem{
		PropertyID: c.Property.ID, FindingID: c.ID, Verdict: record.DisputedFP, Severity: c.Property.Severity,
		Gates: r.gates(faults, c, entry), Key: r.key(c),
	}
	if !item.Gates[len(item.Gates)-1].Passed {
		return item
	}
	faults.Require(c.ID, "impact", entry.Impact)
	faults.Require(c.ID, "effect", string(entry.Effect))
	faults.Require(c.ID, "severity", string(entry.Severity))
	item.Impact, item.Severity = entry.Impact, entry.Severity
	item.Preexisting = r.changes != nil && entry.Origin == preexisting
	switch entry.Effect {
	case exploitable:
		item.Verdict = record.ConfirmedVulnerability
	case plausible:
		item.Verdict = record.ConfirmedPotential
	case harmless:
		item.Verdict, item.Severity = record.Downgraded, record.Informational
	default:
		item.Verdict = record.NeedsManualReview
	}
	return item
}

// gates checks the gates in order, up to the first rejection, which needs evidence.
func (r *Reviewer) gates(faults *task.Faults, c brief.Case, entry Entry) []record.GateResult {
	var gates []record.GateResult
	passes := func(gate record.Gate, result, reason string, claims []evidence.Claim) bool {
		faults.Require(c.ID, string(gate)+"'s result", result)
		faults.Require(c.ID, string(gate)+"'s reason", reason)
		citations := r.Cite(faults, c.ID, claims)
		if result != pass && gate != record.ScopeCheck && !evidence.Substantial(citations) {
			faults.Addf("%s: %s rejects only on evidence: cite code, not comments, or pass the finding", c.ID, gate)
		}
		gates = append(gates, record.GateResult{Gate: gate, Passed: result == pass, Reason: reason, Citations: citations})
		return result == pass
	}
	dead, trust, scope := entry.DeadCode, entry.TrustBoundary, entry.Scope
	anchor := c.Citations[0]
	if symbol, _ := r.Index.Enclosing(anchor.File, anchor.Lines.Start); symbol.Exported && dead.Result == unreachable {
		faults.Addf("%s: %s is public interface, which is never dead: pass it at dead_code and review the rest", c.ID, symbol.Qualified())
	}
	if passes(record.DeadCode, string(dead.Result), dead.Reason, dead.Evidence) &&
		passes(record.TrustBoundary, string(trust.Result), trust.Reason, trust.Evidence) &&
		!passes(record.ScopeCheck, string(scope.Result), scope.Reason, nil) {
		entries := slices.Concat(r.Scope.InProse, r.Scope.OutProse, r.Scope.KnownIssues, r.Scope.Notes)
		if !slices.ContainsFunc(entries, func(entry string) bool { return evidence.Quoted(entry, scope.Rule) }) {
			faults.Addf("%s: scope rejects only by a rule copied exactly from the scope in the data", c.ID)
		}
		gates[len(gates)-1].Reason += " The scope says: " + scope.Rule
	}
	return gates
}
