package trace

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/phase/resolve"
	"speca/internal/phase/resolve/constant"
	"speca/internal/plain"
	"speca/internal/record"
)

// A statement's text starts after its level, and is wrapped to fit 80 columns.
const (
	indent    = "          "
	textWidth = 80 - len(indent)
)

// WriteText prints the statements under their headings, and then what needs attention.
func WriteText(w io.Writer, links []resolve.Link) error {
	out := bufio.NewWriter(w)
	var previous string
	for _, link := range links {
		s := link.Statement
		if heading := plain.Line(s.Spec + " " + link.Section.Number + " " + link.Section.Heading); heading != previous {
			fmt.Fprintf(out, "%s\n\n", heading)
			previous = heading
		}
		fmt.Fprintf(out, "  %-7s %s\n", s.Level, strings.ReplaceAll(ansi.Wordwrap(brief(s), textWidth, ""), "\n", "\n"+indent))
		for _, location := range link.Locations {
			fmt.Fprintf(out, "%s→ %s\n", indent, plain.Line(location.String()+" "+location.Symbol))
		}
		if len(link.Locations) == 0 {
			fmt.Fprintf(out, "%s→ no code matches\n", indent)
		}
		fmt.Fprintln(out)
	}
	writeSummary(out, links)
	return out.Flush()
}

// WriteOverview prints the functions that most statements point to, and then what needs attention.
func WriteOverview(w io.Writer, links []resolve.Link) error {
	const most = 10
	var places []record.Location
	count := map[record.Location]int{}
	for _, link := range links {
		for _, best := range link.Locations[:min(len(link.Locations), 1)] {
			if count[best]++; count[best] == 1 {
				places = append(places, best)
			}
		}
	}
	slices.SortStableFunc(places, func(a, b record.Location) int { return count[b] - count[a] })
	var lines []string
	for _, place := range places[:min(len(places), most)] {
		lines = append(lines, fmt.Sprintf("%s %s (%s)", place, place.Symbol, plain.Count(count[place], "statement")))
	}
	out := bufio.NewWriter(w)
	writeList(out, "Code that the specification points to most; `speca trace` has the whole map", lines)
	writeSummary(out, links)
	fmt.Fprintln(out)
	return out.Flush()
}

// brief gives a statement on one line; of pseudo-code, only the first.
func brief(s *record.Statement) string {
	if first, _, more := strings.Cut(s.Quote, "\n"); more && s.Form == record.Function {
		return plain.Line(first) + " …"
	}
	return plain.Line(s.Quote)
}

func writeSummary(out io.Writer, links []resolve.Link) {
	var differing, undefined []string
	placed, constants := 0, 0
	outcomes := map[constant.Outcome]int{}
	for _, link := range links {
		s := link.Statement
		placed += min(len(link.Locations), 1)
		if link.Undefined {
			undefined = append(undefined, fmt.Sprintf("%s (%s)", s.Name, s.Spec))
		}
		if c := link.Constant; c != nil {
			constants++
			if outcomes[c.Outcome]++; c.Outcome == constant.Differs {
				differing = append(differing, fmt.Sprintf("%s is %s in %s, but %s at %s", s.Name, c.Want, s.Spec, c.Got, c.Symbols[0].Location("")))
			}
		}
	}
	writeList(out, "Functions and types that no code defines by name", undefined)
	writeList(out, "Constants that differ", differing)
	fmt.Fprintf(out, "%s, %d with matching code.\n", plain.Count(len(links), "statement"), placed)
	if constants > 0 {
		fmt.Fprintf(out, "%s: %d equal, %d different, %d with several values, %d undecided, %d not in the code.\n", plain.Count(constants, "constant"),
			outcomes[constant.Equal], outcomes[constant.Differs], outcomes[constant.Varies], outcomes[constant.Undecided], outcomes[constant.Absent])
	}
}

func writeList(out io.Writer, title string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintln(out, title)
	for _, item := range items {
		fmt.Fprintln(out, " ", plain.Line(item))
	}
	fmt.Fprintln(out)
}
