package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"speca/internal/finding"
	"speca/internal/record"
)

// sample reads testdata/results.json, an audit with a finding of each kind. Every
// "~" in its prose is replaced by filler.
func sample(t testing.TB, filler string) *record.Results {
	t.Helper()
	data, err := os.ReadFile("testdata/results.json")
	if err != nil {
		t.Fatal(err)
	}
	quoted, _ := json.Marshal(filler)
	results := &record.Results{Root: "/checkout"}
	if err := json.Unmarshal(bytes.ReplaceAll(data, []byte("~"), quoted[1:len(quoted)-1]), results); err != nil {
		t.Fatal(err)
	}
	for section, statement := range results.Spec.Statements() {
		statement.Offset = strings.Index(section.Text, statement.Quote)
	}
	return results
}

// twoTargets is the sample beside a target in which all its properties hold.
func twoTargets(t testing.TB, filler string) *finding.Audit {
	sound := sample(t, filler)
	sound.Target.ProjectName, sound.Status, sound.Audits = "other"+filler, record.Status{}, nil
	for _, property := range sound.Properties {
		sound.Audits = append(sound.Audits, record.AuditItem{PropertyID: property.ID, Verdict: record.NoFinding})
	}
	return collect(sample(t, filler), sound)
}

// many is the sample with n more findings, each in a file of its own.
func many(t testing.TB, n int) *finding.Audit {
	results := sample(t, "")
	model := results.Audits[0].Candidates[0]
	for i := range n {
		id, candidate := fmt.Sprintf("PROP-%010d", i), model
		candidate.ID, candidate.Citations = fmt.Sprintf("FIND-%010d", i), []record.Citation{model.Citations[0]}
		candidate.Citations[0].File = fmt.Sprintf("pkg/file%d.go", i)
		results.Properties = append(results.Properties, record.Property{ID: id, Covers: "ST-limit", Severity: record.Low})
		results.Audits = append(results.Audits, record.AuditItem{PropertyID: id, Verdict: record.Finding, Candidates: []record.Candidate{candidate}})
	}
	return collect(results)
}

func collect(results ...*record.Results) *finding.Audit {
	return finding.Collect(results, finding.Triage{})
}

func render(t testing.TB, name string, audit *finding.Audit) string {
	t.Helper()
	format, err := ChooseFormat(name, "")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := format.Write(&out, audit, Options{Version: "test"}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
