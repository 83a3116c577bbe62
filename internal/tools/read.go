package tools

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"speca/internal/plain"
	"speca/internal/record"
)

// The bounds of a result, in bytes.
const (
	maxRead = 64 << 10
	maxLine = 4 << 10
)

func (b *Box) read(query record.Query) (result, error) {
	switch {
	case query.Path == "":
		return result{}, errors.New("give the path of a file")
	case len(b.tree.Below(strings.TrimSuffix(query.Path, "/"))) > 0:
		return result{}, fmt.Errorf("%s is a directory: list it with files", query.Path)
	}
	file, err := b.source(query.Path)
	if err != nil {
		return result{}, err
	}
	count := file.whole().End
	wanted := record.LineRange{Start: max(query.Start, 1), End: min(cmp.Or(query.End, count), count)}
	switch {
	case count == 0:
		return result{query.Path + " is empty\n", file.readOf(query.Path, file.whole())}, nil
	case wanted.Start > wanted.End:
		return result{}, fmt.Errorf("%s has %s: give a start and an end within them, in that order", query.Path, plain.Count(count, "line"))
	}
	text, shown := file.excerpt(wanted, maxRead)
	text = fmt.Sprintf("%s:%d-%d of %s\n%s%s", query.Path, shown.Start, shown.End, plain.Count(count, "line"), text, rest(shown, wanted))
	return result{text, file.readOf(query.Path, shown)}, nil
}

// excerpt numbers the lines of a span until they fill room, and says which it reached.
func (s *source) excerpt(span record.LineRange, room int) (string, record.LineRange) {
	var out strings.Builder
	n := span.Start
	for ; n <= span.End && out.Len() < room; n++ {
		writeLine(&out, n, clip(s.line(n), 0, maxLine))
	}
	return out.String(), record.LineRange{Start: span.Start, End: n - 1}
}

// rest says how to get the lines that an excerpt did not reach.
func rest(shown, wanted record.LineRange) string {
	if shown.End >= wanted.End {
		return ""
	}
	return fmt.Sprintf("Left off: lines %d-%d. Read that range to go on.\n", shown.End+1, wanted.End)
}

// clip cuts a long line to about width bytes around an offset, and says so.
func clip(line string, around, width int) string {
	if len(line) <= width {
		return line
	}
	start := min(max(around-width/3, 0), len(line)-width)
	end := start + width
	for start > 0 && !utf8.RuneStart(line[start]) {
		start--
	}
	for end < len(line) && !utf8.RuneStart(line[end]) {
		end++
	}
	return fmt.Sprintf("%s [cut: bytes %d-%d of %d]", line[start:end], start+1, end, len(line))
}
