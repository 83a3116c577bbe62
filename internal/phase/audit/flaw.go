package audit

import (
	"cmp"
	"strconv"

	"speca/internal/evidence"
	"speca/internal/record"
	"speca/internal/task"
)

// Flaw is a finding as the model writes it.
type Flaw struct {
	Evidence []evidence.Claim `json:"evidence"`
	Title    string           `json:"title"`
	Gap      string           `json:"gap"`
	Path     string           `json:"path"`
	Looked   string           `json:"looked"`
}

// Discovery is a flaw together with the property that it implies.
type Discovery struct {
	Flaw
	Property   string            `json:"property"`
	Threat     record.Threat     `json:"threat"`
	CWE        []string          `json:"cwe"`
	Severity   record.Severity   `json:"severity"`
	Confidence record.Confidence `json:"confidence"`
}

// implied makes a property and its verdict of each discovery in subject.
func (a *Auditor) implied(faults *task.Faults, subject string, discoveries []Discovery, key string) (items []record.AuditItem) {
	ids := numbering{}
	for _, discovery := range discoveries {
		faults.Require(subject, "a finding's property", discovery.Property)
		candidate, ok := a.candidate(faults, ids, subject, discovery.Flaw)
		if !ok {
			continue
		}
		property := record.Property{
			ID: record.ID("PROP", candidate.ID), Description: discovery.Property, Origin: record.Implied,
			Classification: discovery.Threat, CWE: discovery.CWE, Severity: discovery.Severity,
		}.Completed()
		proof := record.ProofAttempt{Claim: property.Description, Evidence: candidate.Path, Confidence: cmp.Or(discovery.Confidence, "LOW"), Gap: candidate.Gap}
		items = append(items, record.AuditItem{
			PropertyID: property.ID, Property: &property, Verdict: record.Finding, Proof: proof,
			Citations: []record.Citation{}, Candidates: []record.Candidate{candidate}, Key: key,
		})
	}
	return items
}

// numbering makes finding ids, telling apart those with the same subject, file and symbol.
type numbering map[string]int

// candidate checks a gap found in subject: a property or a surveyed piece of code.
func (a *Auditor) candidate(faults *task.Faults, ids numbering, subject string, gap Flaw) (record.Candidate, bool) {
	faults.Require(subject, "a finding's title", gap.Title)
	faults.Require(subject, "a finding's gap", gap.Gap)
	faults.Require(subject, "a finding's path", gap.Path)
	if len(gap.Evidence) == 0 {
		faults.Addf("%s: a finding needs evidence: the faulty line, or the line where the missing check belongs", subject)
	}
	citations := a.Cite(faults, subject, gap.Evidence)
	if len(citations) == 0 {
		return record.Candidate{}, false
	}
	place := record.Digest(subject, citations[0].File, citations[0].Symbol)
	ids[place]++
	return record.Candidate{
		ID:    record.ID("FIND", place, strconv.Itoa(ids[place])),
		Title: gap.Title, Gap: gap.Gap, Path: gap.Path, Looked: gap.Looked, Citations: citations,
	}, true
}
