// Package brief renders the data of tasks: specification, scope, properties,
// findings and code, each the same way for every phase.
package brief

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"speca/internal/evidence"
	"speca/internal/record"
)

// Spec is a specification indexed for rendering.
type Spec struct {
	*record.Specification
	Passages map[string]record.Passage

	document    map[*record.Section]*record.Document
	position    map[*record.Section]int
	definitions map[string][]definition // by name, the one that holds last
}

// definition is the text that defines a name in one document.
type definition struct{ document, text string }

// NewSpec indexes spec.
func NewSpec(spec *record.Specification) *Spec {
	s := &Spec{
		Specification: spec,
		Passages:      spec.Passages(),
		document:      map[*record.Section]*record.Document{},
		position:      map[*record.Section]int{},
		definitions:   map[string][]definition{},
	}
	for document, section := range spec.Sections() {
		s.document[section], s.position[section] = document, len(s.position)
		// A linked document has no statements, but its headings name what it defines.
		// It may be an older version, so it yields to what is audited.
		if names := identifiers(section.Heading); len(names) == 1 && (s.definitions[names[0]] == nil || len(section.Statements) > 0) {
			s.definitions[names[0]] = append(s.definitions[names[0]], definition{document.Name, section.Text})
		}
	}
	for _, statement := range spec.Statements() {
		if statement.Name != "" && statement.Form != record.Assertion {
			s.definitions[statement.Name] = append(s.definitions[statement.Name], definition{statement.Spec, statement.Quote})
		}
	}
	return s
}

// Binding returns the sections that have statements, in two groups: those with
// a MUST, which are paid for first, and the others.
func (s *Spec) Binding() (must, other []*record.Section) {
	for _, section := range s.Sections() {
		if HasMust(section) {
			must = append(must, section)
		} else if len(section.Statements) > 0 {
			other = append(other, section)
		}
	}
	return must, other
}

// HasMust reports whether any statement of the section is a MUST.
func HasMust(section *record.Section) bool {
	return slices.ContainsFunc(section.Statements, func(s record.Statement) bool { return s.Level == record.Must })
}

// Heading names a section and its place in its document.
func (s *Spec) Heading(section *record.Section) string {
	path := append([]string{s.document[section].Name}, section.Parents...)
	return "## " + strings.Join(append(path, strings.TrimSpace(section.Number+" "+section.Heading)), " > ")
}

// Text renders sections in document order, as many of the first ones as fit in
// room, and then, in what room is left, the definitions that they use.
func (s *Spec) Text(sections []*record.Section, room int) string {
	var shown []*record.Section
	for _, section := range sections {
		if !slices.Contains(shown, section) && len(section.Text) <= room {
			shown = append(shown, section)
			room -= len(section.Text)
		}
	}
	slices.SortFunc(shown, func(a, b *record.Section) int { return s.position[a] - s.position[b] })
	var text strings.Builder
	for _, section := range shown {
		fmt.Fprintf(&text, "%s\n%s\n\n", s.Heading(section), section.Text)
	}
	return text.String() + s.Definitions(text.String(), room)
}

// Definitions renders those that text uses and does not hold, within room.
func (s *Spec) Definitions(text string, room int) string {
	const most = 8 << 10
	room = min(room, most)
	var out strings.Builder
	seen := map[string]bool{}
	for _, name := range identifiers(text) {
		if seen[name] || s.definitions[name] == nil {
			continue
		}
		d := s.define(name, text)
		if !seen[d.text] && out.Len()+len(d.text) <= room && !strings.Contains(text, d.text) {
			fmt.Fprintf(&out, "## Defined in %s: %s\n%s\n\n", d.document, name, d.text)
		}
		seen[name], seen[d.text] = true, true
	}
	return out.String()
}

// define prefers a definition in one of the documents that text is from.
func (s *Spec) define(name, text string) definition {
	all := s.definitions[name]
	for _, d := range slices.Backward(all) {
		if strings.Contains(text, "## "+d.document+" > ") {
			return d
		}
	}
	return all[len(all)-1]
}

// Says reports whether quote is a passage of the specification.
func (s *Spec) Says(quote string) bool {
	for _, section := range s.Sections() {
		if evidence.Quoted(section.Text, quote) {
			return true
		}
	}
	return false
}

// identifiers returns the words of text that are spelled like names, not like prose.
func identifiers(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return slices.DeleteFunc(words, func(word string) bool {
		joined := strings.ContainsAny(strings.Trim(word, "_-"), "_-")
		camel := strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(strings.TrimSuffix(word, "s"), unicode.IsLower)
		return !joined && !camel
	})
}
