package brief

import (
	"fmt"
	"slices"
	"strings"
)

// lookupRoom is the most that one lookup shows: a whole section, however long.
const lookupRoom = 20 << 10

// Lookup shows the sections with the number or heading given or, failing that,
// the paragraphs that contain every word of the query. It reaches the whole
// specification, also what is outside the audit.
func (s *Spec) Lookup(query string) string {
	query = strings.ToLower(strings.Trim(query, " §.`"))
	words := strings.Fields(query)
	var sections, paragraphs []string
	for _, section := range s.Sections() {
		heading := strings.ToLower(section.Heading)
		if query != "" && (section.Number == strings.TrimPrefix(query, "section ") || strings.Trim(heading, "`") == query || slices.Contains(identifiers(heading), query)) {
			sections = append(sections, s.Heading(section)+"\n"+section.Text)
		}
		for paragraph := range strings.Lines(section.Text) {
			lower := strings.ToLower(paragraph)
			if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
				paragraphs = append(paragraphs, s.Heading(section)+"\n"+strings.TrimSpace(paragraph))
			}
		}
	}
	if sections == nil {
		sections = paragraphs
	}
	if sections == nil {
		return "No section has that number or heading, and no paragraph has all of those words.\n"
	}
	var out strings.Builder
	for i, text := range sections {
		if i > 0 && out.Len()+len(text) > lookupRoom {
			fmt.Fprintf(&out, "%d more not shown; ask for a section, or add a word.\n", len(sections)-i)
			break
		}
		out.WriteString(text + "\n\n")
	}
	return out.String()
}
