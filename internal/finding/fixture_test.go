package finding

import (
	"slices"
	"testing"

	"speca/internal/record"
)

// run builds the records of one target.
type run struct{ *record.Results }

func newRun(name string) run {
	spec := record.Specification{Documents: []record.Document{{Name: "spec.md", Sections: []record.Section{{ID: "SEC"}}}}}
	return run{&record.Results{Target: record.TargetInfo{ProjectName: name}, Spec: spec}}
}

func (r run) statement(id string) {
	section := &r.Spec.Documents[0].Sections[0]
	section.Statements = append(section.Statements, record.Statement{ID: id, Spec: "spec.md", Section: "1", Quote: "Quote of " + id})
}

// property adds property P-name with its statement S-name.
func (r run) property(name string, severity record.Severity) {
	r.statement("S-" + name)
	r.Properties = append(r.Properties, record.Property{ID: "P-" + name, Covers: "S-" + name, Severity: severity, Origin: record.Derived})
}

func (r run) proof(name string, verdict record.AuditVerdict) {
	r.property(name, record.Medium)
	r.Audits = append(r.Audits, record.AuditItem{PropertyID: "P-" + name, Verdict: verdict})
}

// finding adds the unreviewed finding F-name, with a property of its own. The result is valid until the next.
func (r run) finding(name string, severity record.Severity, file string, line int, gap string) *record.Candidate {
	r.property(name, severity)
	r.Audits = append(r.Audits, record.AuditItem{PropertyID: "P-" + name, Verdict: record.Finding, Candidates: []record.Candidate{{
		ID: "F-" + name, Gap: gap, Citations: []record.Citation{cite(file, line, "\tbuf := make([]byte, n)")},
	}}})
	return &r.Audits[len(r.Audits)-1].Candidates[0]
}

func cite(file string, line int, text string) record.Citation {
	return record.Citation{Location: record.Location{File: file, Symbol: "read", Lines: record.LineRange{Start: line, End: line}}, Text: text}
}

func (r run) review(name string, verdict record.Verdict, severity record.Severity) *record.ReviewItem {
	r.Reviews = append(r.Reviews, record.ReviewItem{PropertyID: "P-" + name, FindingID: "F-" + name, Verdict: verdict, Severity: severity})
	return &r.Reviews[len(r.Reviews)-1]
}

func (r run) collect(triage Triage) *Audit { return Collect([]*record.Results{r.Results}, triage) }

// mixed has a finding of every standing but Dismissed.
func mixed() run {
	r := newRun("server")
	r.finding("withdrawn", record.Critical, "a.go", 1, "one")
	r.Challenges = []record.Challenge{{FindingID: "F-withdrawn", Withdrawn: true, Reason: "the caller checks it"}}
	r.finding("dead", record.High, "b.go", 1, "two")
	r.review("dead", record.DisputedFP, "").Gates = []record.GateResult{{Gate: record.DeadCode, Passed: true}, {Gate: record.TrustBoundary, Reason: "operator only"}}
	r.finding("harmless", record.High, "c.go", 1, "three")
	r.review("harmless", record.Downgraded, record.Informational)
	r.finding("old", record.High, "d.go", 1, "four")
	r.review("old", record.ConfirmedVulnerability, record.Critical).Preexisting = true
	r.finding("low", record.Critical, "net/wire/e.go", 1, "no rate limit, at all")
	r.review("low", record.ConfirmedVulnerability, record.Low)
	r.finding("unreviewed", record.High, "net/f.go", 85, "six")
	r.finding("confirmed", record.Low, "network.go", 1, "seven")
	r.review("confirmed", record.ConfirmedPotential, record.High)
	return r
}

func wantIDs(t *testing.T, findings []Finding, names ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, f.ID[len("F-"):])
	}
	if !slices.Equal(got, names) {
		t.Errorf("findings = %v, want %v", got, names)
	}
}
