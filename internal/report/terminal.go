package report

import (
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
)

// Style is how text is laid out.
type Style struct {
	// Width is the column at which prose wraps. At 0 nothing does, which suits a pipe.
	Width int
	Color bool
}

func findingInk(f finding.Finding) ink.Ink {
	if !f.Standing().Live() {
		return ink.Faint
	}
	return ink.Severity(f.Severity)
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
func (p *page) paint(with ink.Ink, text string) string { return p.tint(with, plain.Line(text)) }

// tint colours text that is already safe.
func (p *page) tint(with ink.Ink, text string) string {
	if !p.Color {
		return text
	}
	return with.On(text)
}

// line adds painted parts, two spaces apart.
func (p *page) line(parts ...string) {
	p.text.WriteString(strings.TrimRight(strings.Join(parts, "  "), " "))
	p.text.WriteByte('\n')
}

// prose adds text, wrapped between words so that paths and ids stay whole.
func (p *page) prose(indent int, label string, with ink.Ink, text string) {
	p.flow(indent, label, with, strings.Fields(plain.Text(text)))
}

// flow adds safe phrases, wrapped between them. Lines after the first hang deeper than a label.
func (p *page) flow(indent int, label string, with ink.Ink, phrases []string) {
	hang := indent
	if label != "" {
		label, hang = plain.Line(label)+": ", indent+2
	}
	for len(phrases) > 0 {
		n := len(phrases)
		if p.Width > 0 {
			n = fitting(phrases, p.Width-indent-ansi.StringWidth(label))
		}
		if label == "" {
			n = max(n, 1)
		}
		p.line(strings.Repeat(" ", indent) + p.tint(ink.Faint, label) + p.tint(with, strings.Join(phrases[:n], " ")))
		phrases, indent, label = phrases[n:], hang, ""
	}
}

// fitting says how many phrases fit in a width.
func fitting(phrases []string, width int) int {
	for i, phrase := range phrases {
		if width -= ansi.StringWidth(phrase) + 1; width < -1 {
			return i
		}
	}
	return len(phrases)
}

// fit cuts a painted line to the width.
func (p *page) fit(line string) string {
	if p.Width <= 0 {
		return line
	}
	return ink.Clip(line, p.Width)
}
