// Package ink colours and measures text for a terminal, so that the printed
// reports and the live views look alike.
package ink

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/record"
)

// Ink is a Select Graphic Rendition code. Only the terminal's own sixteen
// colours are used: they suit a light theme and a dark one without asking which it is.
type Ink string

// The inks. The empty one leaves text as it is.
const (
	Bold    Ink = "1"
	Faint   Ink = "2"
	Reverse Ink = "7"
	Red     Ink = "31"
	Green   Ink = "32"
	Yellow  Ink = "33"
	Blue    Ink = "34"
	Magenta Ink = "35"
	Cyan    Ink = "36"
	BoldRed Ink = "1;31"
)

// On colours text that is already safe to print.
func (i Ink) On(text string) string {
	if i == "" || text == "" {
		return text
	}
	return "\x1b[" + string(i) + "m" + text + ansi.ResetStyle
}

// Severity is the ink that a severity is written in.
func Severity(severity record.Severity) Ink {
	switch severity {
	case record.Critical:
		return BoldRed
	case record.High:
		return Red
	case record.Medium:
		return Yellow
	case record.Low:
		return Cyan
	}
	return Faint
}

// Clip cuts a line to at most width cells.
func Clip(line string, width int) string { return ansi.Truncate(line, max(width, 0), "…") }

// Fit cuts or pads a line to exactly width cells.
func Fit(line string, width int) string {
	line = Clip(line, width)
	return line + strings.Repeat(" ", max(width-ansi.StringWidth(line), 0))
}

// Tail shortens a file:line to at most width cells: by whole directories, and then from the left.
func Tail(place string, width int) string {
	for rest, more := place, true; more && ansi.StringWidth(place) > width; {
		if _, rest, more = strings.Cut(rest, "/"); more {
			place = "…/" + rest
		}
	}
	if excess := ansi.StringWidth(place) - width; excess > 0 {
		return ansi.TruncateLeft(place, excess+1, "…")
	}
	return place
}
