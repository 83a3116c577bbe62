package brief

import (
	"fmt"
	"strings"

	"speca/internal/record"
	"speca/internal/task"
)

// Threats renders the parts of the scope that say who is trusted and what is severe.
func Threats(scope record.Scope) string {
	var trust, rubric strings.Builder
	for _, party := range scope.Trust {
		fmt.Fprintf(&trust, "- %s (%s): %s\n", party.Name, party.Level, party.Description)
	}
	for _, rule := range scope.Rubric {
		fmt.Fprintf(&rubric, "- %s: %s\n", rule.Severity, rule.Description)
		for _, example := range rule.Examples {
			fmt.Fprintf(&rubric, "  - for example: %s\n", example)
		}
	}
	return task.Block("trust", trust.String()) + task.Block("rubric", rubric.String())
}

// Boundaries renders the parts of the scope that only a reader can apply.
func Boundaries(scope record.Scope) string {
	return list("In scope", scope.InProse) + list("Out of scope", scope.OutProse) +
		list("Known issues", scope.KnownIssues) + list("Notes", scope.Notes)
}

func list(title string, entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	return title + ":\n- " + strings.Join(entries, "\n- ") + "\n"
}
