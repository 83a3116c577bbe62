package format

import (
	"errors"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// The Markdown parser's work grows with the square of each of these, and of the depth of nesting.
const (
	// maxLinked is the size in bytes of the longest paragraph whose links are read.
	maxLinked = 16 << 10
	// maxMissingCells is how many cells the short rows of a document's tables may lack.
	maxMissingCells = 100_000
)

var errRagged = errors.New("its tables have far more columns than their rows have cells")

// checkShape refuses nesting and tables that are past all reason.
func checkShape(source string) error {
	columns, missing := 0, 0
	for line := range strings.Lines(source) {
		switch bars := strings.Count(line, "|"); {
		case nesting(line) > maxNesting:
			return errNesting
		case line == "\n":
			columns = 0
		case strings.Contains(line, "-") && strings.Trim(line, "|-:> \t\n") == "":
			columns = max(columns, bars-1)
		default:
			missing += max(columns-bars-1, 0)
		}
		if missing > maxMissingCells {
			return errRagged
		}
	}
	return nil
}

// nesting is how deep in quotations and lists a line can be, if it opens any.
func nesting(line string) int {
	marks := line[:len(line)-len(strings.TrimLeft(line, ">-*+.)0123456789 \t"))]
	depth := strings.Count(marks, ">")
	for _, marker := range [...]string{"- ", "* ", "+ ", ". ", ") "} {
		depth += strings.Count(marks, marker)
	}
	if depth == 0 {
		return 0
	}
	return depth + len(expandTabs(line[:indentOf(line)]))/2
}

// longParagraphs takes each line of a paragraph over maxLinked as plain text.
type longParagraphs struct{}

func (longParagraphs) Trigger() []byte { return []byte("![]<`") }

func (longParagraphs) Parse(paragraph ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if lines := paragraph.Lines(); lines.At(lines.Len()-1).Stop-lines.At(0).Start <= maxLinked {
		return nil
	}
	_, rest := block.PeekLine()
	block.AdvanceLine()
	return ast.NewTextSegment(rest)
}
