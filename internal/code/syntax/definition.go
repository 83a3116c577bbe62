package syntax

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Kind is what a definition defines.
type Kind uint8

// The kinds of definitions.
const (
	TopLevel  Kind = iota // what stands outside every definition of a file
	Function              // with a body; also a method or constructor
	Modifier              // Solidity's
	Macro                 // with parameters; also Nim's templates
	Prototype             // a function without a body; also an event or error
	Type
	Constant // also a member of an enumeration
	Variable // of a file, class or contract

	// These shape the definitions inside them, and are not listed themselves.
	namespace
	extension // adds members to a type, as Rust's impl does
)

func (k Kind) String() string {
	return [...]string{"top level", "function", "modifier", "macro", "prototype", "type", "constant", "variable", "namespace", "extension"}[k]
}

// Runs reports whether the kind has a body that a call runs.
func (k Kind) Runs() bool { return k == Function || k == Modifier || k == Macro }

// Definition is something that a file defines. Its strings may share memory with the source.
type Definition struct {
	Kind                Kind
	Name, Owner         string
	Span                Span // with the comment above it
	NameAt              uint32
	FirstLine, LastLine uint32
	Parameters          uint8
	Exported, Test      bool
	Value               string
	Doc                 string
	Bases               []string // nearest first

	open bool   // its members are public unless they say otherwise
	read uint32 // how far its access labels have been read
}

// outline is where a definition stands, in tokens: [first, end).
type outline struct {
	kind             Kind
	first, name, end int
	value            int // where the expression after = starts, or 0
}

// Outline lists the definitions in order, outer before inner, starting with the
// top level. They come from the grammar if there is a parser and the file parses,
// and otherwise from the tokens.
func (f *File) Outline(path string, parser *Parser) []Definition {
	f.path = path
	found := f.language.outline(f)
	if parser != nil {
		if parsed, ok := parser.outline(f, found); ok {
			found, f.Parsed = parsed, true
		}
	}
	if f.language.preprocessed {
		found = append(found, f.macros()...)
	}
	return f.define(found)
}

// maxDepth is how deep definitions may nest. Deeper ones count as part of their parent.
const maxDepth = 32

func (f *File) define(found []outline) []Definition {
	slices.SortStableFunc(found, func(a, b outline) int { return cmp.Or(a.first-b.first, b.end-a.end) })
	top := Definition{
		Span: Span{0, uint32(len(f.source))}, NameAt: math.MaxUint32, Exported: true, Doc: f.fileDoc(),
		FirstLine: 1, LastLine: uint32(strings.Count(strings.TrimSuffix(f.source, "\n"), "\n") + 1),
	}
	definitions := make([]Definition, 1, len(found)+1)
	definitions[0] = top
	parents := []*Definition{&definitions[0]}
	for _, at := range found {
		for len(parents) > 1 && parents[len(parents)-1].Span.End <= f.tokens[at.first].Start {
			parents = parents[:len(parents)-1]
		}
		if len(parents) <= maxDepth {
			definitions = append(definitions, Definition{})
			d := &definitions[len(definitions)-1]
			f.describe(d, at, parents[len(parents)-1])
			parents = append(parents, d)
		}
	}
	definitions[0].Exported = false
	return slices.DeleteFunc(definitions, func(d Definition) bool { return d.Kind >= namespace || d.Name == "_" })
}

func (f *File) describe(d *Definition, at outline, parent *Definition) {
	last := f.tokens[at.end-1]
	*d = Definition{
		Kind: at.kind, Name: unquote(f.Text(f.tokens[at.name].Span)), NameAt: f.tokens[at.name].Start,
		FirstLine: f.tokens[at.first].Line, LastLine: f.lastLine(last),
		Exported: parent.Exported && !parent.Kind.Runs(), Test: parent.Test,
	}
	if parent.Kind == Type || parent.Kind == extension || parent.Kind == Variable {
		d.Owner = parent.Name
	}
	switch {
	case d.Kind == Type:
		d.Bases = f.bases(at)
	case d.Kind.Runs() || d.Kind == Prototype:
		d.Parameters = f.countParameters(at)
	}
	d.read = d.NameAt
	f.document(d, at)
	d.Span = Span{max(d.Span.Start, parent.Span.Start), min(d.Span.End, parent.Span.End)}
	if f.language.describe != nil {
		f.language.describe(f, d, at, parent)
	}
	if d.Kind == Constant && at.value > 0 {
		d.Value = f.expression(at.value, at.end)
	}
}

// isExported reports whether a file exports a name apart from its definition.
// It collects such names once.
func (f *File) isExported(name string, collect func(*File, map[string]bool)) bool {
	if f.exports == nil {
		f.exports = map[string]bool{}
		collect(f, f.exports)
	}
	return f.exports[name]
}

// bases reads the list after is, extends, implements, a colon or a parenthesis.
func (f *File) bases(at outline) []string {
	var bases []string
	i := f.afterAngles(at.name + 1)
	if f.word(i) == "final" || f.kind(i) == '(' && f.language.typeFirst { // or a primary constructor
		i = f.after(i)
	}
	const introducers set = " is extends implements "
	if f.kind(i) != ':' && f.kind(i) != '(' && !introducers.has(f.word(i)) {
		return nil
	}
	for i++; i < at.end && len(bases) < maxDepth; i = f.afterAngles(f.after(i)) {
		switch name, next := f.word(i), f.kind(i+1); {
		case f.kind(i) == '{' || f.kind(i) == ';' || f.kind(i) == ')' || f.kind(i) == ':' || name == "where":
			return bases
		case name != "" && next != '.' && next != scope && next != '=' && f.kind(i-1) != '=' && !(introducers + "public private protected virtual ").has(name):
			bases = append(bases, name)
		}
	}
	return bases
}

func (f *File) countParameters(at outline) (count uint8) {
	open := f.find('(', at.name+1, min(at.end, at.name+maxArguments))
	for i, end := open+1, f.pair(open); i < end && count < math.MaxUint8; i = f.find(',', i, end) + 1 {
		count++
	}
	return count
}

// maxValue is the length above which a constant's expression is a table, and is not kept.
const maxValue = 1024

// expression gives the tokens [from, to) with single spaces and no comments.
func (f *File) expression(from, to int) string {
	for to > from && (f.kind(to-1) == ';' || f.kind(to-1) == ',') {
		to--
	}
	var text strings.Builder
	for i := from; i < to; i++ {
		if i > from && f.tokens[i].Start > f.tokens[i-1].End {
			text.WriteByte(' ')
		}
		if text.Len()+len(f.Text(f.tokens[i].Span)) > maxValue {
			return ""
		}
		text.WriteString(f.Text(f.tokens[i].Span))
	}
	return text.String()
}

func unquote(text string) string { return strings.Trim(text, "`\"'") }
