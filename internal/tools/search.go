package tools

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"speca/internal/record"
	"speca/internal/target"
)

const maxPattern = 1000

func (b *Box) search(query record.Query) (result, error) {
	pattern, err := compile(query)
	if err != nil {
		return result{}, err
	}
	files, err := b.within(query.Path)
	if err != nil {
		return result{}, err
	}
	found := make([]fileHits, len(files))
	var next atomic.Int64
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			var lower []byte
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				if query.Path == "" && isData(files[i]) {
					continue
				}
				file, err := b.source(files[i].Path)
				if target.IsOutput(files[i].Path, err) {
					continue
				} else if err != nil {
					return err
				}
				lower = appendLower(lower[:0], file.text)
				found[i] = pattern.find(file.text, lower)
				found[i].file = files[i]
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return result{}, err
	}
	var shown, kept page
	lasting := slices.DeleteFunc(slices.Clone(found), func(f fileHits) bool { return incidental(query, f.file) })
	err = errors.Join(b.list(&shown, found, noMatch(query)), b.list(&kept, lasting, noMatch(query)))
	return result{shown.String(), kept.result(query).read}, err
}

// incidental reports a file that is not code and that a query met only by looking everywhere.
// No verdict rests on those, or saving a report or a note in the repository would reopen the audit.
func incidental(query record.Query, file target.File) bool {
	return query.Path == "" && (file.Class == target.Doc || file.Class == target.Other)
}

// isData reports a file that would fill a search with noise: test data, or one too large to be configuration.
func isData(file target.File) bool {
	const maxConfiguration = 128 << 10
	return file.Class == target.Test && target.Language(file.Path) == "" || file.Class == target.Other && file.Size > maxConfiguration
}

func noMatch(query record.Query) string {
	message := "No line matches."
	if !query.Regex && strings.ContainsAny(query.Text, `|\*^$`) {
		message += " The pattern was taken as plain text: set regex for a regular expression."
	}
	if query.Path == "" {
		message += " Test data and large data files are searched only if path names them."
	}
	return message
}

// pattern matches lines. A regular expression is slow, so it is tried only on lines that have a clue.
type pattern struct {
	*regexp.Regexp
	// clues are in lower case. Every match holds one of them; the empty clue is in every line.
	clues []string
}

func compile(query record.Query) (pattern, error) {
	switch {
	case strings.TrimSpace(query.Text) == "":
		return pattern{}, errors.New("give a pattern to search for")
	case strings.Contains(query.Text, "\n") || len(query.Text) > maxPattern:
		return pattern{}, fmt.Errorf("a pattern matches within one line and has at most %d bytes: search for a part of it", maxPattern)
	}
	expression := query.Text
	if !query.Regex {
		expression = regexp.QuoteMeta(expression)
	}
	if _, err := syntax.Parse(expression, syntax.Perl); err != nil {
		return pattern{}, fmt.Errorf("%w; escape it, or search without regex", err)
	}
	if !hasCapital(expression) {
		expression = "(?i)" + expression
	}
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return pattern{}, err
	}
	compiled, err := regexp.Compile(expression)
	return pattern{compiled, cluesOf(parsed)}, err
}

// hasCapital does not count escapes such as \S.
func hasCapital(expression string) bool {
	escaped := false
	for _, r := range expression {
		if unicode.IsUpper(r) && !escaped {
			return true
		}
		escaped = r == '\\' && !escaped
	}
	return false
}

func cluesOf(expression *syntax.Regexp) []string {
	clues := []string{""}
	switch expression.Op {
	case syntax.OpLiteral:
		if text := string(expression.Rune); len(text) == utf8.RuneCountInString(text) {
			return []string{strings.ToLower(text)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return cluesOf(expression.Sub[0])
	case syntax.OpConcat:
		for _, part := range expression.Sub {
			if other := cluesOf(part); shortest(other) > shortest(clues) {
				clues = other
			}
		}
	case syntax.OpAlternate:
		clues = nil
		for _, part := range expression.Sub {
			clues = append(clues, cluesOf(part)...)
		}
	}
	return clues
}

func shortest(clues []string) int {
	return len(slices.MinFunc(clues, func(a, b string) int { return len(a) - len(b) }))
}

// find gives the lines of text that match. lower is text as appendLower gives it.
func (p pattern) find(text string, lower []byte) fileHits {
	var starts []int // of the lines that have a clue
	for _, clue := range p.clues {
		for from := 0; from < len(lower); {
			at := bytes.Index(lower[from:], []byte(clue))
			if at < 0 {
				break
			}
			starts = append(starts, strings.LastIndexByte(text[:from+at], '\n')+1)
			from = lineEnd(text, from+at) + 1
		}
	}
	slices.Sort(starts)
	var found fileHits
	line, counted := 1, 0
	for _, start := range slices.Compact(starts) {
		match := p.FindStringIndex(text[start:lineEnd(text, start)])
		if match == nil {
			continue
		}
		if found.count++; found.count <= maxHits {
			line, counted = line+strings.Count(text[counted:start], "\n"), start
			found.hits = append(found.hits, hit{line, match[0]})
		}
	}
	return found
}

func lineEnd(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(text)
}

// appendLower lowers ASCII letters alone, so that offsets stay the same. It takes eight bytes at a time.
func appendLower(buffer []byte, text string) []byte {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	buffer = append(append(buffer, text...), "\x00\x00\x00\x00\x00\x00\x00"...)
	for word := buffer; len(word) >= 8; word = word[8:] {
		w := binary.LittleEndian.Uint64(word)
		low := w &^ high
		capitals := (low + ones*(0x80-'A')) &^ (low + ones*(0x7f-'Z')) &^ w & high
		binary.LittleEndian.PutUint64(word, w|capitals>>2)
	}
	return buffer[:len(buffer)-7]
}
