// Package statement cuts documents into sections and verbatim statements.
package statement

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"speca/internal/record"
	"speca/internal/spec/format"
)

// maxSection is the size in bytes past which a section goes on in another part.
const maxSection = 16 << 10

// Cut divides a document into sections with their statements. Statements carry
// name; ids are made from identity, which no other document may have.
func Cut(document *format.Document, name, identity string) []record.Section {
	c := newCutter(document, name, identity)
	for i, block := range document.Blocks {
		if block.Kind == format.Heading {
			c.enter(block, i == 0)
		} else {
			c.add(block)
		}
	}
	c.flush()
	return c.sections
}

// cutter builds the sections of one document.
type cutter struct {
	name, identity string
	style          style
	sections       []record.Section
	// seen counts what ids have been made from, to number repeats.
	seen map[string]int

	headings []openHeading // outermost first
	section  record.Section
	text     strings.Builder
	// outer holds the blocks that the next one may belong to, outermost first.
	outer   []outerBlock
	columns format.Block // the header of the current table
}

type openHeading struct {
	format.Block
	force force
}

// outerBlock is a paragraph or item as the blocks under it see it.
type outerBlock struct {
	depth  int
	item   bool
	leadIn string
	level  record.Level
}

func newCutter(document *format.Document, name, identity string) *cutter {
	c := &cutter{name: name, identity: identity, style: styleOf(document), seen: map[string]int{}}
	c.section.Heading = document.Title
	if document.Title == "" {
		c.section.Heading = name
	}
	return c
}

// enter starts the section under a heading.
func (c *cutter) enter(heading format.Block, first bool) {
	c.flush()
	for len(c.headings) > 0 && c.headings[len(c.headings)-1].Depth >= heading.Depth {
		c.headings = c.headings[:len(c.headings)-1]
	}
	c.section, c.outer = record.Section{Number: heading.Label, Heading: heading.Text}, nil
	for _, parent := range c.headings {
		c.section.Parents = append(c.section.Parents, strings.TrimPrefix(parent.Label+". "+parent.Text, ". "))
	}
	force := c.force()
	// A title such as "Example protocol" says nothing about the force of what is under it.
	if isTitle := first && heading.Text == c.style.title; !isTitle {
		force = max(force, forceOf(heading.Text, len(c.headings)))
	}
	c.headings = append(c.headings, openHeading{heading, force})
	if keywordLevel(heading.Text) != record.Plain && strings.Count(heading.Text, " ") >= 2 && heading.Text != strings.ToUpper(heading.Text) {
		c.add(format.Block{Kind: format.Paragraph, Text: heading.Text}) // a requirement written as a heading
	}
}

func (c *cutter) force() force {
	if len(c.headings) == 0 {
		return normative
	}
	return c.headings[len(c.headings)-1].force
}

// add appends a block to the section, with its statements.
func (c *cutter) add(block format.Block) {
	if c.text.Len()+len(block.Text) > maxSection {
		c.flush()
	}
	for len(c.outer) > 0 && c.outer[len(c.outer)-1].depth >= block.Depth {
		c.outer = c.outer[:len(c.outer)-1]
	}
	parent := outerBlock{level: record.Plain}
	if len(c.outer) > 0 {
		parent = c.outer[len(c.outer)-1]
	}
	start := c.write(block)

	var found []record.Statement
	switch block.Kind {
	case format.Code:
		found = c.style.code(block, parent)
	case format.Header:
		c.columns = block
	case format.Row:
		found = c.style.row(block, c.columns, parent)
	default:
		var outer outerBlock
		found, outer = c.style.prose(block, parent)
		c.outer, c.columns = append(c.outer, outer), format.Block{}
	}
	for _, statement := range found {
		if c.force().admits(statement) && !c.repeatsDefinition(statement) {
			statement.Offset += start
			c.keep(statement)
		}
	}
}

// write puts a block on a line of its own, and returns where its text starts.
func (c *cutter) write(block format.Block) int {
	if c.text.Len() > 0 {
		c.text.WriteByte('\n')
	}
	if block.Kind == format.Paragraph || block.Kind == format.Item {
		for _, outer := range c.outer {
			if outer.item {
				c.text.WriteString("  ")
			}
		}
	}
	if block.Kind == format.Item {
		c.text.WriteString(block.Label + " ")
	}
	start := c.text.Len()
	c.text.WriteString(block.Text)
	return start
}

// repeatsDefinition reports whether an appendix gives a definition that the document has already given.
func (c *cutter) repeatsDefinition(statement record.Statement) bool {
	if statement.Name == "" || statement.Form == record.Assertion {
		return false
	}
	key := "definition\x00" + essence(statement.Quote)
	c.seen[key]++
	inAppendix := c.section.Number != "" && unicode.IsLetter(rune(c.section.Number[0]))
	return c.seen[key] > 1 && inAppendix
}

func (c *cutter) keep(statement record.Statement) {
	statement.ID = c.id("ST", essence(statement.Quote))
	statement.Spec, statement.Section = c.name, c.section.Number
	if statement.Section == "" {
		statement.Section = c.section.Heading
	}
	c.section.Statements = append(c.section.Statements, statement)
}

// flush ends the current section, or part of one. A heading with nothing under it leaves none.
func (c *cutter) flush() {
	if c.text.Len() == 0 {
		return
	}
	c.section.ID, c.section.Text = c.id("SEC", ""), c.text.String()
	c.section.Statements = slices.Clip(c.section.Statements)
	c.sections = append(c.sections, c.section)
	c.section.Statements = nil
	c.text.Reset()
}

// id leaves out the section's number, so that ids outlive a renumbering.
func (c *cutter) id(prefix, quote string) string {
	heading := ""
	if len(c.headings) > 0 {
		heading = essence(c.section.Heading)
	}
	id := record.ID(prefix, c.identity, heading, quote)
	if c.seen[id]++; c.seen[id] > 1 {
		return record.ID(prefix, c.identity, heading, quote, strconv.Itoa(c.seen[id]))
	}
	return id
}

// essence is text without the spacing and emphasis in which renderings of one document differ.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case ' ', '\u00a0', '\n', '\t', '_', '*', '`', '"', '“', '”':
			return -1
		}
		return r
	}, text)
}
