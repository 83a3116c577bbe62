package tools

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"sync"

	"speca/internal/record"
)

// source is a file's text. Each view of it is made once, when first needed.
type source struct {
	text      string
	lines     func() lines
	substance func() substance
	// marked is the substance with each line between CR and LF. The text itself has no CR.
	marked  func() string
	digests memo[record.LineRange, string]
}

func newSource(text string) *source {
	s := &source{text: text}
	s.lines = sync.OnceValue(func() lines { return linesOf(text) })
	s.substance = sync.OnceValue(s.condense)
	s.marked = sync.OnceValue(func() string { return s.mark(0, len(s.substance().numbers)) })
	return s
}

// lines is text and the offset of each of its lines, with one more for its end.
type lines struct {
	text   string
	starts []int32
}

func linesOf(text string) lines {
	starts := make([]int32, 1, strings.Count(text, "\n")+2)
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+int32(len(line)))
	}
	return lines{text, starts}
}

func (l lines) span(span record.LineRange) string {
	return l.text[l.starts[span.Start-1]:l.starts[span.End]]
}

func (s *source) whole() record.LineRange {
	return record.LineRange{Start: 1, End: len(s.lines().starts) - 1}
}

// line gives a line without trailing space; it is empty if the file has no such line.
func (s *source) line(n int) string {
	if n < 1 || n > s.whole().End {
		return ""
	}
	return strings.TrimRight(s.lines().span(record.LineRange{Start: n, End: n}), " \t\n")
}

// numbered gives a span of lines as "12| text".
func (s *source) numbered(span record.LineRange) string {
	var out strings.Builder
	out.Grow(len(s.lines().span(span)) + (span.End-span.Start+1)*(len(strconv.Itoa(span.End))+2) + 1)
	for n := span.Start; n <= span.End; n++ {
		writeLine(&out, n, s.line(n))
	}
	return out.String()
}

func writeLine(out *strings.Builder, n int, text string) {
	out.Write(strconv.AppendInt(make([]byte, 0, 20), int64(n), 10))
	out.WriteByte('|')
	if text != "" {
		out.WriteByte(' ')
		out.WriteString(text)
	}
	out.WriteByte('\n')
}

// substance is a file without its blank lines, which is what a digest covers.
type substance struct {
	numbers []int32
	// sums[i] adds up the checksums of the first i lines, so that a run can be found without hashing every run.
	sums []uint32
}

func (s *source) condense() substance {
	c := substance{sums: []uint32{0}}
	var buffer []byte
	for n := 1; n <= s.whole().End; n++ {
		if buffer = append(buffer[:0], s.line(n)...); len(buffer) > 0 {
			c.numbers = append(c.numbers, int32(n))
			c.sums = append(c.sums, c.sums[len(c.sums)-1]+crc32.ChecksumIEEE(buffer))
		}
	}
	return c
}

// readOf records the sight of a span. One that covers the file is a read of the whole, which any addition changes.
func (s *source) readOf(path string, span record.LineRange) record.Read {
	read := record.Read{Query: record.Query{Tool: Read, Path: path}}
	if span != s.whole() {
		read.Start, read.End = span.Start, span.End
	}
	read.Digest, _ = s.digests.get(span, func() (string, error) {
		from, to := s.run(span)
		digest := s.digest(from, to)
		if span != s.whole() {
			if copies := s.copies(from, to); copies > 1 {
				digest += "*" + strconv.Itoa(copies)
			}
		}
		return digest, nil
	})
	return read
}

// run gives the part of the substance that a span covers.
func (s *source) run(span record.LineRange) (from, to int) {
	from, _ = slices.BinarySearch(s.substance().numbers, int32(span.Start))
	to, _ = slices.BinarySearch(s.substance().numbers, int32(span.End+1))
	return from, to
}

// copies counts how often a run stands in the file, without overlap.
func (s *source) copies(from, to int) int {
	if from == to {
		return 1
	}
	return strings.Count(s.marked(), s.mark(from, to))
}

func (s *source) mark(from, to int) string {
	var out strings.Builder
	for _, n := range s.substance().numbers[from:to] {
		out.WriteString("\r" + s.line(int(n)) + "\n")
	}
	return out.String()
}

// digest describes a run of the substance: how many lines, their sum and their hash.
func (s *source) digest(from, to int) string {
	c, hash := s.substance(), sha256.New()
	var buffer []byte
	for _, n := range c.numbers[from:to] {
		buffer = append(append(buffer[:0], s.line(int(n))...), '\n')
		hash.Write(buffer)
	}
	return fmt.Sprintf("%d-%08x-%x", to-from, c.sums[to]-c.sums[from], hash.Sum(nil)[:16])
}

// holds reports whether the file is as it was read or, for a range, still has that
// run of lines, as many times as it had: an edit to one copy may be to the one that was read.
func (s *source) holds(read record.Read) bool {
	if read.Start == 0 && read.End == 0 {
		return read.Digest == s.readOf(read.Path, s.whole()).Digest
	}
	digest, times, _ := strings.Cut(read.Digest, "*")
	copies, _ := strconv.Atoi(times) // none is given for a run that stood once
	var count int
	var sum uint32
	if _, err := fmt.Sscanf(digest, "%d-%x-", &count, &sum); err != nil || count < 0 {
		return false
	}
	sums := s.substance().sums
	for to := count; to < len(sums); to++ {
		if sums[to]-sums[to-count] == sum && s.digest(to-count, to) == digest {
			return copies == 0 || s.copies(to-count, to) >= copies
		}
	}
	return false
}
