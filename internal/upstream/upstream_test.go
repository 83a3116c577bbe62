package upstream

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"speca/internal/finding"
	"speca/internal/record"
)

const samples = "../../../shared/data/upstream"

func readSamples(t *testing.T, pattern string) *record.Results {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(samples, pattern))
	if len(paths) == 0 {
		t.Skip("the original's files are not at hand")
	}
	results, err := Read(paths)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func readFiles(t *testing.T, files map[string]string) (*record.Results, error) {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for name, text := range files {
		paths = append(paths, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Read(paths)
}

func collect(results *record.Results) *finding.Audit {
	return finding.Collect([]*record.Results{results}, finding.Triage{})
}

func TestRealRuns(t *testing.T) {
	for dir, want := range map[string]string{ // properties: violated, hold, cleared, set aside, not checked; graphs
		"run-c_kzg_4844-03-04":       "5 28 0 2 0; 0",
		"run-grandine-03-04":         "4 58 8 4 0; 0",
		"run-lodestar-03-04":         "9 28 0 0 0; 0",
		"run-chainlink":              "0 48 0 0 18; 17",
		"odd/04-needs-manual-review": "1 100 0 23 0; 0",
		"odd/01b-results-envelope":   "0 0 0 0 0; 27",
		"odd/kasane-02c":             "0 0 0 0 2; 0",
		"odd/rq2a-manual":            "0 0 0 0 11; 0",
	} {
		results := readSamples(t, dir+"/*_PARTIAL_*.json")
		n := collect(results).Targets[0].PropertyTally().Of
		got := fmt.Sprintf("%d %d %d %d %d; %d", n[finding.Violated], n[finding.Holds], n[finding.Cleared], n[finding.SetAside], n[finding.NotChecked], len(results.Behaviours))
		if got != want {
			t.Errorf("%s: %s, want %s", dir, got, want)
		}
	}
}

func TestGraphsAreReadFromTheirBatch(t *testing.T) {
	graph := readSamples(t, "run-chainlink/01b_PARTIAL_*.json").Behaviours[5].Subgraph
	if want := (record.Transition{From: "[*]", To: "q_check_live", Label: "_whenNoLiveAuctions()"}); len(graph.Transitions) != 13 || graph.Transitions[0] != want || len(graph.Invariants) != 2 {
		t.Errorf("graph = %+v", graph)
	}
}

func TestDocumentedShapes(t *testing.T) {
	results := readSamples(t, "docs-shapes/*_item.json")
	f := collect(results).Findings[0]
	got := fmt.Sprintln(f.ID, f.Verdict, f.Severity, f.Place(), len(f.Review.Gates), f.Property.Classification, f.Property.Reachability.Classification, len(results.Behaviours))
	if want := "FINDING-001 CONFIRMED_VULNERABILITY HIGH src/auth.rs:42 3 STRIDE_ElevationOfPrivilege PUBLIC_API 1\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

var oneRun = map[string]string{
	"01e_PARTIAL_W0B0_1700000000.json": `{"properties": [{"id": "P", "text": "Bound it", "type": "pre-condition", "severity": "high", "covers": {"primary_element": "x"},
		"reachability": {"classification": "api-only", "attacker_controlled": true, "bug_bounty_scope": "in-scope"}}]}`,
	"03_PARTIAL_W9B0_1700000001.json": `{"audit_items": [{"property_id": "P", "classification": "safe"}, {"check_id": "Q", "classification": "skipped"}]}`,
	"03_PARTIAL_W0B0_1700000002.json": "\ufeff" + `{"audit_items": [{"property_id": "P", "classification": "vulnerability",
		"code_path": "target_workspace/src/a.rs::Conn::read::L10-20", "proof_trace": "No bound. At all."}], "metadata": {"timestamp": "today"}}`,
	"04_PARTIAL_MANUAL.json": `{"reviewed_items": [{"property_id": "P", "review_verdict": "DISPUTED_FP", "adjusted_severity": "Info",
		"reviewer_notes": "Gate 1 (Dead Code): passed. Gate 2 (Trust Boundary) triggered."}]}`,
}

func TestLaterFilesHoldAndPhasesJoin(t *testing.T) {
	results, err := readFiles(t, oneRun)
	if err != nil {
		t.Fatal(err)
	}
	audit := collect(results)
	f := audit.Findings[0]
	step, _ := f.DroppedBy()
	got := fmt.Sprintln(f.Title, f.Place(), f.Anchor().Symbol, f.Severity, step, f.Property.Type, f.Property.Reachability.Classification, audit.Targets[0].Checks[1].Outcome)
	if want := "No bound src/a.rs:10 Conn::read INFORMATIONAL trust_boundary Precondition PUBLIC_API not checked\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestACappedSeverityIsNotHarmless(t *testing.T) {
	results, err := readFiles(t, map[string]string{"04_PARTIAL_MANUAL.json": `{"reviewed_items": [
		{"property_id": "capped", "review_verdict": "DOWNGRADED", "adjusted_severity": "Medium"},
		{"property_id": "harmless", "review_verdict": "DOWNGRADED", "adjusted_severity": "Informational"},
		{"property_id": "noted", "review_verdict": "PASS_THROUGH", "original_classification": "informational", "adjusted_severity": "Low"}]}`})
	if err != nil {
		t.Fatal(err)
	}
	audit := collect(results)
	if open := audit.With(finding.Open); len(open) != 1 || open[0].Property.ID != "capped" || len(audit.With(finding.Harmless)) != 2 {
		t.Errorf("%d open and %d harmless, want the capped one and 2", len(open), len(audit.With(finding.Harmless)))
	}
}

func TestCodePaths(t *testing.T) {
	for path, want := range map[string]string{
		"a/b.go::F::L10-20": "a/b.go F 10 20", "a/b.go::F::L52": "a/b.go F 52 52", "b.go::T::m::L1-L2, c.go::G::L9": "b.go T::m 1 2",
		"b.go::L7": "b.go  7 7", "b.go:7": "b.go  7 7", "b.go::F": "b.go F 0 0", "N/A": "  0 0", "external::blst::verify": "  0 0", "": "  0 0",
	} {
		at := (&audit{CodePath: path}).location(record.CodeScope{})
		if got := fmt.Sprintf("%s %s %d %d", at.File, at.Symbol, at.Lines.Start, at.Lines.End); got != want {
			t.Errorf("%q: %q, want %q", path, got, want)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "unexpected end",
		"{\n\"audit_items\": [,]}": "line 2",
		`[1]`:                      "array is not expected",
		`{"audit_items": 3}`:       "number is not expected as audit_items",
		`{"name": "package"}`:      "not a partial file",
		`{"audit_items": [{}]}`:    "no property_id",
	} {
		if _, err := readFiles(t, map[string]string{"03_PARTIAL_x.json": text}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "03_PARTIAL_x.json") {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

// Whatever is read gives every property one outcome, and every finding a citation.
func FuzzRead(f *testing.F) {
	for _, text := range oneRun {
		f.Add([]byte(strings.TrimPrefix(text, "\ufeff")))
	}
	f.Add([]byte(`{"results": [{"sub_graphs": [{"id": "a", "program_graph": {"E": [["a", "b", "c"]]}}]}]}`))
	f.Add([]byte(`{"property_id": "P", "code_scope": {"file": "a", "line_range": [1, 2]}}`))
	path := filepath.Join(f.TempDir(), "03_PARTIAL_x.json")
	f.Fuzz(func(t *testing.T, data []byte) {
		run := newRun()
		if file, err := decode(data); err != nil || run.add(path, file) != nil {
			return
		}
		audit := collect(run.results())
		if got := audit.Targets[0].PropertyTally().Total(); got != len(run.entries) {
			t.Fatalf("%d outcomes for %d properties", got, len(run.entries))
		}
		for _, f := range audit.Findings {
			if len(f.Citations) == 0 || f.ID == "" {
				t.Fatalf("finding %+v", f.Candidate)
			}
		}
	})
}
