package format

import (
	"slices"
	"strings"
	"unicode"
)

// Text reads plain text as RFCs lay it out: blank lines part the blocks, and
// indentation shows what belongs to what. Unindented text is read too.
func Text(source string) (*Document, error) {
	lines := unpaginate(source)
	r := textReader{document: &Document{}, indented: mostlyIndented(lines)}
	r.chunks(r.titlePage(splitChunks(lines)))
	return r.document, nil
}

type textReader struct {
	document *Document
	// indented is set where the body is indented, so that only headings start at the margin.
	indented bool
	// underlinedOnly is set where a number alone makes no heading.
	underlinedOnly bool
	// underlines are the characters that have underlined headings, in the order of their levels.
	underlines []byte
	// code holds the lines of a code block that the next chunk may continue.
	code []string
}

func mostlyIndented(lines []string) bool {
	balance := 0
	for _, line := range lines {
		if indentOf(line) > 0 {
			balance++
		} else if len(line) > 50 {
			balance -= 5
		}
	}
	return balance > 0
}

// splitChunks groups lines into the runs between blank ones.
func splitChunks(lines []string) [][]string {
	var chunks [][]string
	for len(lines) > 0 {
		end := slices.Index(lines, "")
		if end < 0 {
			return append(chunks, lines)
		}
		if end > 0 {
			chunks = append(chunks, lines[:end])
		}
		lines = lines[end+1:]
	}
	return chunks
}

// titlePage takes the number and title from the head of an RFC or draft, and returns what follows.
func (r *textReader) titlePage(chunks [][]string) [][]string {
	if len(chunks) < 3 {
		return chunks
	}
	for _, line := range chunks[0] {
		rest, numbered := strings.CutPrefix(line, "Request for Comments:")
		if words := strings.Fields(rest); numbered && len(words) > 0 && isDigits(words[0]) {
			r.document.Standard = "rfc" + words[0]
		} else if !strings.HasPrefix(line, "Internet-Draft ") {
			continue
		}
		r.document.Title = unwrap(chunks[1])
		return chunks[2:]
	}
	return chunks
}

func (r *textReader) chunks(chunks [][]string) {
	for _, chunk := range chunks {
		r.chunk(chunk)
	}
	r.endCode()
}

func (r *textReader) chunk(lines []string) {
	if block, used := r.heading(lines); used > 0 {
		r.endCode()
		r.document.add(block)
		if lines = lines[used:]; len(lines) == 0 {
			return
		}
	}
	if inner := aside(lines); inner != nil {
		for _, chunk := range splitChunks(inner) {
			r.body(chunk)
		}
		return
	}
	r.body(lines)
}

// heading reads a heading at the start of a chunk, and says how many lines it takes.
func (r *textReader) heading(lines []string) (Block, int) {
	if len(lines) > 2 && isRule(lines[0]) && lines[2] == lines[0] && !strings.HasPrefix(lines[0], "+") {
		return heading(0, lines[1]), 3
	}
	if len(lines) > 1 && isRule(lines[1]) && !isRule(lines[0]) && indentOf(lines[0]) == 0 {
		if !slices.Contains(r.underlines, lines[1][0]) {
			r.underlines = append(r.underlines, lines[1][0])
		}
		return heading(slices.Index(r.underlines, lines[1][0])+1, lines[0]), 2
	}
	atMargin := indentOf(lines[0]) == 0
	if r.underlinedOnly || !atMargin && len(lines) > 1 || len(lines[0]) > 100 {
		return Block{}, 0
	}
	block, used := heading(1, lines[0]), 1
	block.Depth += strings.Count(block.Label, ".")
	title := !endsSentence(block.Text) && !strings.ContainsAny(block.Text, "{}=;|") && strings.ContainsFunc(block.Text, unicode.IsLetter)
	switch {
	case strings.Contains(block.Text, "....") || strings.Contains(block.Text, ". . ."): // an entry in a table of contents
		return Block{}, 0
	case r.indented && atMargin && block.Label != "":
		// A long heading wraps to the column where its words began.
		for used < len(lines) && indentOf(lines[used]) > 3 && wraps(lines[used-1], lines[used]) {
			used++
		}
		if block.Text = heading(0, unwrap(lines[:used])).Text; isRequirement(block.Text) {
			return Block{}, 0
		}
	case !title, isRequirement(block.Text):
		return Block{}, 0
	case r.indented && atMargin && len(lines) == 1 && unicode.IsUpper(rune(lines[0][0])):
		if r.code != nil && !strings.ContainsFunc(block.Text, unicode.IsLower) && !strings.Contains(block.Text, " ") && indentOf(r.code[0]) == 0 {
			return Block{}, 0 // a keyword in code that was moved to the margin
		}
	case strings.Contains(block.Label, ".") && unicode.IsUpper(rune(block.Text[0])) && len(strings.Fields(block.Text)) <= 10 && !hasKeyword(block.Text):
	case atMargin && block.Label != "" && len(lines) == 1 && len(strings.Fields(block.Text)) <= 8 && !hasKeyword(block.Text):
	default:
		return Block{}, 0
	}
	return block, used
}

// isRequirement tells a sentence with a keyword from a title such as "Use of MUST".
func isRequirement(text string) bool {
	return hasKeyword(text) && (endsSentence(text) || len(strings.Fields(text)) > 3)
}

// isRule reports whether a line is one punctuation mark, repeated from the margin.
func isRule(line string) bool {
	return len(line) >= 3 && strings.ContainsRune("=-~^\"*#+'`", rune(line[0])) && strings.Trim(line, line[:1]) == ""
}

// aside gives the lines of a note that is set off by a bar on its left, or nil.
func aside(lines []string) []string {
	var inner []string
	for _, line := range lines {
		indent := indentOf(line)
		rest, barred := strings.CutPrefix(line[indent:], "|")
		if !barred || strings.HasSuffix(rest, " |") || rest != "" && !strings.HasPrefix(rest, "  ") {
			return nil
		}
		inner = append(inner, strings.TrimRight(line[:indent]+rest, " "))
	}
	return inner
}

func (r *textReader) body(lines []string) {
	if rows := gridTable(lines); rows != nil {
		r.endCode()
		r.document.Blocks = append(r.document.Blocks, rows...)
		return
	}
	if isCode(lines, r.code) || r.isFieldSample(lines) {
		if r.code != nil {
			r.code = append(r.code, "")
		}
		r.code = append(r.code, lines...)
		return
	}
	r.endCode()
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || startsBlock(lines[start:i], lines[i]) {
			r.document.add(paragraph(lines[start:i]))
			start = i
		}
	}
}

// isFieldSample recognises lines such as "Connection: close", set in under a paragraph or inside its sentence.
func (r *textReader) isFieldSample(lines []string) bool {
	if len(r.document.Blocks) == 0 {
		return false
	}
	last := r.document.Blocks[len(r.document.Blocks)-1]
	name, value, _ := strings.Cut(strings.TrimLeft(lines[0], " "), ": ")
	return last.Kind == Paragraph && (last.Depth < 2*indentOf(lines[0]) || strings.HasSuffix(last.Text, ",")) &&
		isWord(name) && value != "" && value[0] != ' ' && !endsSentence(lines[len(lines)-1]) && !slices.ContainsFunc(lines, hasKeyword)
}

func (r *textReader) endCode() {
	if r.code != nil {
		r.document.add(Block{Kind: Code, Depth: 2*indentOf(r.code[0]) + 1, Text: Dedent(r.code)})
		r.code = nil
	}
}

// startsBlock reports whether line, with no blank line before it, starts a new item or paragraph.
func startsBlock(current []string, line string) bool {
	last := current[len(current)-1]
	if marker := listMarker(line); marker != "" {
		inItem := listMarker(current[0])
		return strings.HasSuffix(last, ":") || inItem != "" && (indentOf(line) <= indentOf(current[0]) || !wraps(last, line)) ||
			inItem == "" && endsSentence(last) && !wraps(last, line)
	}
	return len(current) > 1 && indentOf(line) < indentOf(last)
}

func paragraph(lines []string) Block {
	block := Block{Depth: 2 * indentOf(lines[0]), Text: unwrap(lines)}
	if marker := listMarker(lines[0]); marker != "" {
		block.Kind, block.Label, block.Depth = Item, marker, block.Depth+1
		block.Text = strings.TrimSpace(block.Text[len(marker):])
		if len(marker) == 1 || marker == "•" {
			block.Label = "-"
		}
		return block
	}
	if len(lines) > 1 && indentOf(lines[1]) > indentOf(lines[0]) {
		// A hanging paragraph: its term ends at a double space, or with a short first line.
		term, _, spaced := strings.Cut(strings.TrimSpace(lines[0]), "  ")
		if !strings.HasSuffix(term, ".") && (spaced || !wraps(lines[0], lines[1])) {
			block.Term = squeeze(term)
		}
	}
	return block
}

// listMarker gives the "o", "3." or "(b)" with which a line starts a list item, or nothing.
func listMarker(line string) string {
	marker, rest, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
	if rest == "" {
		return ""
	}
	switch marker {
	case "o", "*", "-", "+", "•", "#.":
		return marker
	}
	if end := len(marker) - 1; end > 0 && (marker[end] == '.' || marker[end] == ')') {
		count := strings.TrimPrefix(marker[:end], "(")
		if isDigits(count) && len(count) <= 2 || len(count) == 1 && unicode.IsLetter(rune(count[0])) {
			return marker
		}
	}
	return ""
}

// unwrap joins lines, with no space where one ended inside a hyphenated word or a path.
func unwrap(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 && !endsInsideWord(lines[i-1], line) {
			text.WriteByte(' ')
		}
		text.WriteString(squeeze(line))
	}
	return text.String()
}

func endsInsideWord(line, next string) bool {
	end := len(line) - 1
	if end < 1 || line[end] != '-' && line[end] != '/' || line[end-1] == ' ' || line[end-1] == '-' {
		return false
	}
	next = strings.TrimSpace(next)
	return !strings.HasPrefix(next, "and ") && !strings.HasPrefix(next, "or ")
}
