package format

import "strings"

// withoutBoxes takes off the marks of the notes and tabs that site generators add
// to Markdown: ":::note" with its closing ":::", and `!!! note "Title"` or
// `=== "Tab"` with the indentation of what follows. A title stays as a paragraph.
func withoutBoxes(source string) string {
	const boxIndent = "    "
	var out strings.Builder
	out.Grow(len(source))
	open, fenced := 0, false
	for line := range strings.Lines(source) {
		for depth := 0; depth < open && line != "\n"; depth++ {
			var inside bool
			if line, inside = strings.CutPrefix(line, boxIndent); !inside {
				open = depth
			}
		}
		mark := line[:min(len(line), len(boxIndent))]
		switch {
		case strings.HasPrefix(mark, "```"), strings.HasPrefix(mark, "~~~"):
			fenced = !fenced
		case fenced:
		case mark == "!!! ", mark == "??? ", mark == "???+", strings.HasPrefix(line, `=== "`):
			_, title, _ := strings.Cut(line, `"`)
			line = "\n" + strings.TrimSuffix(title, "\"\n") + "\n\n"
			open++
		case strings.HasPrefix(mark, ":::"):
			_, title, _ := strings.Cut(strings.TrimLeft(line, ": "), " ")
			line = "\n" + title + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}
