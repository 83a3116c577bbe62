package finding

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"speca/internal/record"
)

func dismissed(t *testing.T, r run, id string) Triage {
	t.Helper()
	path, audit := filepath.Join(t.TempDir(), "new", TriageFile), r.collect(Triage{})
	f, err := audit.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	if err := UpdateTriage(path, func(triage *Triage) error { return triage.Decide(audit, f, Dismiss, "the proxy bounds it") }); err != nil {
		t.Fatal(err)
	}
	triage, err := ReadTriage(path)
	if err != nil {
		t.Fatal(err)
	}
	return triage
}

func TestADecisionFollowsItsFinding(t *testing.T) {
	const before, after = "n := header.length\nbuf := make([]byte, n)\n", "n := header.length\nbuf := make([]byte, n+1)\n"
	first := newRun("server")
	first.finding("a", record.High, "a.go", 2, unbounded)
	triage := dismissed(t, first, "F-a")

	for _, c := range []struct {
		name, id, gap, cited, file string
		want                       Action
	}{
		{"moved and indented", "a", unbounded, "        buf := make([]byte, n)", "", Dismiss},
		{"reworded", "a", unboundedAgain, "buf := make([]byte, n)", "", Dismiss},
		{"reached from another property", "b", unbounded, "buf := make([]byte, n)", "", Dismiss},
		{"cited one line up", "a", unbounded, "n := header.length", before, Dismiss},
		{"code changed", "a", unbounded, "buf := make([]byte, n+1)", after, "lapsed"},
		{"code changed, cited one line up", "a", unbounded, "n := header.length", after, "lapsed"},
		{"code made longer", "a", unbounded, "buf := make([]byte, n) [:1]", "buf := make([]byte, n) [:1]", "lapsed"},
		{"another fault under the same id and line", "a", unmasked, "buf := make([]byte, n)", before, "none"},
	} {
		again := newRun("renamed checkout")
		again.Root = t.TempDir()
		if err := os.WriteFile(filepath.Join(again.Root, "a.go"), []byte(c.file), 0o644); err != nil {
			t.Fatal(err)
		}
		again.finding(c.id, record.High, "a.go", 90, c.gap).Citations[0].Text = c.cited
		audit := again.collect(triage)
		if got := triageState(audit.Findings[0]); got != c.want || (len(audit.Failing(record.Low)) == 0) != (c.want == Dismiss) {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestADismissalCoversTheClusterAndNoNewcomer(t *testing.T) {
	r := newRun("server")
	r.finding("a", record.High, "a.go", 2, unbounded)
	r.finding("b", record.Low, "a.go", 2, unboundedAgain)
	triage := dismissed(t, r, "P-b")
	wantIDs(t, r.collect(triage).Failing(record.Low))

	r.finding("new", record.Low, "a.go", 2, strings.Replace(unbounded, "payload", "trailer", 1))
	audit := r.collect(triage)
	wantIDs(t, audit.Failing(record.Low), "new")

	if err := triage.Decide(audit, audit.With(Dismissed)[0], Reopen, ""); err != nil {
		t.Fatal(err)
	}
	if len(triage.Decisions) != 0 {
		t.Errorf("reopening left %v", triage.Decisions)
	}
}

func TestDecidingAgainReplaces(t *testing.T) {
	r := mixed()
	triage := dismissed(t, r, "F-confirmed")
	audit := r.collect(triage)
	f := audit.With(Dismissed)[0]
	if err := triage.Decide(audit, f, Dismiss, " "); err == nil {
		t.Error("a dismissal without a reason was taken")
	}
	if err := triage.Decide(audit, f, Accept, ""); err != nil || len(triage.Decisions) != 1 {
		t.Fatalf("%v, %v", err, triage.Decisions)
	}
	wantIDs(t, r.collect(triage).Failing(record.High), "confirmed", "unreviewed")
}

func TestSimultaneousDecisionsAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), TriageFile)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			err := UpdateTriage(path, func(triage *Triage) error {
				triage.Decisions = append(triage.Decisions, Decision{FindingID: fmt.Sprint(i), Action: Accept})
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if triage, err := ReadTriage(path); err != nil || len(triage.Decisions) != 8 {
		t.Errorf("%d decisions, %v", len(triage.Decisions), err)
	}
}

func TestTriageFilesAsPeopleSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff{\r\n\"Decisions\": [{\"finding_id\": \"F-a\", \"decision\": \"DISMISS\"},]}\r\n": "",
		"{\n\"decisions\": [\n<<<<<<< HEAD\n]}":                                                  "line 3",
		`{"decisions": [{"finding_id": "F-a", "decision": "ignore"}]}`:                           `"ignore" is not one of`,
		`{"decisions": [{"finding_id": "F-a"}]}`:                                                 "decision 1 needs",
		`{"decisions": [], "owner": "x"}`:                                                        `"owner"`,
		`{"format_version": 99}`:                                                                 "newer speca",
	} {
		path := filepath.Join(t.TempDir(), TriageFile)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		triage, err := ReadTriage(path)
		if want == "" && (err != nil || triage.Decisions[0].Action != Dismiss) || want != "" && (err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path)) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestCommentsAreReadButNeverLost(t *testing.T) {
	path := filepath.Join(t.TempDir(), TriageFile)
	if err := os.WriteFile(path, []byte("{} // agreed in review"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadTriage(path); err != nil {
		t.Error(err)
	}
	if err := UpdateTriage(path, func(*Triage) error { return nil }); err == nil || !strings.Contains(err.Error(), "has comments") {
		t.Errorf("writing: %v", err)
	}
}
