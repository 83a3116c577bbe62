package evidence

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"speca/internal/record"
)

// Quoted reports whether quote is in text, with any run of white space for another, and is long enough to show something.
func Quoted(text, quote string) bool {
	text, quote = collapse(text), collapse(quote)
	return quote != "" && (quote == text || !isTrivial(squeeze(quote)) && strings.Contains(text, quote))
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

// squeeze removes white space.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}

// isTrivial reports whether a squeezed quote could be found almost anywhere.
func isTrivial(quote string) bool {
	const shortest = 6
	return utf8.RuneCountInString(quote) < shortest || !strings.ContainsFunc(quote, isWord)
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// lineNumber matches what the tools put before a line: "12|" or "file:12 in function|".
var lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*(\S+:)?\d+( in [^|\n]+)?\|`) })

func withoutNumbers(quote string) string { return lineNumber().ReplaceAllLiteralString(quote, "") }

// file is a text and its squeezed form, with the offset of each line in both and one more for the end.
type file struct {
	text, squeezed         string
	starts, squeezedStarts []int32
}

func newFile(text string) *file {
	f := &file{text: text, starts: []int32{0}, squeezedStarts: []int32{0}}
	var squeezed strings.Builder
	squeezed.Grow(len(text))
	for line := range strings.Lines(text) {
		for word := range strings.FieldsSeq(line) {
			squeezed.WriteString(word)
		}
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+int32(len(line)))
		f.squeezedStarts = append(f.squeezedStarts, int32(squeezed.Len()))
	}
	f.squeezed = squeezed.String()
	return f
}

func (f *file) has(line int) bool { return line >= 1 && line < len(f.starts) }

func (f *file) textAt(lines record.LineRange) string {
	return strings.TrimSuffix(f.text[f.starts[lines.Start-1]:f.starts[lines.End]], "\n")
}

func (f *file) squeezedAt(lines record.LineRange) string {
	return f.squeezed[f.squeezedStarts[lines.Start-1]:f.squeezedStarts[lines.End]]
}

// find gives the places of a squeezed quote, at most one to a starting line, the nearest to line first.
func (f *file) find(quote string, line int) []record.LineRange {
	var places []record.LineRange
	for from := 0; ; {
		at := strings.Index(f.squeezed[from:], quote)
		if at < 0 {
			break
		}
		place := record.LineRange{Start: f.lineAt(from + at), End: f.lineAt(from + at + len(quote) - 1)}
		places, from = append(places, place), int(f.squeezedStarts[place.Start])
	}
	slices.SortStableFunc(places, func(a, b record.LineRange) int {
		return cmp.Or(cmp.Compare(distance(a, line), distance(b, line)), cmp.Compare(b.Start, a.Start))
	})
	return places
}

// lineAt gives the line of an offset in the squeezed text.
func (f *file) lineAt(offset int) int {
	line, _ := slices.BinarySearch(f.squeezedStarts, int32(offset+1))
	return line
}

func distance(place record.LineRange, line int) int {
	line = min(max(line, 0), math.MaxInt32)
	return max(place.Start-line, line-place.End, 0)
}
