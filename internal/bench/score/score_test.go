package score

import (
	"slices"
	"strings"
	"testing"

	"speca/internal/bench/cases"
	"speca/internal/bench/match"
	"speca/internal/bench/runs"
	"speca/internal/record"
)

var bug = cases.Bug{
	ID: "length", Commit: "0123456789abcdef", Requirement: "A receiver MUST reject a frame\n   longer than the limit.",
	RootCause: "The declared payload length is never compared with the limit.", Impact: "A peer exhausts memory.",
	Locations: []cases.Location{{Path: "conn.go", Symbol: "read", Start: 10, End: 50}},
}

// reported is a run that finds the bug, below one more severe finding.
func reported() *record.Results {
	at := record.Location{File: "conn.go", Symbol: "Conn.read", Lines: record.LineRange{Start: 20, End: 20}}
	statement := record.Statement{ID: "S", Quote: "A receiver MUST reject a frame longer than the limit."}
	return &record.Results{
		Target: record.TargetInfo{ProjectName: "t", Repo: "/src/t", Commit: "0123456"},
		Spec:   record.Specification{Documents: []record.Document{{Sections: []record.Section{{Statements: []record.Statement{statement}}}}}},
		Records: record.Records{
			Properties:  []record.Property{{ID: "P", Covers: "S"}},
			Resolutions: []record.Resolution{{PropertyID: "P", CodeScope: record.CodeScope{Status: record.Resolved, Locations: []record.Location{at}}}},
			Audits: []record.AuditItem{
				{PropertyID: "P", Verdict: record.Finding, Candidates: []record.Candidate{{
					ID: "F", Title: "Payload length is not compared with the limit", Gap: "A peer can exhaust memory.", Citations: []record.Citation{{Location: at}},
				}}},
				{PropertyID: "Q", Verdict: record.Finding, Candidates: []record.Candidate{{
					ID: "G", Title: "Reserved opcodes are accepted", Citations: []record.Citation{{Location: record.Location{File: "conn.go", Symbol: "Conn.read", Lines: record.LineRange{Start: 45, End: 45}}}},
				}}},
			},
			Reviews: []record.ReviewItem{
				{PropertyID: "P", FindingID: "F", Verdict: record.ConfirmedVulnerability, Severity: record.Low},
				{PropertyID: "Q", FindingID: "G", Verdict: record.ConfirmedVulnerability, Severity: record.High},
			},
		},
	}
}

func TestEachMissNamesItsStep(t *testing.T) {
	// Each fault lies earlier on the way than the last, and is added to it.
	results := reported()
	for _, c := range []struct {
		step  Step
		why   string
		fault func()
	}{
		{"", "", func() {}},
		{Gate, "dead_code: no caller", func() {
			results.Reviews[0].Verdict, results.Reviews[0].Gates = record.DisputedFP, []record.GateResult{{Gate: record.DeadCode, Reason: "no caller"}}
		}},
		{Challenge, "checked above", func() {
			results.Reviews, results.Challenges = results.Reviews[1:], []record.Challenge{{FindingID: "F", Withdrawn: true, Reason: "checked above"}}
		}},
		{Proof, "P: holds", func() { results.Audits[0] = record.AuditItem{PropertyID: "P", Verdict: record.NoFinding} }},
		{Location, "neither placed in conn.go", func() { results.Resolutions[0].CodeScope.Locations[0].File = "other.go" }},
		{Property, "informative", func() {
			results.Properties, results.SetAside = nil, []record.SetAside{{StatementID: "S", Reason: record.Informative}}
		}},
		{Statement, "no statement quotes", func() { results.Spec.Documents[0].Sections[0].Statements[0].Quote = "A receiver MUST reject a mask." }},
	} {
		c.fault()
		run := runs.From([]*record.Results{results})[0]
		scored, err := Score(t.Context(), run, For(run, []cases.Bug{bug}), match.Matcher{})
		if err != nil || len(scored) != 1 {
			t.Fatal(scored, err)
		}
		got := Lines(scored)[0]
		if got.LostAt != c.step || !strings.Contains(got.Why, c.why) || got.After != (c.step == "") || got.Before != (c.step == "" || c.step == Gate) {
			t.Errorf("want %q, %q; got %+v", c.step, c.why, got)
		}
		if c.step == "" && (got.Finding != "F" || got.Rank != 2) {
			t.Errorf("want F at rank 2, got %+v", got)
		}
	}
}

func TestForFindsABugInAnotherImplementation(t *testing.T) {
	elsewhere := []cases.Location{{Path: "lib.rs"}}
	bugs := []cases.Bug{
		{ID: "own", Target: "t", Commit: "aaaaaaaa"},
		{ID: "shared", Target: "u", Commit: "bbbbbbbb", AlsoIn: []cases.Bug{{Commit: "aaaaaaaa", Locations: elsewhere}}},
		{ID: "foreign", Target: "u", Commit: "bbbbbbbb"},
	}
	held := For(runs.From([]*record.Results{{Target: record.TargetInfo{Repo: "/src/t"}}})[0], bugs)
	if len(held) != 2 || held[0].ID != "own" || !slices.Equal(held[1].Locations, elsewhere) {
		t.Errorf("got %+v", held)
	}
}

func scoreOne(t *testing.T, results *record.Results, scope record.Scope, bug cases.Bug) Result {
	t.Helper()
	run := runs.From([]*record.Results{results})[0]
	run.Scope = scope
	scored, err := Score(t.Context(), run, []cases.Bug{bug}, match.Matcher{})
	if err != nil {
		t.Fatal(err)
	}
	return scored[0]
}

func TestAnUnwrittenRuleIsLostAtSurveyOrLocation(t *testing.T) {
	unwritten := bug
	unwritten.Requirement = ""
	for name, c := range map[string]struct {
		results record.Results
		scope   record.Scope
		want    Step
	}{
		"examined":     {want: Survey},
		"unexamined":   {results: record.Results{Status: record.Status{Unexamined: []string{"conn.go"}}}, want: Location},
		"out of scope": {scope: record.Scope{InPaths: []string{"server/**"}}, want: Location},
	} {
		if got := scoreOne(t, &c.results, c.scope, unwritten); got.LostAt != c.want {
			t.Errorf("%s: lost at %s (%s), want %s", name, got.LostAt, got.Why, c.want)
		}
	}
}

func TestMergedReportsAreOneMatch(t *testing.T) {
	results := reported()
	again := results.Audits[0].Candidates[0]
	again.ID = "F2"
	results.Audits = append(results.Audits, record.AuditItem{PropertyID: "R", Verdict: record.Finding, Candidates: []record.Candidate{again}})
	results.Reviews = append(results.Reviews, record.ReviewItem{PropertyID: "R", FindingID: "F2", Verdict: record.ConfirmedVulnerability, Severity: record.Low})
	got := scoreOne(t, results, record.Scope{}, bug)
	if open := got.Open(); len(got.Run.Findings) != 3 || len(got.Matches) != 1 || len(open) != 1 || open[0].ID != "G" {
		t.Errorf("%d reports gave the matches %+v and the doubts %+v", len(got.Run.Findings), got.Matches, open)
	}
}
