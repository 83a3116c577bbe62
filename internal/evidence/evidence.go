// Package evidence compares what a model quotes with the real bytes, and gives
// back the file's own lines in place of the model's copy.
package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"weak"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

// Claim is what a model cites.
type Claim struct {
	File  string `json:"file" jsonschema:"The path from the target's root."`
	Line  int    `json:"line" jsonschema:"The line on which the quote starts."`
	Quote string `json:"quote" jsonschema:"Code copied exactly from that place, without line numbers and with nothing left out."`
}

const (
	// nearby is how many lines a claim may be off by, if its quote is in the file more than once.
	nearby = 5
	// maxCitation bounds the lines that a citation holds, in bytes.
	maxCitation = 32 << 10
)

// Checker checks citations of one target. It is safe for concurrent use.
type Checker struct {
	tree  *target.Tree
	index *code.Index

	mutex sync.Mutex
	// files are held weakly: citations come in bursts, and a large audit cites every file.
	files map[string]weak.Pointer[file]
}

// New makes a checker for a tree and its index.
func New(tree *target.Tree, index *code.Index) *Checker {
	return &Checker{tree: tree, index: index, files: map[string]weak.Pointer[file]{}}
}

// Check finds a claim's quote, at or nearest to its line. Its error tells the model how to mend the claim.
func (c *Checker) Check(claim Claim) (record.Citation, error) {
	if strings.TrimSpace(claim.File) == "" {
		return record.Citation{}, errors.New("a citation names no file")
	}
	path := c.tree.Relative(claim.File)
	file, err := c.open(path)
	if err != nil {
		return record.Citation{}, err
	}
	lines, err := file.locate(claim)
	if err != nil {
		return record.Citation{}, fmt.Errorf("%s:%d: %w", path, claim.Line, err)
	}
	return c.cite(path, file, lines), nil
}

func (f *file) locate(claim Claim) (record.LineRange, error) {
	quote := squeeze(claim.Quote)
	if !strings.Contains(f.squeezed, quote) {
		quote = squeeze(withoutNumbers(claim.Quote))
	}
	if line := (record.LineRange{Start: claim.Line, End: claim.Line}); isTrivial(quote) {
		if f.has(claim.Line) && f.squeezedAt(line) == quote && strings.Trim(quote, "{}()[];,") != "" {
			return line, nil
		}
		return record.LineRange{}, errors.New("the quote is too short to show anything: quote a whole line or more")
	}
	places := f.find(quote, claim.Line)
	switch {
	case len(places) == 0:
		return record.LineRange{}, f.explainMiss(claim)
	case len(places) > 1 && distance(places[0], claim.Line) > nearby:
		var starts []string
		for _, place := range places[:min(len(places), 5)] {
			starts = append(starts, strconv.Itoa(place.Start))
		}
		return record.LineRange{}, fmt.Errorf("the quote is not near that line, and is in %d other places, such as lines %s: give the right line", len(places), strings.Join(starts, ", "))
	case len(f.textAt(places[0])) > maxCitation:
		return record.LineRange{}, errors.New("the quoted lines are longer than 32 KB: cite fewer, or others")
	}
	return places[0], nil
}

// explainMiss names the part of a quote that is wrong, and shows what the claimed line says.
func (f *file) explainMiss(claim Claim) error {
	reason := "the lines of the quote do not follow one another in the file: leave nothing out, or cite them one by one"
	for line := range strings.Lines(withoutNumbers(claim.Quote)) {
		if !strings.Contains(f.squeezed, squeeze(line)) {
			reason = fmt.Sprintf("the file does not contain %.120q: copy the code exactly, and leave nothing out", strings.TrimSpace(line))
			break
		}
	}
	if !f.has(claim.Line) {
		return fmt.Errorf("%s (the file ends at line %d)", reason, len(f.starts)-1)
	}
	return fmt.Errorf("%s (that line is %.200q)", reason, strings.TrimSpace(f.textAt(record.LineRange{Start: claim.Line, End: claim.Line})))
}

// Reanchor finds a citation's lines in today's code. They must be in the same
// symbol or, if that is gone, in just one place in the file.
func (c *Checker) Reanchor(citation record.Citation) (record.Citation, bool) {
	file, err := c.open(citation.File)
	quote := squeeze(citation.Text)
	if err != nil || quote == "" {
		return citation, false
	}
	places := slices.DeleteFunc(file.find(quote, citation.Lines.Start), func(place record.LineRange) bool { return file.squeezedAt(place) != quote })
	same := slices.IndexFunc(places, func(place record.LineRange) bool { return c.symbolAt(citation.File, place) == citation.Symbol })
	if same < 0 && (len(places) != 1 || c.defines(citation.File, citation.Symbol)) {
		return citation, false
	}
	moved := c.cite(citation.File, file, places[max(same, 0)])
	moved.Role = citation.Role
	return moved, true
}

func (c *Checker) defines(path, name string) bool {
	return slices.ContainsFunc(c.index.Symbols(path), func(symbol code.Symbol) bool { return symbol.Qualified() == name })
}

func (c *Checker) cite(path string, file *file, lines record.LineRange) record.Citation {
	return record.Citation{Location: record.Location{File: path, Symbol: c.symbolAt(path, lines), Lines: lines}, Text: strings.Clone(file.textAt(lines))}
}

// symbolAt names what encloses the first of lines or, as when they start with a comment, the last.
func (c *Checker) symbolAt(path string, lines record.LineRange) string {
	first, _ := c.index.Enclosing(path, lines.Start)
	last, _ := c.index.Enclosing(path, lines.End)
	return cmp.Or(first.Qualified(), last.Qualified())
}

func (c *Checker) open(path string) (*file, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if kept := c.files[path].Value(); kept != nil {
		return kept, nil
	}
	text, err := c.tree.Read(path)
	if err != nil {
		return nil, err
	}
	opened := newFile(string(text))
	c.files[path] = weak.Make(opened)
	return opened, nil
}
