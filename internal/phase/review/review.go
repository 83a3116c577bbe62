// Package review is phase 04: three gates for each finding, and then its severity.
package review

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"speca/internal/brief"
	"speca/internal/code"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

//go:embed prompt.md
var prompt string

// Kind is the task of this phase.
var Kind = &task.Kind{
	Name: "review", Phase: record.Review, Prompt: prompt, Schema: task.SchemaOf[Answer](),
	Tools: true, SecondOpinion: true, TokensPerItem: 300,
}

// Reviewer plans the reviews of one target.
type Reviewer struct {
	*brief.Target
	spec    *brief.Spec
	changes []target.Change
	room    int
	// rules is what the model is told of the scope, and basis a hash of that and the changes.
	rules, basis string
}

// New returns a Reviewer whose tasks carry at most room bytes. Changes is nil without --since.
func New(t *brief.Target, spec *brief.Spec, changes []target.Change, room int) *Reviewer {
	r := &Reviewer{Target: t, spec: spec, changes: changes, room: room}
	r.rules = brief.Threats(t.Scope) + task.Block("scope", brief.Boundaries(t.Scope))
	parts := []string{r.rules, strconv.FormatBool(changes != nil)}
	for _, change := range changes {
		parts = append(parts, change.Diff)
	}
	r.basis = record.Digest(parts...)
	return r
}

// Plan reviews cases that have one author. Code decides what code can prove.
func (r *Reviewer) Plan(cases []brief.Case, ledger record.Ledger) task.Plan {
	var plan task.Plan
	var undecided []brief.Case
	for _, c := range cases {
		if gates := r.provenGates(c.Citations[0]); gates != nil {
			plan.Done.Reviews = append(plan.Done.Reviews, record.ReviewItem{
				PropertyID: c.Property.ID, FindingID: c.ID, Verdict: record.DisputedFP, Gates: gates, Severity: c.Property.Severity, Key: c.ID,
			})
		} else {
			undecided = append(undecided, c)
		}
	}
	task.Add(&plan, ledger, undecided, r.key, r.newTask)
	return plan
}

// PassThrough is the record of a property for which 03 left nothing to review.
func PassThrough(property record.Property) record.ReviewItem {
	return record.ReviewItem{
		PropertyID: property.ID, Verdict: record.PassThrough, Gates: []record.GateResult{},
		Severity: property.Severity, Key: string(record.PassThrough) + property.ID,
	}
}

// provenGates rejects a finding in test-only code or in an excluded path; it is nil for any other.
func (r *Reviewer) provenGates(anchor record.Citation) []record.GateResult {
	symbol, _ := r.Index.Enclosing(anchor.File, anchor.Lines.Start)
	evidence := []record.Citation{anchor}
	switch {
	case certainlyTest(anchor.File, symbol):
		return []record.GateResult{{Gate: record.DeadCode, Reason: "The code is part of the tests.", Citations: evidence}}
	case !target.InScope(r.Scope, anchor.File):
		const skipped = "Not examined, since the scope excludes the file."
		return []record.GateResult{
			{Gate: record.DeadCode, Passed: true, Reason: skipped},
			{Gate: record.TrustBoundary, Passed: true, Reason: skipped},
			{Gate: record.ScopeCheck, Reason: "The scope's paths exclude " + anchor.File + ".", Citations: evidence},
		}
	}
	return nil
}

// certainlyTest is narrower than the index's guess at what is a test: a file such as
// test_mode.go or a package named mock may ship, and is for the model to judge.
func certainlyTest(file string, symbol code.Symbol) bool {
	const tests = "{**/{test,tests,testdata,__tests__}/**,**/*_test.go,**/*.t.sol,**/*.{test,spec}.{js,jsx,ts,tsx}}"
	return doublestar.MatchUnvalidated(tests, file) || symbol.Test && strings.HasSuffix(file, ".rs")
}

func (r *Reviewer) key(c brief.Case) string {
	return Kind.Key(c.Digest(), r.spec.Property(c.Property), r.basis)
}

func (r *Reviewer) newTask(cases []brief.Case) task.Task {
	docket := brief.NewDocket(cases)
	t := task.Task{Kind: Kind, Items: docket.IDs, Severity: docket.Severity, NotBy: docket.Author}
	t.Input = func() task.Input {
		var findings strings.Builder
		for _, c := range cases {
			fmt.Fprintf(&findings, "%s  Path, as the finder sees it: %s\n  Second opinion: %s\n\n",
				r.spec.Claim(c), plain.Line(c.Path), plain.Line(c.Opinion))
		}
		cited := func(file string) bool {
			return slices.ContainsFunc(docket.Cited, func(l record.Location) bool { return l.File == file })
		}
		data := brief.Diff(r.changes, cited, r.room/4) + task.Block("findings", findings.String())
		view := r.Excerpt(docket.Cited, min(docket.CodeRoom(), r.room-len(data)))
		return task.Input{Shared: r.rules, Data: view.Text + data, Reads: view.Reads}
	}
	t.Accept = task.Decoding(func(answer Answer, faults *task.Faults) (records record.Records) {
		for i, entry := range task.Match(faults, t.Items, answer.Findings, func(e Entry) string { return e.FindingID }) {
			records.Reviews = append(records.Reviews, r.item(faults, cases[i], entry))
		}
		return records
	})
	return t
}
