package format

import (
	"strings"
	"unicode"
)

// isCode tells code, grammar and figures from prose, in a format that does not
// mark them. before holds the code that directly precedes the lines, if any.
func isCode(lines, before []string) bool {
	first := strings.Fields(lines[0])
	if len(first) > 1 && (first[0] == ">>>" || first[1] == "=" || first[1] == "=/" || first[1] == "::=" || first[1] == ":=") {
		return true
	}
	if isDefinition(lines) {
		return false
	}
	last := lines[len(lines)-1]
	marker := listMarker(lines[0])
	var tokens, words, laidOut int
	keyword := false
	for _, line := range lines {
		line = strings.TrimLeft(line, " ")
		if isLaidOut(line, marker != "") {
			laidOut++
		}
		keyword = keyword || hasKeyword(line)
		for token := range strings.FieldsSeq(line) {
			tokens++
			if isWord(token) {
				words++
			}
		}
	}
	wordy := 2*words >= tokens
	switch {
	case strings.HasSuffix(last, ".") && !strings.HasSuffix(last, "..") && wordy && 2*laidOut <= len(lines):
		return false
	case 3*laidOut >= len(lines):
		return true
	case keyword || marker != "" || strings.HasSuffix(last, ":") && wordy || strings.HasSuffix(last, ".") && 4*words >= tokens:
		return false
	case before != nil && indentOf(lines[0]) > indentOf(before[0]) && !isCaption(lines[0]):
		return true
	}
	return !wordy && !isCaption(lines[0]) || len(lines) > 2 && !wraps(lines[0], lines[1]) && !wraps(lines[1], lines[2]) && !hasItems(lines)
}

// isDefinition recognises a term with words about it in a second column, as older RFCs set them.
func isDefinition(lines []string) bool {
	term, text, _ := strings.Cut(strings.TrimLeft(lines[0], " "), "   ")
	if text = strings.TrimLeft(text, " "); text == "" || len(term) > 24 || strings.ContainsAny(term, "|+;=") {
		return false
	}
	column := len(lines[0]) - len(text)
	parts := []string{text}
	for _, line := range lines[1:] {
		if indentOf(line) != column {
			return false
		}
		parts = append(parts, line[column:])
	}
	text = strings.Join(parts, " ")
	return !strings.Contains(text, "    ") && !strings.Contains(text, "/*") && IsProse(text)
}

// IsProse reports whether text is mostly words, with no drawing in it.
func IsProse(text string) bool {
	tokens, words := 0, 0
	for token := range strings.FieldsSeq(text) {
		if tokens++; isWord(token) && len(token) > 1 && strings.Trim(token, "abcdef") != "" {
			words++
		}
	}
	return words >= 3 && 5*words >= 3*tokens && !strings.Contains(text, "---") && !strings.Contains(text, "+-")
}

// isLaidOut reports whether a line has the marks of code, columns or drawing.
func isLaidOut(line string, inItem bool) bool {
	if strings.Contains(line, "+-") || strings.Contains(line, "---") || strings.HasPrefix(line, "}") || strings.HasSuffix(line, "{") ||
		strings.HasPrefix(line, "/*") || strings.HasSuffix(line, "*/") || strings.HasSuffix(line, " |") {
		return true
	}
	return !inItem && (strings.Contains(line, "    ") || strings.HasSuffix(line, ";") && strings.Count(line, " ") < 4)
}

func isWord(token string) bool {
	token = strings.Trim(token, `.,;:()"'|_*`)
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' })
}

func hasKeyword(text string) bool {
	return strings.Contains(text, "MUST") || strings.Contains(text, "SHOULD") || strings.Contains(text, "SHALL") || strings.Contains(text, "MAY")
}

func hasItems(lines []string) bool {
	marker := listMarker(lines[len(lines)-1])
	return marker != ""
}

func isCaption(line string) bool {
	line = strings.TrimLeft(line, " ")
	return strings.HasPrefix(line, "Figure ") || strings.HasPrefix(line, "Table ")
}

// gridTable reads a table drawn with + - = and |. It returns nil for any other drawing.
func gridTable(lines []string) []Block {
	top := strings.TrimSpace(lines[0])
	if len(lines) < 4 || !isBorder(top) || strings.Contains(top, "+-+") || strings.Count(top, "+") < 3 {
		return nil
	}
	columns, depth := strings.Count(top, "+")-1, 2*indentOf(lines[0])+1
	var bands [][][]string // the cells of each line, between borders
	for _, line := range lines {
		if line = strings.TrimSpace(line); isBorder(line) {
			bands = append(bands, nil)
			continue
		}
		cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
		if len(cells) != columns {
			return nil
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], cells)
	}
	// Where only the header is ruled off, a row starts at each line that fills the first column.
	ruled := len(bands) > 3
	var rows []Block
	for i, band := range bands {
		start := 0
		for j := 1; j <= len(band); j++ {
			if j == len(band) || i > 0 && !ruled && strings.TrimSpace(band[j][0]) != "" {
				if block := gridRow(band[start:j], depth); block.Text != "" {
					rows = append(rows, block)
				}
				start = j
			}
		}
	}
	if len(rows) < 2 {
		return nil
	}
	rows[0].Kind = Header
	return rows
}

func isBorder(line string) bool {
	return strings.HasPrefix(line, "+") && strings.Trim(line, "+-=") == ""
}

func gridRow(lines [][]string, depth int) Block {
	cells := make([]string, len(lines[0]))
	for column := range cells {
		var parts []string
		for _, line := range lines {
			if part := strings.TrimSpace(line[column]); part != "" {
				parts = append(parts, part)
			}
		}
		cells[column] = unwrap(parts)
	}
	return row(Row, depth, cells)
}
