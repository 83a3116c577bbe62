package record

import "iter"

// Specification is the result of 01a, stored as 01a_STATE.json.
type Specification struct {
	FormatVersion int        `json:"format_version"`
	Documents     []Document `json:"found_specs"`
	// FromTarget is set when no source was given and the target's own documentation stands in.
	FromTarget bool `json:"from_target,omitempty"`
	// Limits is what --section narrowed the statements to.
	Limits []string `json:"sections,omitempty"`
	// Suggested lists documents that were linked or cited but not read, most relevant first.
	Suggested []string  `json:"suggested,omitempty"`
	Failures  []Omitted `json:"failures,omitempty"`
}

// Omitted names a file or address that was left out, and why.
type Omitted struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Document is one source of the specification.
type Document struct {
	// Name is short, unique within the specification and the same on every machine.
	Name   string `json:"name"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	SHA256 string `json:"sha256"`
	// Sections are in document order.
	Sections []Section `json:"sections"`
}

// Section is the text under one heading. A very long one is cut into several.
type Section struct {
	ID      string   `json:"spec_section_id"`
	Number  string   `json:"number,omitempty"`
	Heading string   `json:"heading"`
	Parents []string `json:"parents,omitempty"` // enclosing headings, outermost first
	// Text has one paragraph or list item a line; code and grammar keep their own lines.
	Text string `json:"text"`
	// Statements is empty where the section is only context: it prescribes nothing,
	// --section leaves it out, or its document was merely linked.
	Statements []Statement `json:"statements,omitempty"`
}

// Level is how strongly a statement binds.
type Level string

// The levels. Negations have the level of their keyword.
const (
	Must   Level = "MUST"
	Should Level = "SHOULD"
	May    Level = "MAY"
	Plain  Level = "PLAIN" // no keyword: prose whose force the model must judge
)

// Form is the way a statement is written.
type Form string

// The forms of statements.
const (
	Prose     Form = "prose"
	Grammar   Form = "grammar"
	Constant  Form = "constant"
	Function  Form = "function"  // pseudo-code or a type definition, whole
	Assertion Form = "assertion" // one assertion inside a Function
)

// Statement is one verbatim requirement.
type Statement struct {
	ID      string `json:"id"`
	Spec    string `json:"spec"`    // the document's name
	Section string `json:"section"` // the section's number, or else its heading
	Level   Level  `json:"level"`
	Form    Form   `json:"form"`
	// Name is the function, constant or grammar rule that the statement defines or asserts in.
	Name string `json:"name,omitempty"`
	// Value is a constant's value as written.
	Value string `json:"value,omitempty"`
	// Quote stands in the section's Text at byte Offset.
	Quote  string `json:"quote"`
	Offset int    `json:"offset"`
	LeadIn string `json:"lead_in,omitempty"`
	// Bound is the symbol that a doc comment documents.
	Bound *Location `json:"bound,omitempty"`
}

// Sections yields every section with its document, in order.
func (s *Specification) Sections() iter.Seq2[*Document, *Section] {
	return func(yield func(*Document, *Section) bool) {
		for d := range s.Documents {
			document := &s.Documents[d]
			for i := range document.Sections {
				if !yield(document, &document.Sections[i]) {
					return
				}
			}
		}
	}
}

// Statements yields every statement with its section, in order.
func (s *Specification) Statements() iter.Seq2[*Section, *Statement] {
	return func(yield func(*Section, *Statement) bool) {
		for _, section := range s.Sections() {
			for i := range section.Statements {
				if !yield(section, &section.Statements[i]) {
					return
				}
			}
		}
	}
}

// Digest changes when the text of the specification does.
func (s *Specification) Digest() string {
	var parts []string
	for _, section := range s.Sections() {
		parts = append(parts, section.Heading, section.Text)
	}
	return Digest(parts...)
}

// Passage is a statement in its section.
type Passage struct {
	Section   *Section
	Statement *Statement
}

// Passages indexes the statements by id.
func (s *Specification) Passages() map[string]Passage {
	passages := map[string]Passage{}
	for section, statement := range s.Statements() {
		passages[statement.ID] = Passage{section, statement}
	}
	return passages
}
