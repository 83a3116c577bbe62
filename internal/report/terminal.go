package report

import (
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
)

// Style is how text is laid out.
type Style struct {
	// Width is the column at which prose wraps. At 0 nothing does, which suits a pipe.
	Width int
	Color bool
}

// ink is the parameters of an SGR sequence. Only the terminal's own palette is used.
type ink string

const (
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "1;31"
	green  ink = "32"
	yellow ink = "1;33"
	cyan   ink = "36"
)

func severityInk(f finding.Finding) ink {
	switch {
	case !f.Standing().Live():
		return faint
	case f.Severity.Rank() >= record.High.Rank():
		return red
	case f.Severity == record.Medium:
		return yellow
	}
	return bold
}

// page collects lines of text for a terminal.
type page struct {
	Style
	text strings.Builder
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// paint puts text on one line, safe to print, in an ink.
func (p *page) paint(with ink, text string) string { return p.tint(with, plain.Line(text)) }

// tint colours text that is already safe.
func (p *page) tint(with ink, text string) string {
	if !p.Color || with == "" || text == "" {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// line adds painted parts, two spaces apart.
func (p *page) line(parts ...string) {
	p.text.WriteString(strings.TrimRight(strings.Join(parts, "  "), " "))
	p.text.WriteByte('\n')
}

// prose adds wrapped text. Lines after the first hang two columns deeper than a label.
func (p *page) prose(indent int, label string, with ink, text string) {
	if text = plain.Line(text); text == "" {
		return
	}
	hang := indent
	if label != "" {
		label, hang = plain.Line(label)+":", indent+2
		text = label + " " + text
	}
	if p.Width > 0 {
		text = ansi.Wrap(text, max(p.Width-hang, 20), "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if rest, ok := strings.CutPrefix(line, label); ok && label != "" {
			line = p.tint(faint, label) + p.tint(with, rest)
		} else {
			line = p.tint(with, line)
		}
		p.line(strings.Repeat(" ", indent) + line)
		indent, label = hang, ""
	}
}

// fit cuts a painted line to the width.
func (p *page) fit(line string) string {
	if p.Width <= 0 {
		return line
	}
	return ansi.Truncate(line, p.Width, "…")
}

// pad fills painted text with spaces to a width.
func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}
