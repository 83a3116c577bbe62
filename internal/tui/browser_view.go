package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
	"speca/internal/record"
)

const browserHelp = `↑ ↓  k j       previous, next finding; scroll, in the full view
← →  p n       previous, next finding
PgUp PgDn g G  a page; the start, the end
Space b        scroll the detail
Enter          full view, and back
/              filter; Esc clears it
e              open the code in $EDITOR
a d u          accept, dismiss, undo the decision
q              quit

Filter with severity: verdict: prop: repo: path: text: triage:
and commas, *, AND, OR, NOT and parentheses:

  severity:high,critical AND NOT (path:test OR text:"rate limit")`

func (b *browser) View() tea.View {
	var body []string
	switch {
	case b.helping:
		body = indent(strings.Split("\n"+browserHelp, "\n"))
	case len(b.shown) == 0:
		body = []string{"", " No finding matches. Esc clears the filter."}
	default:
		if !b.zoomed {
			body = b.rows()
		}
		body = append(append(body, b.rule()), indent(b.detail[b.scroll:min(b.scroll+b.detailHeight(), len(b.detail))])...)
	}
	lines := make([]string, max(b.height, 3))
	copy(lines[1:], body)
	lines[0] = b.header()
	lines[len(lines)-2], lines[len(lines)-1] = " "+cmp.Or(b.status, ink.Yellow.On(plain.Line(b.Notice))), " "+b.footer()
	view := tea.NewView(screen(lines, b.width, b.height))
	view.AltScreen = true
	return view
}

func (b *browser) report(err error) {
	if err != nil {
		b.status = ink.Red.On(plain.Line(err.Error()))
	}
}

func (b *browser) listHeight() int { return max(min(len(b.shown), b.height/4), 1) }

// detailHeight is what the header, the list, the rule, the status and the footer leave.
func (b *browser) detailHeight() int {
	if b.zoomed {
		return max(b.height-4, 0)
	}
	return max(b.height-4-b.listHeight(), 0)
}

func (b *browser) pageHeight() int {
	if b.zoomed {
		return b.detailHeight()
	}
	return b.listHeight()
}

func (b *browser) header() string {
	count := plain.Count(len(b.Audit.Findings), "finding")
	if len(b.shown) < len(b.Audit.Findings) {
		count = fmt.Sprintf("%d of %s", len(b.shown), count)
	}
	if open := len(b.Audit.With(finding.Open)); open < len(b.Audit.Findings) {
		count = dotted(count, fmt.Sprintf("%d open", open))
	}
	subject := plain.Count(len(b.Audit.Targets), "target")
	if len(b.Audit.Targets) == 1 {
		subject = plain.Line(b.Audit.Targets[0].Name)
	}
	position := ink.Faint.On(fmt.Sprintf("%d/%d ", min(b.cursor+1, len(b.shown)), len(b.shown)))
	return spread(" "+dotted(ink.Bold.On(subject), count, ink.Cyan.On(plain.Line(b.Filter))), position, b.width)
}

func (b *browser) rows() []string {
	var rows []string
	for i, f := range b.shown[b.top:min(b.top+b.listHeight(), len(b.shown))] {
		row, width := " "+severityLabel(f.Severity)+" ", b.width-12
		if b.width >= 70 {
			row, width = row+ink.Fit(state(f), 12), width-12
		}
		place := f.Place()
		if len(b.Audit.Targets) > 1 {
			place += " (" + f.Target.Name + ")"
		}
		row += titleAndPlace(plain.Line(cmp.Or(f.Title, f.Property.ID)), plain.Line(place), width) + " "
		switch {
		case b.top+i == b.cursor:
			row = ink.Reverse.On("›" + ansi.Strip(row))
		case !f.Standing().Live():
			row = ink.Faint.On(" " + ansi.Strip(row))
		default:
			row = " " + row
		}
		rows = append(rows, row)
	}
	return rows
}

// state is a person's decision, or else the verdict, in a word.
func state(f finding.Finding) string {
	switch {
	case f.Decision != nil:
		return ink.Green.On(f.Decision.Action.Past())
	case f.Verdict == record.ConfirmedVulnerability:
		return "confirmed"
	case f.Verdict == record.ConfirmedPotential:
		return "potential"
	case f.Verdict == record.NeedsManualReview:
		return "undecided"
	case f.Verdict == record.DisputedFP:
		return "disputed"
	}
	return strings.ToLower(string(f.Verdict))
}

// rule divides the list from the detail, and says if there is more of the detail.
func (b *browser) rule() string {
	var more string
	if below := len(b.detail) - b.scroll - b.detailHeight(); below > 0 {
		more = " " + plain.Count(below, "more line") + ": Space ─"
	}
	return ink.Faint.On(strings.Repeat("─", max(b.width-ansi.StringWidth(more), 0)) + more)
}

// footer lists as many keys as fit, always ending with the way to the rest.
func (b *browser) footer() string {
	if b.question != nil {
		return b.question.input.View()
	}
	keys := []string{"↑↓ move", "Enter full view", "/ filter", "a accept", "d dismiss", "e edit"}
	switch {
	case b.helping:
		return ink.Faint.On("Any key goes back.")
	case b.picking:
		keys = []string{"Enter ask about this", "↑↓ move", "/ filter"}
	case b.zoomed:
		keys = []string{"Esc back", "↑↓ scroll", "←→ finding", "a accept", "d dismiss", "e edit"}
	}
	for ; ; keys = keys[:len(keys)-1] {
		line := strings.Join(append(keys[:len(keys):len(keys)], "? help", "q quit"), " · ")
		if len(keys) == 0 || ansi.StringWidth(line) < b.width {
			return ink.Faint.On(line)
		}
	}
}

func indent(lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = " " + line
	}
	return indented
}
