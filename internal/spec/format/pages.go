package format

import (
	"strings"
	"time"
	"unicode"
)

// pageWidth is the column at which RFCs wrap.
const pageWidth = 72

// unpaginate gives the lines of a text without page footers and headers.
// A paragraph that a page break had cut is whole again.
func unpaginate(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	broken, headerDue := false, false
	inHeader := false // the oldest RFCs have a header of several lines, which starts with the date
	for line := range strings.SplitSeq(text, "\n") {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " "), "\f"); ok {
			line, broken, headerDue = rest, true, true
		}
		line = expandTabs(strings.TrimRightFunc(line, unicode.IsSpace))
		switch {
		case isFooter(line):
			broken, headerDue = true, true
		case !broken:
			lines = append(lines, line)
		case line == "":
			inHeader = false
		case inHeader:
		case headerDue && (isRunningHeader(line) || isDate(line)):
			headerDue, inHeader = false, isDate(line)
		default:
			for len(lines) > 0 && lines[len(lines)-1] == "" {
				lines = lines[:len(lines)-1]
			}
			if len(lines) > 0 && !runsOn(lines[len(lines)-1], line) {
				lines = append(lines, "")
			}
			lines, broken = append(lines, line), false
		}
	}
	return lines
}

func expandTabs(line string) string {
	indent := indentOf(line)
	if !strings.Contains(line[:indent], "\t") {
		return line
	}
	return strings.ReplaceAll(line[:indent], "\t", "    ") + line[indent:]
}

func isFooter(line string) bool {
	if !strings.HasSuffix(line, "]") {
		return false
	}
	_, page, found := strings.Cut(line, "[Page ")
	return found && len(page) <= 6
}

func isRunningHeader(line string) bool {
	named := strings.HasPrefix(line, "RFC ") || strings.HasPrefix(strings.ToLower(line), "internet-draft")
	return indentOf(line) == 0 && !hasKeyword(line) && (named && (strings.Contains(line, "  ") || isDigits(line[len(line)-4:])) ||
		strings.Contains(line, "     ") && !isDefinition([]string{line}))
}

func isDate(line string) bool {
	_, err := time.Parse("January 2006", strings.TrimLeft(line, " "))
	return err == nil
}

// runsOn reports whether next, at the top of a page, continues the paragraph that last is in.
func runsOn(last, next string) bool {
	if marker := listMarker(next); marker != "" && !isDigits(marker[:1]) || indentOf(next) < indentOf(last) {
		return false
	}
	if drawn := isLaidOut(strings.TrimSpace(last), true); drawn || isLaidOut(strings.TrimSpace(next), true) {
		return drawn && strings.ContainsAny(strings.TrimSpace(next)[:1], "|+")
	}
	if endsSentence(last) {
		return false
	}
	first := strings.TrimSpace(next)[0]
	return wraps(last, next) || indentOf(next) == indentOf(last) && 'a' <= first && first <= 'z'
}

func endsSentence(line string) bool {
	line = strings.TrimRight(line, `)"`)
	return line != "" && strings.ContainsRune(".:!?", rune(line[len(line)-1])) &&
		!strings.HasSuffix(line, "e.g.") && !strings.HasSuffix(line, "i.e.")
}

// wraps reports whether the first word of next would not have fitted on line, give or take a few columns.
func wraps(line, next string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	return len(line)+1+len(word) > pageWidth-10
}
