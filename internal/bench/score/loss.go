package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"speca/internal/bench/cases"
	"speca/internal/finding"
	"speca/internal/record"
	"speca/internal/target"
)

// Step is a point on the way from a requirement to a reviewed finding.
type Step string

// The steps, in order.
const (
	Statement Step = "statement" // 01a cut no statement from the requirement
	Property  Step = "property"  // 01e made no property of the statement
	Location  Step = "location"  // no property or survey met the faulty file
	Proof     Step = "proof"     // 03 did not report the bug
	Survey    Step = "survey"    // nor did a survey, for a bug that breaks no written rule
	Challenge Step = "challenge" // it was withdrawn
	Gate      Step = "gate"      // 04 rejected it
)

var steps = []Step{Statement, Property, Location, Proof, Survey, Challenge, Gate}

// diagnose names the step that lost the bug: the one that dropped the match
// that got furthest or, with no match, the first that failed on the way to one.
func (r Result) diagnose() (Step, string) {
	if slices.ContainsFunc(r.Matches, Candidate.Survives) {
		return "", ""
	}
	for _, m := range r.Matches {
		if !m.Withdrawn() {
			return Gate, m.DroppedBy + ": " + m.DropReason
		}
	}
	if len(r.Matches) > 0 {
		return Challenge, r.Matches[0].DropReason
	}
	if r.Bug.Requirement == "" {
		const unwritten = "the bug breaks no written rule"
		if !slices.ContainsFunc(r.Bug.Locations, r.examined) {
			return Location, unwritten + r.unexamined()
		}
		return Survey, unwritten + ", and no survey reported it" + r.unexamined()
	}
	if len(r.Run.Coverage) == 0 {
		return Proof, "no finding reports it; the run keeps no statements, so an earlier step may be to blame"
	}
	return r.follow()
}

// follow traces the bug's requirement through the run.
func (r Result) follow() (Step, string) {
	var aside string
	var checks []*finding.Check
	for _, coverage := range r.Run.Coverage {
		if quotes(coverage.Statement.Quote, r.Bug.Requirement) {
			aside = fmt.Sprintf("%s has no property: %s", coverage.Statement.ID, cmp.Or(coverage.Reason, coverage.Outcome.String()))
			checks = append(checks, coverage.Checks...)
		}
	}
	if aside == "" {
		return Statement, fmt.Sprintf("no statement quotes %q", r.Bug.Requirement)
	}
	if len(checks) == 0 {
		return Property, aside
	}
	for _, check := range checks {
		if check.Outcome != finding.SetAside && r.meetsBug(check) {
			return Proof, fmt.Sprintf("%s: %s: %s", check.Property.ID, check.Outcome, check.Reason)
		}
	}
	check := checks[0]
	if check.Outcome == finding.SetAside {
		return Location, fmt.Sprintf("%s was not audited: %s", check.Property.ID, check.Reason)
	}
	return Location, fmt.Sprintf("%s (%s) was neither placed in %s nor proved from it", check.Property.ID, check.Outcome, r.Bug.Locations[0].Path) + r.unexamined()
}

// meetsBug reports whether a property was placed in a faulty file, or its proof cites one.
func (r Result) meetsBug(check *finding.Check) bool {
	for _, resolution := range r.Run.Resolutions {
		if resolution.PropertyID == check.Property.ID &&
			slices.ContainsFunc(resolution.CodeScope.Locations, func(at record.Location) bool { return r.faulty(at.File) }) {
			return true
		}
	}
	return slices.ContainsFunc(check.Code(), func(at record.Citation) bool { return r.faulty(at.File) })
}

func (r Result) faulty(file string) bool {
	return slices.ContainsFunc(r.Bug.Locations, func(at cases.Location) bool { return at.Path == file })
}

// examined reports whether any task was shown the file of a place. The run lists the exceptions only within its scope.
func (r Result) examined(at cases.Location) bool {
	return target.InScope(r.Run.Scope, at.Path) && !slices.Contains(r.Run.Status.Unexamined, at.Path)
}

func (r Result) unexamined() string {
	for _, at := range r.Bug.Locations {
		if !r.examined(at) {
			return "; no task was shown " + at.Path
		}
	}
	return ""
}

// quotes reports whether a statement holds the requirement, or a sentence of
// it: they share a run of words that is most of the shorter one.
func quotes(statement, requirement string) bool {
	a, b := words(statement), words(requirement)
	longest := 0
	run := make([]int, len(b)+1) // run[j] is the length of the shared run that ends at b[j-1]
	for _, word := range a {
		for j := len(b); j > 0; j-- {
			if run[j] = 0; word == b[j-1] {
				run[j] = run[j-1] + 1
			}
			longest = max(longest, run[j])
		}
	}
	const fewest = 6 // a shorter statement, such as a constant, may stand in a requirement by chance
	return longest > 0 && longest >= min(len(b), max(fewest, min(len(a), len(b))*2/3))
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}
