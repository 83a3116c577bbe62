package finding

import (
	"fmt"
	"strings"
	"testing"

	"speca/internal/record"
)

func TestRanking(t *testing.T) {
	audit := mixed().collect(Triage{})
	wantIDs(t, audit.Findings, "confirmed", "unreviewed", "low", "harmless", "old", "withdrawn", "dead")
	wantIDs(t, audit.With(Harmless), "harmless")
	wantIDs(t, audit.With(Dismissed))
	var steps []string
	for _, f := range audit.With(Dropped) {
		step, reason := f.DroppedBy()
		steps = append(steps, step+": "+reason)
	}
	if got, want := strings.Join(steps, "; "), "challenge: the caller checks it; trust_boundary: operator only"; got != want {
		t.Errorf("dropped by %q, want %q", got, want)
	}
}

func TestFailing(t *testing.T) {
	audit := mixed().collect(Triage{})
	wantIDs(t, audit.Failing(record.Critical))
	wantIDs(t, audit.Failing(record.High), "confirmed", "unreviewed")
	wantIDs(t, audit.Failing(record.Informational), "confirmed", "unreviewed", "low", "harmless")

	unrated := newRun("imported")
	unrated.finding("unrated", "", "a.go", 1, "gap")
	wantIDs(t, unrated.collect(Triage{}).Failing(record.Critical), "unrated")
}

func TestOutcomes(t *testing.T) {
	r := mixed()
	r.proof("holds", record.NoFinding)
	r.proof("unsure", record.Uncertain)
	r.proof("empty", record.Finding) // a finding without a candidate proves nothing
	r.proof("foreign", record.NoFinding)
	r.Audits[len(r.Audits)-1].NotApplicable = true
	r.property("unfunded", record.High)
	r.property("minor", record.Informational)
	r.Resolutions = []record.Resolution{{PropertyID: "P-minor", CodeScope: record.CodeScope{Status: record.OutOfScope, Reason: "below low"}}}
	for _, id := range []string{"S-bare", "S-forgotten", "S-note", "S-again"} {
		r.statement(id)
	}
	r.SetAside = []record.SetAside{{StatementID: "S-note", Reason: record.Informative}, {StatementID: "S-again", Reason: record.Restated, SameAs: "S-low"}}
	r.Status.Open = []record.OpenTask{{Items: []string{"P-unfunded"}, Cause: "budget"}, {Items: []string{"S-bare"}, Cause: "refused"}}

	want := map[string]Outcome{
		"withdrawn": Cleared, "dead": Cleared, "harmless": Violated, "old": Violated, "low": Violated, "unreviewed": Violated, "confirmed": Violated,
		"holds": Holds, "unsure": Uncertain, "empty": Uncertain, "foreign": NotApplicable, "unfunded": NotChecked, "minor": SetAside,
		"bare": NotChecked, "forgotten": NotChecked, "note": SetAside, "again": Violated,
	}
	reasons := map[string]string{"P-unfunded": "budget", "P-minor": "below low", "S-bare": "refused", "S-forgotten": notReached}
	check := func(id string, outcome Outcome, reason string) {
		if outcome != want[id[2:]] || reasons[id] != "" && reason != reasons[id] {
			t.Errorf("%s: %s (%s), want %s (%s)", id, outcome, reason, want[id[2:]], reasons[id])
		}
	}
	target := r.collect(Triage{}).Targets[0]
	for _, c := range target.Checks {
		check(c.Property.ID, c.Outcome, c.Reason)
	}
	for _, c := range target.Coverage {
		check(c.Statement.ID, c.Outcome, c.Reason)
	}
	if properties, statements := target.PropertyTally().Total(), target.StatementTally().Total(); properties != 13 || statements != 17 {
		t.Errorf("%d properties and %d statements, want 13 and 17", properties, statements)
	}
	if properties, statements := target.PropertyTally().Harmful, target.StatementTally().Harmful; properties != 4 || statements != 5 {
		t.Errorf("%d properties and %d statements bear on security, want 4 and 5", properties, statements)
	}
}

func TestComplete(t *testing.T) {
	for name, spoil := range map[string]func(run){
		"":                 func(run) {},
		"nothing audited":  func(r run) { *r.Results = record.Results{} },
		"missing verdict":  func(r run) { r.property("b", record.Low) },
		"bare statement":   func(r run) { r.statement("S-b") },
		"open survey":      func(r run) { r.Status.Open = []record.OpenTask{{Items: []string{"a.go"}}} },
		"outgrown answers": func(r run) { r.Status.Stale = 1 },
	} {
		r := newRun("server")
		r.proof("a", record.NoFinding)
		spoil(r)
		if got := r.collect(Triage{}).Complete(); got != (name == "") {
			t.Errorf("%q: Complete = %v", name, got)
		}
	}
}

func TestSeveralTargets(t *testing.T) {
	first, second := newRun("client"), newRun("client")
	first.proof("a", record.NoFinding)
	first.finding("b", record.High, "a.go", 1, "the length has no bound")
	second.proof("a", record.NoFinding)
	second.finding("b", record.High, "a.go", 1, "the length has no bound")
	second.proof("c", record.Uncertain)
	audit := Collect([]*record.Results{first.Results, second.Results}, Triage{})

	var rows []string
	for _, row := range audit.Matrix() {
		rows = append(rows, fmt.Sprintln(row.Property.ID, row.Count(Violated), row.Cells[0] != nil, row.Cells[1].Outcome))
	}
	if got, want := strings.Join(rows, ""), "P-b 2 true violated\nP-a 0 true holds\nP-c 0 false uncertain\n"; got != want {
		t.Errorf("matrix:\n%swant:\n%s", got, want)
	}
	if _, err := audit.Find("F-b"); err == nil || !strings.Contains(err.Error(), "client-2:F-b") {
		t.Errorf("an id in two targets: %v", err)
	}
	f, err := audit.Find("client-2:f-b")
	if err != nil {
		t.Fatal(err)
	}
	var triage Triage
	if err := triage.Decide(audit, f, Dismiss, "bounded by the proxy"); err != nil {
		t.Fatal(err)
	}
	if failing := Collect([]*record.Results{first.Results, second.Results}, triage).Failing(record.Low); len(failing) != 1 || failing[0].Target.Name != "client" {
		t.Errorf("a dismissal in one target left %d failing", len(failing))
	}
}

func TestFind(t *testing.T) {
	audit := mixed().collect(Triage{})
	for id, want := range map[string]string{"F-low": "F-low", "p-DEAD": "F-dead", "F-unr": "F-unreviewed", "F-": "", "F-none": "", "": ""} {
		if f, err := audit.Find(id); (err != nil) != (want == "") || err == nil && f.ID != want {
			t.Errorf("Find(%q) = %v, want %q", id, err, want)
		}
	}
}

func BenchmarkCollect(b *testing.B) {
	for _, layout := range []struct {
		name         string
		files, lines int
	}{{"spread", 500, 900}, {"one-line", 1, 1}} {
		for _, n := range []int{1_000, 10_000} {
			r := newRun("server")
			for i := range n {
				name := fmt.Sprint(i)
				gap := fmt.Sprintf("When the peer sends a%[1]d with b%[1]d above c%[1]d, d%[1]d is used for e%[1]d before f%[1]d is compared with g%[1]d, h%[1]d, i%[1]d, j%[1]d or k%[1]d.", i)
				r.finding(name, record.High, fmt.Sprintf("pkg/file%d.go", i%layout.files), 1+i*37%layout.lines, gap)
				r.review(name, Verdicts[i%3], record.High.Values()[i%5])
			}
			b.Run(fmt.Sprintf("%s/%d", layout.name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					r.collect(Triage{})
				}
			})
		}
	}
}
