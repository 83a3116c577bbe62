package report

import (
	"slices"
	"strings"

	"speca/internal/record"
)

// textLine is a paragraph, a list item, or a line of code or of a figure.
type textLine struct {
	Runs []run
	// Fixed lines keep their columns. Paragraphs have room below them.
	Fixed, Paragraph bool
}

// run is a stretch of text, with the innermost statement that it belongs to, if any.
type run struct {
	Text      string
	Statement *statementView
	First     bool
}

// cutRuns gives each byte of text to the shortest statement that holds it, since
// an assertion lies inside its function. A statement left with none follows the text.
func cutRuns(text string, statements []*statementView) (runs []run) {
	owners := make([]*statementView, len(text))
	for _, s := range slices.SortedStableFunc(slices.Values(statements), func(a, b *statementView) int { return len(b.Quote) - len(a.Quote) }) {
		if s.Offset >= 0 && s.Offset <= len(text) && strings.HasPrefix(text[s.Offset:], s.Quote) {
			for i := range len(s.Quote) {
				owners[s.Offset+i] = s
			}
		}
	}
	shown := map[*statementView]bool{}
	for start, end := 0, 0; start < len(text); start = end {
		owner := owners[start]
		for end < len(text) && owners[end] == owner {
			end++
		}
		runs, shown[owner] = append(runs, run{text[start:end], owner, !shown[owner]}), true
	}
	for _, s := range statements {
		if !shown[s] {
			runs = append(runs, run{Text: "\n"}, run{s.Quote, s, true})
		}
	}
	return runs
}

// cutLines cuts runs again at the ends of lines. A section does not record which
// of its lines are prose, so their looks decide how they are set.
func cutLines(runs []run) []textLine {
	lines := []textLine{{}}
	for _, r := range runs {
		for i, text := range strings.Split(r.Text, "\n") {
			if i > 0 {
				lines = append(lines, textLine{})
			}
			if line := &lines[len(lines)-1]; text != "" {
				line.Runs, r.First = append(line.Runs, run{text, r.Statement, r.First}), false
				line.Fixed = line.Fixed || r.Statement != nil && r.Statement.Form != record.Prose
			}
		}
	}
	for i := range lines {
		var whole strings.Builder
		for _, r := range lines[i].Runs {
			whole.WriteString(r.Text)
		}
		text, line := strings.TrimSpace(whole.String()), &lines[i]
		line.Fixed = line.Fixed || strings.Contains(text, "  ") || strings.IndexAny(text, "+|") == 0 && !strings.HasPrefix(text, "+ ")
		line.Paragraph = !line.Fixed && (len(text) > 80 || strings.TrimRight(text, ".:;?!。") != text)
		// A short line after a fixed one is most likely more of the same.
		line.Fixed = line.Fixed || !line.Paragraph && i > 0 && lines[i-1].Fixed
	}
	return lines
}
