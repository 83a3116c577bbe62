package format

import (
	"fmt"
	"strings"
	"unicode"
)

// maxNesting is how deep the elements of a document may be nested.
const maxNesting = 500

var errNesting = fmt.Errorf("nested more than %d levels deep", maxNesting)

// Document is a specification with the marks of its file format taken off.
type Document struct {
	Title string
	// Standard is the number that the document gives itself, such as "rfc9112" or "eip-4844".
	Standard string
	Blocks   []Block
	Links    []Link
	// Base is the address that a page gives for its links to start from, if any.
	Base string
}

// Kind is what a block is.
type Kind int

// The kinds of blocks.
const (
	Paragraph Kind = iota
	Item           // the first paragraph of a list item
	Heading
	Code   // lines kept as they are: pseudo-code, grammar, a figure
	Header // the row that names a table's columns
	Row
)

// Block is a heading, a paragraph, a table row or a run of code.
type Block struct {
	Kind Kind
	// Depth orders headings among headings, and other blocks among other blocks:
	// a block belongs to the last one before it that is less deep.
	Depth int
	// Label is a heading's number, an item's marker or the language of code.
	Label string
	// Text is one line with single spaces, except in Code.
	Text string
	// Term is the start of Text where a paragraph opens with the name that it defines.
	Term  string
	Cells []string
}

// Link is an address as a document spells it.
type Link struct {
	Target string
	Text   string
}

// add appends a block unless it is empty.
func (d *Document) add(block Block) {
	if block.Text != "" {
		d.Blocks = append(d.Blocks, block)
	}
}

func heading(depth int, text string) Block {
	number, title := SplitNumber(squeeze(text))
	return Block{Kind: Heading, Depth: depth, Label: number, Text: title}
}

func row(kind Kind, depth int, cells []string) Block {
	if strings.Join(cells, "") == "" {
		return Block{}
	}
	return Block{Kind: kind, Depth: depth, Cells: cells, Text: "| " + strings.Join(cells, " | ") + " |"}
}

// SplitNumber takes "4.2. Frames" apart into "4.2" and "Frames", and
// "Appendix A. Notes" into "A" and "Notes". The number may be empty.
func SplitNumber(heading string) (number, title string) {
	rest, lettered := heading, false
	for _, word := range []string{"Appendix ", "APPENDIX ", "Annex ", "Section ", "§ ", "§"} {
		if after, ok := strings.CutPrefix(heading, word); ok {
			rest, lettered = after, true
			break
		}
	}
	first, title, _ := strings.Cut(rest, " ")
	number = strings.TrimRight(first, ".:")
	for i, part := range strings.Split(number, ".") {
		letter := i == 0 && len(part) == 1 && unicode.IsUpper(rune(part[0])) && (lettered || strings.Contains(first, "."))
		if !letter && (!isDigits(part) || len(part) > 3) {
			return "", heading
		}
	}
	if title = strings.TrimLeft(title, " -–—"); title == "" {
		return number, heading
	}
	return number, title
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// squeeze puts text on one line with single spaces.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Dedent joins lines without their common indentation, trailing spaces and outer blank lines.
func Dedent(lines []string) string {
	common := -1
	for _, line := range lines {
		if indent := indentOf(line); indent < len(line) && (common < 0 || indent < common) {
			common = indent
		}
	}
	var text strings.Builder
	for _, line := range lines {
		if indentOf(line) < len(line) {
			text.WriteString(strings.TrimRight(line[common:], " \t"))
		}
		text.WriteByte('\n')
	}
	return strings.Trim(text.String(), "\n")
}

// markItem turns the block at index first, if it is a paragraph, into the start of a list item.
func (d *Document) markItem(first, depth int, marker string) {
	if first < len(d.Blocks) && d.Blocks[first].Kind == Paragraph {
		block := &d.Blocks[first]
		block.Kind, block.Depth, block.Label = Item, depth, marker
	}
}
