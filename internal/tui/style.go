package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/plain"
	"speca/internal/record"
)

// ink is a Select Graphic Rendition code. Only the terminal's own sixteen
// colours are used: they suit a light theme and a dark one without asking which
// it is. Bubble Tea drops them under NO_COLOR.
type ink string

const (
	bold    ink = "1"
	faint   ink = "2"
	reverse ink = "7"
	red     ink = "31"
	green   ink = "32"
	yellow  ink = "33"
	blue    ink = "34"
	magenta ink = "35"
	cyan    ink = "36"
	boldRed ink = "1;31"
)

func (i ink) on(text string) string {
	if i == "" || text == "" {
		return text
	}
	return "\x1b[" + string(i) + "m" + text + ansi.ResetStyle
}

func severityInk(severity record.Severity) ink {
	switch severity {
	case record.Critical:
		return boldRed
	case record.High:
		return red
	case record.Medium:
		return yellow
	case record.Low:
		return cyan
	}
	return faint
}

// severityLabel is eight cells wide.
func severityLabel(severity record.Severity) string {
	name := string(severity)
	if severity == record.Informational {
		name = "INFO"
	}
	return severityInk(severity).on(fit(name, 8))
}

// clip cuts a line to at most width cells.
func clip(line string, width int) string { return ansi.Truncate(line, max(width, 0), "…") }

// fit cuts or pads a line to exactly width cells.
func fit(line string, width int) string {
	line = clip(line, width)
	return line + strings.Repeat(" ", max(width-ansi.StringWidth(line), 0))
}

// spread puts left and right at the two ends of a line; right goes if both do not fit.
func spread(left, right string, width int) string {
	room := width - ansi.StringWidth(right)
	if ansi.StringWidth(left) >= room {
		return clip(left, width)
	}
	return fit(left, room) + right
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	var line strings.Builder
	for _, part := range parts {
		if part != "" && line.Len() > 0 {
			line.WriteString(faint.on(" · "))
		}
		line.WriteString(part)
	}
	return line.String()
}

// screen joins lines, cut to the size of the terminal.
func screen(lines []string, width, height int) string {
	lines = lines[:max(min(len(lines), height), 0)]
	for i, line := range lines {
		lines[i] = clip(line, width)
	}
	return strings.Join(lines, "\n")
}

// titleAndPlace fills a line with a title and, if there is room, the end of its place.
func titleAndPlace(title, place string, width int) string {
	if width < 40 {
		return fit(title, width)
	}
	if excess := ansi.StringWidth(place) - width/3; excess > 0 {
		place = ansi.TruncateLeft(place, excess+1, "…")
	}
	return fit(title, width-ansi.StringWidth(place)-2) + "  " + faint.on(place)
}

// printable gives outside text in a form whose width is known and that cannot act on the terminal.
func printable(text string) string { return strings.ReplaceAll(plain.Text(text), "\t", "    ") }

// wrap breaks outside text into printable lines of at most width cells.
func wrap(colour ink, text string, width int) []string {
	if text = strings.TrimSpace(printable(text)); text == "" {
		return nil
	}
	lines := strings.Split(ansi.Wrap(text, max(width, 1), ""), "\n")
	for i, line := range lines {
		lines[i] = colour.on(line)
	}
	return lines
}
