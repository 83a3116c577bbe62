package finding

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"speca/internal/record"
)

// Audit is what reports, the browser and --fail-on are made from.
type Audit struct {
	Targets []*Target
	// Findings holds one finding for each fault, ranked. Dismissed and dropped ones come last.
	Findings []Finding
	// Hidden counts the findings that Narrow took away.
	Hidden int
}

// Target is one implementation, with an outcome for all that was asked of it.
type Target struct {
	*record.Results
	// Name is short and unique within the audit.
	Name string
	// Checks has one entry for each property, in the order of the records.
	Checks []Check
	// Coverage has one entry for each statement, in the order of the specification.
	Coverage []Coverage
}

// Collect joins the records of each target into findings and outcomes.
func Collect(results []*record.Results, triage Triage) *Audit {
	audit := &Audit{}
	var findings []Finding
	for _, standing := range results {
		target := &Target{Results: standing, Name: audit.freeName(standing.Target)}
		audit.Targets = append(audit.Targets, target)
		findings = append(findings, target.join(triage)...)
	}
	audit.Findings = cluster(findings)
	return audit
}

func (a *Audit) freeName(info record.TargetInfo) string {
	base := cmp.Or(info.ProjectName, strings.TrimSuffix(path.Base(cmp.Or(info.Repo, "target")), ".git"))
	name := base
	for n := 2; slices.ContainsFunc(a.Targets, func(t *Target) bool { return t.Name == name }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// join fills in the target's outcomes and returns its findings.
func (t *Target) join(triage Triage) []Finding {
	type subject struct{ property, finding string }
	reviews := make(map[subject]*record.ReviewItem, len(t.Reviews))
	for i, review := range t.Reviews {
		reviews[subject{review.PropertyID, review.FindingID}] = &t.Reviews[i]
	}
	challenges := make(map[string]*record.Challenge, len(t.Challenges))
	for i, challenge := range t.Challenges {
		challenges[challenge.FindingID] = &t.Challenges[i]
	}
	decisions := triage.index(t)

	t.listChecks()
	findings := make([]Finding, 0, len(t.Reviews))
	for i := range t.Checks {
		check := &t.Checks[i]
		for _, item := range check.items {
			for c := range item.Candidates {
				candidate := &item.Candidates[c]
				f := Finding{
					Candidate: candidate, Target: t, Property: check.Property, Statement: check.Statement, Item: item,
					Challenge: challenges[candidate.ID], Review: reviews[subject{item.PropertyID, candidate.ID}],
				}
				f.judge()
				decisions.apply(&f)
				check.count(f)
				findings = append(findings, f)
			}
		}
	}
	t.settle()
	return findings
}

// judge sets the verdict and severity from the records.
func (f *Finding) judge() {
	f.Verdict, f.Severity = Unreviewed, f.Property.Severity
	switch {
	case f.Challenge != nil && f.Challenge.Withdrawn:
		f.Verdict = Withdrawn
	case f.Review != nil && slices.Contains(Verdicts, f.Review.Verdict):
		f.Verdict, f.Severity = f.Review.Verdict, cmp.Or(f.Review.Severity, f.Severity)
	}
}

// Failing returns the findings that --fail-on threshold objects to: those at or
// above it that are not dropped, dismissed or older than the audited change.
// A finding of unknown severity meets any threshold.
func (a *Audit) Failing(threshold record.Severity) []Finding {
	return a.Select(func(f Finding) bool {
		return f.Standing() < Preexisting && (f.Severity == "" || f.Severity.Rank() >= threshold.Rank())
	})
}

// Select returns, in rank order, the findings of which some member matches.
func (a *Audit) Select(match func(Finding) bool) []Finding {
	var selected []Finding
	for _, f := range a.Findings {
		if match(f) || slices.ContainsFunc(f.Also, match) {
			selected = append(selected, f)
		}
	}
	return selected
}

// Narrow returns the audit with only the findings that Select gives.
func (a *Audit) Narrow(match func(Finding) bool) *Audit {
	selected := a.Select(match)
	return &Audit{Targets: a.Targets, Findings: selected, Hidden: a.Hidden + len(a.Findings) - len(selected)}
}

// With returns the findings of one standing, in rank order.
func (a *Audit) With(standing Standing) []Finding {
	position := func(s Standing) int {
		i, _ := slices.BinarySearchFunc(a.Findings, s, func(f Finding, s Standing) int { return cmp.Compare(f.Standing(), s) })
		return i
	}
	return slices.Clip(a.Findings[position(standing):position(standing+1)])
}

// Find returns the one finding that id names: the id of any of its members or
// properties, or the start of one, in any case. TARGET:ID picks among targets.
func (a *Audit) Find(id string) (Finding, error) {
	target, wanted := "", strings.ToLower(strings.TrimSpace(id))
	if i := strings.LastIndex(wanted, ":"); i >= 0 {
		target, wanted = wanted[:i], wanted[i+1:]
	}
	named := func(is func(have, want string) bool) []Finding {
		return a.Select(func(f Finding) bool {
			return wanted != "" && (target == "" || strings.EqualFold(f.Target.Name, target)) &&
				(is(strings.ToLower(f.ID), wanted) || is(strings.ToLower(f.Property.ID), wanted))
		})
	}
	found := named(strings.EqualFold)
	if len(found) == 0 {
		found = named(strings.HasPrefix)
	}
	switch len(found) {
	case 0:
		return Finding{}, fmt.Errorf("no finding has the id %q; `speca browse` lists them", id)
	case 1:
		return found[0], nil
	}
	var choices strings.Builder
	for _, f := range found[:min(len(found), 10)] {
		fmt.Fprintf(&choices, "\n  %s  %s  %s", a.Ref(f), f.Place(), f.Title)
	}
	return Finding{}, fmt.Errorf("%q fits %d findings; give one of:%s", id, len(found), &choices)
}

// Ref is what a person types to name the finding.
func (a *Audit) Ref(f Finding) string {
	if len(a.Targets) > 1 {
		return f.Target.Name + ":" + f.ID
	}
	return f.ID
}

// Complete reports whether every target was audited with nothing left open.
func (a *Audit) Complete() bool {
	return len(a.Targets) > 0 && !slices.ContainsFunc(a.Targets, func(t *Target) bool { return !t.Complete() })
}
