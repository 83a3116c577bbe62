package report

import (
	"cmp"
	"slices"
	"strings"

	"speca/internal/finding"
	"speca/internal/plain"
)

// Warnings keeps a bare list of findings from passing for a whole and current audit. It is never nil.
func Warnings(audit *finding.Audit) []string {
	warnings := []string{}
	if warning := Incomplete(audit); warning != "" {
		warnings = append(warnings, warning)
	}
	if slices.ContainsFunc(audit.Targets, codeIsGone) {
		warnings = append(warnings, codeGoneText)
	}
	return warnings
}

const codeGoneText = "The audited code is not at hand, so the verdicts could not be held against the present code."

// codeIsGone reports whether the target has verdicts on code that is no longer where it was.
func codeIsGone(t *finding.Target) bool {
	return t.Root == "" && t.Target.Repo != "" && len(t.Audits) > 0
}

// Incomplete says why the audit is not finished, or nothing if it is.
func Incomplete(audit *finding.Audit) string {
	if audit.Complete() {
		return ""
	}
	var properties, statements, tasks, stale int
	for _, t := range audit.Targets {
		properties += t.PropertyTally().Of[finding.NotChecked]
		statements += len(bareStatements(t))
		tasks += len(t.Status.Open)
		stale += t.Status.Stale
	}
	var parts []string
	note := func(n int, noun, state string) {
		if n > 0 {
			parts = append(parts, plain.Count(n, noun)+" "+state)
		}
	}
	note(properties, "property", "not checked")
	note(statements, "statement", "not yet turned into properties")
	note(tasks, "task", "open")
	note(stale, "answer", "out of date")
	return "This audit is incomplete: " + cmp.Or(strings.Join(parts, ", "), "a target has no verdict at all") + "."
}

// bareStatements lists the statements that 01e has not dealt with.
func bareStatements(t *finding.Target) (bare []finding.Coverage) {
	for _, c := range t.Coverage {
		if c.Outcome == finding.NotChecked && c.Reason != "" && len(c.Checks) == 0 {
			bare = append(bare, c)
		}
	}
	return bare
}

// omission is a set of things that the audit does not vouch for, for one reason.
type omission struct {
	Noun, State, Cause string
	Items              []string
}

// Heading reads "3 properties not checked (budget reached)".
func (o omission) Heading() string {
	heading := plain.Count(len(o.Items), o.Noun) + " " + o.State
	if o.Cause != "" {
		heading += " (" + o.Cause + ")"
	}
	return heading
}

// omissions lists all that the target's audit leaves unsaid, gravest first.
func omissions(t *finding.Target) (all []omission) {
	position := map[[3]string]int{}
	add := func(noun, state, cause, item string) {
		key := [3]string{noun, state, cause}
		if _, ok := position[key]; !ok {
			position[key] = len(all)
			all = append(all, omission{Noun: noun, State: state, Cause: cause})
		}
		all[position[key]].Items = append(all[position[key]].Items, item)
	}
	for _, check := range t.Checks {
		if check.Outcome == finding.NotChecked {
			add("property", "not checked", check.Reason, propertyText(check.Property))
		}
	}
	for _, c := range bareStatements(t) {
		add("statement", "not checked", c.Reason, finding.Source(c.Statement)+": "+c.Statement.Quote)
	}
	for _, open := range t.Status.Open {
		add(open.Kind+" task", "open", open.Cause, some(open.Items, 6))
	}
	for _, check := range t.Checks {
		if check.Outcome == finding.Uncertain {
			add("property", "uncertain", "", propertyText(check.Property)+" — "+check.Reason)
		}
	}
	for _, failure := range t.Spec.Failures {
		add("document", "not read", failure.Reason, failure.Name)
	}
	for _, file := range t.Status.Unexamined {
		add("file", "in scope that no task examined", "", file)
	}
	for _, file := range t.Status.LeftOut {
		add("file", "left out", file.Reason, file.Name)
	}
	return all
}
