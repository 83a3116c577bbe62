package finding

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"speca/internal/record"
)

const (
	unbounded      = "The payload length is taken from the frame header and used to allocate the buffer with no upper bound."
	unboundedAgain = "No maximum bounds the payload length in the header, so a peer makes the reader allocate a huge buffer."
	unmasked       = "The mask bit of a client frame is never checked, so an unmasked frame is accepted."
)

func TestClusters(t *testing.T) {
	for _, c := range []struct {
		name, file string
		line       int
		gap        string
		merged     bool
	}{
		{"other words, same line", "a.go", 24, unboundedAgain, true},
		{"other words, nearby line", "a.go", 27, unboundedAgain, true},
		{"another check, same line", "a.go", 24, unmasked, false},
		{"same words, far away", "a.go", 300, unbounded, false},
		{"same words, another file", "b.go", 24, unbounded, false},
	} {
		r := newRun("server")
		r.finding("first", record.High, "a.go", 24, unbounded)
		r.finding("second", record.Low, c.file, c.line, c.gap)
		audit := r.collect(Triage{})
		if merged := slices.Equal(audit.Findings[0].PropertyIDs(), []string{"P-first", "P-second"}); merged != c.merged {
			t.Errorf("%s: merged = %v", c.name, merged)
		}
	}
}

func TestOneProofsFindingsStayApart(t *testing.T) {
	r := newRun("server")
	twin := *r.finding("first", record.High, "a.go", 24, "Reserved bit one of the frame header is ignored.")
	twin.ID, twin.Gap = "F-second", "Reserved bit two of the frame header is ignored."
	r.Audits[0].Candidates = append(r.Audits[0].Candidates, twin)
	wantIDs(t, r.collect(Triage{}).Findings, "first", "second")
}

func TestWithinOneAnswerTheTitleDecides(t *testing.T) {
	r := newRun("server")
	for _, f := range []struct{ name, title, gap string }{
		{"first", "No bound on the length", unbounded}, {"second", "No bound on the count", unbounded}, {"third", "No bound on the length", unmasked},
	} {
		r.finding(f.name, record.High, "a.go", 24, f.gap).Title = f.title
		r.Audits[len(r.Audits)-1].Task = "prove-1"
	}
	findings := r.collect(Triage{}).Findings
	wantIDs(t, findings, "first", "second")
	wantIDs(t, findings[0].Also, "third")
}

func TestADroppedFindingHidesNoOther(t *testing.T) {
	r := newRun("server")
	r.finding("disputed", record.Critical, "a.go", 24, unbounded)
	r.review("disputed", record.DisputedFP, record.Critical)
	r.finding("live", record.Low, "a.go", 24, unbounded)
	wantIDs(t, r.collect(Triage{}).Findings, "live", "disputed")
}

func TestDroppedDuplicatesMergeOnlyWithEachOther(t *testing.T) {
	r := newRun("server")
	for _, name := range []string{"first", "second"} {
		r.finding(name, record.High, "a.go", 24, unbounded)
		r.review(name, record.DisputedFP, record.High)
	}
	r.finding("live", record.Low, "a.go", 24, unbounded)
	findings := r.collect(Triage{}).Findings
	wantIDs(t, findings, "live", "first")
	wantIDs(t, findings[1].Also, "second")
}

// Whatever is merged, every report appears once, no member outranks its leader,
// and the order of the records does not matter.
func TestClusteringLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRun("server")
		n := rapid.IntRange(0, 60).Draw(t, "findings")
		for i := range n {
			severity := rapid.SampledFrom(record.High.Values()).Draw(t, "severity")
			r.finding(fmt.Sprint(i), severity, "a.go", rapid.IntRange(0, 80).Draw(t, "line"), rapid.SampledFrom([]string{unbounded, unboundedAgain, unmasked, ""}).Draw(t, "gap"))
			if verdict := rapid.SampledFrom(Verdicts[:6]).Draw(t, "verdict"); verdict != Unreviewed {
				r.review(fmt.Sprint(i), verdict, severity)
			}
		}
		members := func() (ids []string) {
			for _, leader := range r.collect(Triage{}).Findings {
				for f := range leader.Members() {
					ids = append(ids, f.ID)
					if f.Standing() < leader.Standing() || f.Standing() == leader.Standing() && f.Severity.Rank() > leader.Severity.Rank() {
						t.Fatalf("%s hides behind %s", f.ID, leader.ID)
					}
				}
			}
			return ids
		}
		ids := members()
		slices.Reverse(r.Properties)
		slices.Reverse(r.Audits)
		if again := members(); !slices.Equal(ids, again) {
			t.Fatalf("order %v became %v", ids, again)
		}
		if slices.Sort(ids); len(ids) != n || len(slices.Compact(ids)) != n {
			t.Fatalf("%d findings became %v", n, ids)
		}
	})
}
