package format

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/responses"
)

// pdfLine is a line of a page, measured in points from its lower left corner.
type pdfLine struct {
	text string
	left float64
	// top and bottom are baselines; they differ where a hyphenated word joins two lines.
	top, bottom float64
	size        float64 // of its smallest letter or digit
}

// softHyphen is PDFium's mark for a hyphen at the end of a line, after which it reports no line break.
const softHyphen = "\x02"

func pdfLines(chars []*responses.GetPageTextStructuredChar) []pdfLine {
	var lines []pdfLine
	var line pdfLine
	var text strings.Builder
	for i, char := range chars {
		switch {
		case char.Text == softHyphen || char.Text == "\ufffe":
			if i+1 < len(chars) && !strings.ContainsFunc(chars[i+1].Text, unicode.IsLower) {
				text.WriteByte('-')
			}
		case strings.TrimSpace(char.Text) == "":
			if text.Len() > 0 {
				text.WriteByte(' ')
			}
		default:
			if text.Len() == 0 {
				line = pdfLine{left: char.PointPosition.Left}
			}
			text.WriteString(char.Text)
			line.measure(char)
		}
		if (char.Text == "\n" || i == len(chars)-1) && text.Len() > 0 {
			line.text = strings.TrimRight(text.String(), " ")
			lines = append(lines, line)
			text.Reset()
		}
	}
	return lines
}

// measure takes the baseline and size from a character that sits on the line.
func (l *pdfLine) measure(char *responses.GetPageTextStructuredChar) {
	sits := strings.ContainsFunc(char.Text, func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !strings.ContainsRune("fgjpqyJQ", r)
	})
	if !sits && l.bottom != 0 {
		return
	}
	l.bottom = char.PointPosition.Bottom
	if l.size == 0 {
		l.top = l.bottom
	}
	if sits && char.FontInformation != nil {
		size := math.Round(char.FontInformation.RenderedSize)
		l.size = min(cmp.Or(l.size, size), size)
	}
}

// layOut sets pages as plain text: indented by position, with a blank line
// at each wider gap, larger type underlined and a form feed between pages.
func layOut(pages [][]pdfLine) string {
	dropRunningLines(pages)
	sizes, gaps := map[float64]int{}, map[float64]int{}
	for _, page := range pages {
		for i, line := range page {
			sizes[line.size] += len(line.text)
			if i > 0 && !endsSentence(page[i-1].text) && len(page[i-1].text) > 40 {
				gaps[math.Round(page[i-1].bottom-line.top)]++
			}
		}
	}
	size := max(commonest(sizes), 1)
	leading := min(cmp.Or(commonest(gaps), 1.2*size), 2.2*size)
	var text strings.Builder
	for _, page := range pages {
		margin := math.Inf(1)
		for _, line := range page {
			margin = min(margin, line.left)
		}
		for i, line := range page {
			if line.size >= 1.12*size && len(line.text) < 100 {
				text.WriteString("\n" + line.text + "\n" + strings.Repeat(underline(line.size/size), 4) + "\n\n")
				continue
			}
			if i > 0 && (page[i-1].bottom-line.top > 1.2*leading || endsSentence(page[i-1].text) && line.left > page[i-1].left+size/2 && !hasItems([]string{page[i-1].text})) {
				text.WriteByte('\n')
			}
			text.WriteString(strings.Repeat(" ", int(min((line.left-margin)/(0.55*size)+0.4, 100))) + line.text + "\n")
		}
		text.WriteString("\f\n")
	}
	return text.String()
}

func underline(scale float64) string {
	return string("~-=#"[int(min(max((scale-1.05)*4, 0), 3))])
}

func commonest(counts map[float64]int) float64 {
	best := 0.0
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if value > 0 && (best == 0 || counts[value] > counts[best]) {
			best = value
		}
	}
	return best
}

// dropRunningLines removes page numbers, and lines that recur at the top or bottom of pages.
func dropRunningLines(pages [][]pdfLine) {
	type place struct {
		words  string
		height float64
	}
	placeOf := func(line pdfLine) place {
		return place{strings.Join(strings.FieldsFunc(line.text, func(r rune) bool { return !unicode.IsLetter(r) }), " "), math.Round(line.top / 4)}
	}
	atEdge := func(page []pdfLine, line pdfLine) bool {
		return !slices.ContainsFunc(page, func(other pdfLine) bool { return other.top > line.top+2 }) ||
			!slices.ContainsFunc(page, func(other pdfLine) bool { return other.top < line.top-2 })
	}
	counts := map[place]int{}
	for _, page := range pages {
		for _, line := range page {
			if atEdge(page, line) {
				counts[placeOf(line)]++
			}
		}
	}
	for i, page := range pages {
		pages[i] = slices.DeleteFunc(slices.Clone(page), func(line pdfLine) bool {
			return atEdge(page, line) && (isDigits(line.text) || counts[placeOf(line)] >= 2 && !hasKeyword(line.text))
		})
	}
}
