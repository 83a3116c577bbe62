package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/ink"
	"speca/internal/record"
)

// severityLabel is eight cells wide.
func severityLabel(severity record.Severity) string {
	name := string(severity)
	if severity == record.Informational {
		name = "INFO"
	}
	return ink.Severity(severity).On(ink.Fit(name, 8))
}

// spread puts left and right at the two ends of a line; right goes if both do not fit.
func spread(left, right string, width int) string {
	room := width - ansi.StringWidth(right)
	if ansi.StringWidth(left) >= room {
		return ink.Clip(left, width)
	}
	return ink.Fit(left, room) + right
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	var line strings.Builder
	for _, part := range parts {
		if part != "" && line.Len() > 0 {
			line.WriteString(ink.Faint.On(" · "))
		}
		line.WriteString(part)
	}
	return line.String()
}

// screen joins lines, cut to the size of the terminal.
func screen(lines []string, width, height int) string {
	lines = lines[:max(min(len(lines), height), 0)]
	for i, line := range lines {
		lines[i] = ink.Clip(line, width)
	}
	return strings.Join(lines, "\n")
}

// titleAndPlace fills a line with a title and, if there is room, the end of its place.
func titleAndPlace(title, place string, width int) string {
	if width < 40 {
		return ink.Fit(title, width)
	}
	place = ink.Tail(place, width/3)
	return ink.Fit(title, width-ansi.StringWidth(place)-2) + "  " + ink.Faint.On(place)
}

// wrap breaks outside text into printable lines of at most width cells.
func wrap(colour ink.Ink, text string, width int) []string {
	if text = strings.TrimSpace(ink.Printable(text)); text == "" {
		return nil
	}
	lines := strings.Split(ansi.Wrap(text, max(width, 1), ""), "\n")
	for i, line := range lines {
		lines[i] = colour.On(line)
	}
	return lines
}
