package tui

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
	"speca/internal/record"
)

const (
	// margin is how many lines are shown on each side of those that a finding points at.
	margin = 4
	// longestUnquoted cuts imported findings short, which often point at a whole function.
	longestUnquoted = 30
	// widestLine bounds the work on a minified file; no terminal shows more.
	widestLine = 1000
)

// excerpt draws cited lines, marked, under their place. If root has the file
// and it still says the same, up to around lines on each side are drawn too.
func excerpt(root string, cited record.Citation, around int) []string {
	rows := []string{ink.Bold.On(plain.Line(finding.Place(cited.Location))) + "  " + ink.Faint.On(plain.Line(cited.Symbol))}
	marked, lines := cited.Lines, strings.Split(strings.TrimSuffix(cited.Text, "\n"), "\n")
	first, file := marked.Start, fileLines(root, cited.File)
	inFile := 0 < first && first <= marked.End && marked.End <= len(file)
	switch {
	case inFile && (cited.Text == "" || slices.Equal(file[first-1:marked.End], lines)):
		first = max(first-around, 1)
		lines = file[first-1 : min(marked.End+around, len(file))]
	case cited.Text == "":
		return rows
	}
	if cited.Text == "" {
		rows[0] += ink.Faint.On(" (as it is now)")
		lines = lines[:min(len(lines), longestUnquoted)]
	}
	digits := len(strconv.Itoa(first + len(lines) - 1))
	colours := newHighlighter(cited.File)
	for i, line := range lines {
		lines[i] = line[:min(len(line), widestLine)]
	}
	for i, line := range ink.Dedent(lines) {
		number := first + i
		gutter := ink.Faint.On(fmt.Sprintf("  %*d", digits, number))
		if marked.Start <= number && number <= marked.End {
			gutter = ink.BoldRed.On(fmt.Sprintf("▶ %*d", digits, number))
		}
		rows = append(rows, gutter+"  "+colours.line(line))
	}
	return rows
}

// fileLines gives nothing for a file that is not at hand, or not inside root.
func fileLines(root, file string) []string {
	if root == "" {
		return nil
	}
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil
	}
	defer dir.Close()
	data, _ := fs.ReadFile(dir.FS(), file) // the citation's own text stands in
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(plain.Decode(data)), "\r\n", "\n"), "\n"), "\n")
}
