package statement

import (
	"cmp"
	"strings"

	"speca/internal/record"
	"speca/internal/spec/format"
)

// Comment is a doc comment without its comment marks.
type Comment struct {
	Symbol record.Location
	Text   string
}

// CutComments makes a section of each doc comment of one file, with its statements bound to its symbol.
func CutComments(comments []Comment, name string) []record.Section {
	c := newCutter(&format.Document{}, name, name)
	for _, comment := range comments {
		first := len(c.sections)
		c.section, c.outer = record.Section{Heading: cmp.Or(comment.Symbol.Symbol, name)}, nil
		c.headings = []openHeading{{}}
		for _, block := range format.DocComment(comment.Text).Blocks {
			c.addCommentBlock(block)
		}
		c.flush()
		for _, section := range c.sections[first:] {
			for i := range section.Statements {
				section.Statements[i].Bound = &comment.Symbol
			}
		}
	}
	return c.sections
}

// addCommentBlock takes a heading such as "Errors" as the lead-in of what follows, and all code as an example.
func (c *cutter) addCommentBlock(block format.Block) {
	current := &c.headings[0].force
	switch {
	case block.Kind == format.Heading:
		*current = forceOf(block.Text, 2)
		c.write(block)
		c.outer = []outerBlock{{depth: -1, leadIn: block.Text, level: record.Plain}}
	case block.Kind == format.Code, isCreditTag(block.Text), strings.Contains(block.Text, "-------"):
		c.write(block)
	default:
		c.add(block)
	}
}

func isCreditTag(text string) bool {
	tag, _, _ := strings.Cut(text, " ")
	switch tag {
	case "@author", "@title", "@since", "@version", "@see", "@example", "@copyright", "@license", "@inheritdoc", "@custom:security-contact":
		return true
	}
	return false
}
