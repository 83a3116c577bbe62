package tools

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"speca/internal/record"
	"speca/internal/task"
)

// Session is the tools as one task uses them. It is safe for concurrent use.
type Session struct {
	box *Box

	mutex sync.Mutex
	reads []record.Read
}

// Tools describes the tools.
func (s *Session) Tools() []task.Tool { return List() }

// Call runs a tool on a model's arguments.
func (s *Session) Call(name string, arguments json.RawMessage) (string, error) {
	query, err := Parse(name, arguments)
	if err != nil {
		return "", err
	}
	return s.Do(query)
}

// Do runs a query. Its result is bounded, and says what it left off.
func (s *Session) Do(query record.Query) (string, error) {
	if query.Path = s.box.tree.Relative(query.Path); query.Path == "." {
		query.Path = ""
	}
	result, err := s.box.run(query)
	switch {
	case err == nil:
		s.note(result.read)
	case errors.Is(err, fs.ErrNotExist): // an answer may rest on something's absence
		s.note(record.Read{Query: query, Digest: failed})
	}
	return result.text, err
}

// Show gives the numbered lines of a file, or of spans of it, however long. A gap is a line "…".
func (s *Session) Show(path string, spans ...record.LineRange) (string, error) {
	file, err := s.box.source(path)
	if err != nil {
		return "", err
	}
	if len(spans) == 0 {
		s.note(file.readOf(path, file.whole()))
		return file.numbered(file.whole()), nil
	}
	var parts []string
	for _, span := range merge(spans, file.whole()) {
		s.note(file.readOf(path, span))
		parts = append(parts, file.numbered(span))
	}
	return strings.Join(parts, "…\n"), nil
}

// merge sorts spans, cuts them to bounds and joins those that touch.
func merge(spans []record.LineRange, bounds record.LineRange) []record.LineRange {
	var merged []record.LineRange
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b record.LineRange) int { return cmp.Compare(a.Start, b.Start) }) {
		span = record.LineRange{Start: max(span.Start, bounds.Start), End: min(span.End, bounds.End)}
		switch last := len(merged) - 1; {
		case span.Start > span.End:
		case last >= 0 && span.Start <= merged[last].End+1:
			merged[last].End = max(merged[last].End, span.End)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// Outline lists the source files by directory, or only the directories if there are very many.
func (s *Session) Outline() string {
	result := s.box.outline()
	s.note(result.read)
	return result.text
}

func (s *Session) note(read record.Read) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.reads = append(s.reads, read)
}

// Reads gives what the session has seen; see Merge.
func (s *Session) Reads() []record.Read {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return Merge(s.reads)
}

// Merge joins lists of reads in a fixed order, without repeats.
func Merge(lists ...[]record.Read) []record.Read {
	reads := slices.Concat(lists...)
	slices.SortFunc(reads, func(a, b record.Read) int {
		return cmp.Or(cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Text, b.Text),
			cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Digest, b.Digest), compareBool(a.Regex, b.Regex))
	})
	return slices.Compact(reads)
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
