package ask

import (
	"strings"

	"speca/internal/finding"
	"speca/internal/report"
)

const cutMark = "\n[the rest is left out]"

// Context tells a model about a finding in at most limit bytes. The section of
// the specification comes last, and so is the first thing cut.
func Context(audit *finding.Audit, f finding.Finding, limit int) string {
	text := "target: " + f.Target.Name + "\n" + report.Detail(audit, f, report.Style{})
	if f.Statement != nil {
		if section := f.Target.Spec.Passages()[f.Statement.ID].Section; section != nil && section.Text != "" {
			text += "\nThe section that states the requirement, " + f.Source() + ":\n" + section.Text
		}
	}
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit-len(cutMark), 0)], "") + cutMark
}
