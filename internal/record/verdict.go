package record

// AuditItem is the outcome of 03 for one property.
type AuditItem struct {
	PropertyID string       `json:"property_id"`
	Verdict    AuditVerdict `json:"verdict"`
	// NotApplicable marks a NoFinding for a role or feature that the target does not have.
	NotApplicable bool         `json:"not_applicable,omitempty"`
	Proof         ProofAttempt `json:"proof_attempt"`
	Citations     []Citation   `json:"citations"`
	Candidates    []Candidate  `json:"findings,omitempty"`
	// Property is set where 03 itself made the property: in a survey or by comparing constants.
	Property *Property `json:"implied_property,omitempty"`
	// Task names the task that gave this item, and Author who answered it.
	Task   string `json:"task,omitempty"`
	Author string `json:"author,omitempty"`
	Key    string `json:"key,omitempty"`
}

// AuditVerdict is whether a proof went through.
type AuditVerdict string

// The verdicts of 03.
const (
	Finding   AuditVerdict = "FINDING"
	NoFinding AuditVerdict = "NO_FINDING"
	Uncertain AuditVerdict = "UNCERTAIN"
)

// UnmarshalText accepts a verdict in any case.
func (v *AuditVerdict) UnmarshalText(text []byte) error {
	return ParseEnum(v, text, []AuditVerdict{Finding, NoFinding, Uncertain})
}

// ProofAttempt is the argument behind a verdict.
type ProofAttempt struct {
	Claim      string     `json:"claim"`
	Evidence   string     `json:"evidence"`
	Confidence Confidence `json:"confidence"`
	Gap        string     `json:"proof_gap"`
}

// Confidence is how sure the model is.
type Confidence string

// Sure is the highest confidence.
const Sure Confidence = "HIGH"

// Values lists the degrees of confidence.
func (Confidence) Values() []Confidence { return []Confidence{Sure, "MEDIUM", "LOW"} }

// UnmarshalText accepts a confidence in any case.
func (c *Confidence) UnmarshalText(text []byte) error { return ParseEnum(c, text, c.Values()) }

// Candidate is a gap in a proof, before challenge and review.
type Candidate struct {
	ID    string `json:"finding_id"`
	Title string `json:"title"`
	// Gap is the condition under which the property fails.
	Gap string `json:"proof_gap"`
	// Path is how untrusted input gets there.
	Path string `json:"attack_path"`
	// Looked says where a check claimed absent was looked for.
	Looked string `json:"looked,omitempty"`
	// Citations is never empty; the first is the faulty line, or where the missing check belongs.
	Citations []Citation `json:"citations"`
}

// Digest identifies the claim, wherever its lines have moved.
func (c Candidate) Digest() string {
	parts := []string{c.ID, c.Title, c.Gap, c.Path}
	for _, citation := range c.Citations {
		parts = append(parts, citation.File, citation.Symbol)
	}
	return Digest(parts...)
}

// Survey records that a piece of code was examined for what no property states.
// Its findings are the audit items with the same Key.
type Survey struct {
	File string `json:"file"`
	// Name is the file with its part and pass, as tasks list it.
	Name string `json:"name,omitempty"`
	Pass int    `json:"pass"`
	Key  string `json:"key"`
}

// Challenge is the second look at a candidate.
type Challenge struct {
	FindingID string     `json:"finding_id"`
	Withdrawn bool       `json:"withdrawn"`
	Reason    string     `json:"reason"`
	Citations []Citation `json:"citations,omitempty"`
	// SpecQuote is counter-evidence from the specification.
	SpecQuote string `json:"spec_quote,omitempty"`
	Key       string `json:"key"`
}

// ReviewItem is the outcome of 04 for one finding, or, with PassThrough and no
// FindingID, for a property without one.
type ReviewItem struct {
	PropertyID string  `json:"property_id"`
	FindingID  string  `json:"finding_id"`
	Verdict    Verdict `json:"verdict"`
	// Gates ends with the first that rejected the finding.
	Gates    []GateResult `json:"gate_results"`
	Severity Severity     `json:"severity"`
	// Impact says what an attacker gains, and so why the severity is what it is.
	Impact string `json:"impact,omitempty"`
	// Preexisting is set under --since for a finding that the change did not cause.
	Preexisting bool   `json:"preexisting,omitempty"`
	Key         string `json:"key,omitempty"`
}

// Verdict is the last word on a finding.
type Verdict string

// The verdicts of 04.
const (
	ConfirmedVulnerability Verdict = "CONFIRMED_VULNERABILITY"
	ConfirmedPotential     Verdict = "CONFIRMED_POTENTIAL"
	NeedsManualReview      Verdict = "NEEDS_MANUAL_REVIEW"
	Downgraded             Verdict = "DOWNGRADED" // a real deviation with no effect on security
	DisputedFP             Verdict = "DISPUTED_FP"
	PassThrough            Verdict = "PASS_THROUGH"
)

// Values lists the verdicts, most pressing first.
func (Verdict) Values() []Verdict {
	return []Verdict{ConfirmedVulnerability, ConfirmedPotential, NeedsManualReview, Downgraded, DisputedFP, PassThrough}
}

// UnmarshalText accepts a verdict in any case.
func (v *Verdict) UnmarshalText(text []byte) error { return ParseEnum(v, text, v.Values()) }

// Confirmed reports whether the finding is real and bears on security.
func (v Verdict) Confirmed() bool { return v == ConfirmedVulnerability || v == ConfirmedPotential }

// Gate is one of the three checks of 04.
type Gate string

// The gates, in order.
const (
	DeadCode      Gate = "dead_code"
	TrustBoundary Gate = "trust_boundary"
	ScopeCheck    Gate = "scope_check"
)

// GateResult is what one gate decided, and why.
type GateResult struct {
	Gate      Gate       `json:"gate"`
	Passed    bool       `json:"passed"`
	Reason    string     `json:"reason"`
	Citations []Citation `json:"citations,omitempty"`
}
