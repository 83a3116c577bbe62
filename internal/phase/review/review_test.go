package review

import (
	"testing"

	"speca/internal/brief"
	"speca/internal/fixture"
	"speca/internal/record"
	"speca/internal/task"
)

const files = `-- spec.md --
A receiver MUST reject a long frame.
-- frame.go --
package frame

func unused(size int) bool { return size >= 0 }

func Public(size int) bool { return size >= 1 }
-- frame_test.go --
package frame

func helper() {}
-- mock/test_mode.go --
package mock

func Enable() {}
-- legacy/old.go --
package legacy

func old() {}
`

func plan(t *testing.T, file string, line int) task.Plan {
	spec, target := fixture.Audit(t, files)
	target.Scope.OutPaths, target.Scope.KnownIssues = []string{"legacy/"}, []string{"Long frames are accepted."}
	citation := record.Citation{Location: record.Location{File: file, Lines: record.LineRange{Start: line, End: line}}}
	c := brief.Case{Candidate: record.Candidate{ID: "FIND-1", Citations: []record.Citation{citation}}, Property: record.Property{Severity: record.High}}
	return New(target, spec, nil, 1<<20).Plan([]brief.Case{c}, nil)
}

func TestCodeDecidesWhatCodeCanProve(t *testing.T) {
	for file, want := range map[string]record.Gate{"frame_test.go": record.DeadCode, "legacy/old.go": record.ScopeCheck} {
		got := plan(t, file, 3)
		if len(got.Open) != 0 {
			t.Fatalf("%s goes to the model", file)
		}
		item := got.Done.Reviews[0]
		if last := item.Gates[len(item.Gates)-1]; item.Verdict != record.DisputedFP || last.Gate != want || last.Passed {
			t.Errorf("%s: %+v", file, item)
		}
	}
}

func TestWhatOnlyLooksLikeATestGoesToTheModel(t *testing.T) {
	if got := plan(t, "mock/test_mode.go", 3); len(got.Open) != 1 {
		t.Errorf("got %+v", got.Done)
	}
}

func TestGates(t *testing.T) {
	const (
		evidence = `"evidence":[{"file":"frame.go","line":3,"quote":"func unused"}],`
		live     = `"dead_code":{"reason":"R","result":"pass"},`
		open     = live + `"trust_boundary":{"reason":"R","result":"pass"},`
		passed   = open + `"scope":{"reason":"R","result":"pass"},"impact":"I","severity":"low",`
	)
	for _, test := range []struct {
		line     int
		entry    string
		refusal  string
		verdict  record.Verdict
		severity record.Severity
		gates    int
	}{
		{3, passed + `"effect":"exploitable"`, "", record.ConfirmedVulnerability, record.Low, 3},
		{3, passed + `"effect":"plausible"`, "", record.ConfirmedPotential, record.Low, 3},
		{3, passed + `"effect":"undecided"`, "", record.NeedsManualReview, record.Low, 3},
		{3, passed + `"effect":"none"`, "", record.Downgraded, record.Informational, 3},
		{3, `"dead_code":{` + evidence + `"reason":"R","result":"unreachable"},"severity":"low"`, "", record.DisputedFP, record.High, 1},
		{3, live + `"trust_boundary":{` + evidence + `"reason":"R","result":"reject"}`, "", record.DisputedFP, record.High, 2},
		{3, open + `"scope":{"rule":"Long frames are accepted","reason":"R","result":"reject"}`, "", record.DisputedFP, record.High, 3},
		{line: 3, entry: `"dead_code":{"reason":"R","result":"unreachable"}`, refusal: "only on evidence"},
		{line: 5, entry: `"dead_code":{` + evidence + `"reason":"R","result":"unreachable"}`, refusal: "never dead"},
		{line: 3, entry: open + `"scope":{"rule":"Frames are out of scope","reason":"R","result":"reject"}`, refusal: "copied exactly"},
		{line: 3, entry: open + `"scope":{"rule":"Known issues","reason":"R","result":"reject"}`, refusal: "copied exactly"},
		{line: 3, entry: open + `"scope":{"reason":"R","result":"reject"}`, refusal: "copied exactly"},
		{line: 3, entry: live + `"effect":"none"`, refusal: "trust_boundary's result is missing"},
	} {
		records, err := plan(t, "frame.go", test.line).Open[0].Accept([]byte(`{"findings":[{"finding_id":"FIND-1",` + test.entry + `}]}`))
		if fixture.Refused(t, err, test.refusal); err != nil {
			continue
		}
		if got := records.Reviews[0]; got.Verdict != test.verdict || got.Severity != test.severity || len(got.Gates) != test.gates {
			t.Errorf("%s gave %+v", test.entry, got)
		}
	}
}
