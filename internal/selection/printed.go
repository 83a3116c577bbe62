package selection

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
)

// readPrinted reads findings as `speca browse --json` prints them, with one
// Results for each target. Other JSON objects give none.
func readPrinted(path string) ([]*record.Results, error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var all []*record.Results
	byTarget := map[string]*record.Results{}
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)); ; {
		var printed finding.JSON
		raw, err := decoder.ReadValue()
		if bytes.Contains(raw, []byte(`"standing"`)) { // no other file has one, and their fields need not fit ours
			err = json.Unmarshal(raw, &printed)
		}
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s is neither a partial file nor what `speca browse --json` prints: %w", path, err)
		}
		if printed.FindingID == "" {
			continue
		}
		if byTarget[printed.Target] == nil {
			byTarget[printed.Target] = &record.Results{Target: record.TargetInfo{ProjectName: printed.Target}, Held: map[string][]string{}}
			all = append(all, byTarget[printed.Target])
		}
		restore(byTarget[printed.Target], path, printed)
	}
}

// restore adds the records that a printed finding was made from.
func restore(results *record.Results, path string, f finding.JSON) {
	results.Held[path] = append(results.Held[path], f.PropertyID)
	property := record.Property{ID: f.PropertyID, Description: f.Property, Origin: f.Origin, Severity: f.Severity}
	if f.Requirement != "" {
		property.Covers = f.FindingID
		statement := record.Statement{ID: property.Covers, Spec: f.Source, Quote: f.Requirement}
		results.Spec.Documents = append(results.Spec.Documents, record.Document{Sections: []record.Section{{Statements: []record.Statement{statement}}}})
	}
	results.Properties = append(results.Properties, property)
	results.Audits = append(results.Audits, record.AuditItem{PropertyID: f.PropertyID, Verdict: record.Finding, Candidates: []record.Candidate{
		{ID: f.FindingID, Title: f.Title, Gap: f.Gap, Path: f.Path, Looked: f.Looked, Citations: f.Citations},
	}})
	switch f.Verdict {
	case finding.Withdrawn:
		results.Challenges = append(results.Challenges, record.Challenge{FindingID: f.FindingID, Withdrawn: true, Reason: f.DropReason})
	case finding.Unreviewed:
	default:
		results.Reviews = append(results.Reviews, record.ReviewItem{
			PropertyID: f.PropertyID, FindingID: f.FindingID, Verdict: f.Verdict, Severity: f.Severity, Gates: f.Gates, Impact: f.Impact,
		})
	}
	for _, other := range f.Also {
		restore(results, path, other)
	}
}
