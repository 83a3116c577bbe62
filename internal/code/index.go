// Package code indexes a target's definitions, calls, references and words.
//
// Names are matched as text, without types: an answer may hold a namesake, and
// misses what is reached only through a pointer, reflection or a macro.
package code

import (
	"cmp"
	"slices"
	"strings"

	"speca/internal/record"
	"speca/internal/target"
)

// Index answers questions about a tree's code. It is safe for concurrent use.
type Index struct {
	Tree *target.Tree
	tables
	solidity func() *importGraph // built when first needed
}

// Len is the number of symbols. Each indexed file has one of kind TopLevel for
// what stands outside its definitions; of the lists below, only sites hold those.
func (x *Index) Len() int { return len(x.symbols) }

// Symbol gives the symbol with an id below Len. It allocates nothing.
func (x *Index) Symbol(id ID) Symbol {
	s := &x.symbols[id]
	return Symbol{
		ID:       id,
		File:     x.Tree.Files[s.file].Path,
		Name:     x.Word(s.name),
		Owner:    x.Word(s.owner),
		Kind:     s.kind,
		Lines:    record.LineRange{Start: int(s.firstLine), End: int(s.lastLine)},
		Exported: s.exported,
		Test:     s.test,
		Value:    text(x.values.at(int(id))),
	}
}

// IsSource reports whether a symbol is the target's own code: no test, and neither vendored nor generated.
func (x *Index) IsSource(id ID) bool {
	s := &x.symbols[id]
	return !s.test && x.Tree.Files[s.file].Class == target.Source
}

// Symbols lists a file's definitions in order, outer before inner.
func (x *Index) Symbols(path string) []Symbol {
	var found []Symbol
	for id, end := x.symbolsOf(path); id < end; id++ {
		if x.symbols[id].kind != TopLevel {
			found = append(found, x.Symbol(id))
		}
	}
	return found
}

// Enclosing finds the innermost definition that covers a line.
func (x *Index) Enclosing(path string, line int) (Symbol, bool) {
	first, end := x.symbolsOf(path)
	for id := end; id > first+1; id-- {
		if s := &x.symbols[id-1]; int(s.firstLine) <= line && line <= int(s.lastLine) {
			return x.Symbol(id - 1), true
		}
	}
	return Symbol{}, false
}

// symbolsOf gives the run of ids in a file, the first being its top level.
func (x *Index) symbolsOf(path string) (first, end ID) {
	if file, ok := x.fileAt(path); ok {
		return x.symbolsIn(file)
	}
	return 0, 0
}

func (x *Index) fileAt(path string) (uint32, bool) {
	i, ok := slices.BinarySearchFunc(x.Tree.Files, path, func(f target.File, path string) int { return strings.Compare(f.Path, path) })
	return uint32(i), ok
}

// Definitions finds the symbols with a name: bare, or qualified by an owner,
// package or module (Conn.Close, frame::parse). What has a body in the
// target's own source comes first.
func (x *Index) Definitions(name string) []Symbol {
	found := x.all(x.seek(name).meant)
	slices.SortStableFunc(found, func(a, b Symbol) int { return cmp.Compare(x.remoteness(a), x.remoteness(b)) })
	return found
}

func (x *Index) remoteness(s Symbol) int {
	switch {
	case s.Test:
		return 3
	case !x.IsSource(s.ID):
		return 2
	case s.Kind == Prototype:
		return 1
	}
	return 0
}

// Constants lists every constant, those of tests too.
func (x *Index) Constants() []Symbol {
	var found []Symbol
	for id := range x.symbols {
		if x.symbols[id].kind == Constant {
			found = append(found, x.Symbol(ID(id)))
		}
	}
	return found
}

// Warnings names what the index lacks: imports that lead nowhere, and files
// that could not be read to their end.
func (x *Index) Warnings() []string {
	var warnings []string
	for i := range x.warnings.len() {
		warnings = append(warnings, text(x.warnings.at(i)))
	}
	for _, omitted := range x.Tree.LeftOut {
		if omitted.Reason == target.TooLarge {
			warnings = append(warnings, omitted.Name+" is left out: it is "+omitted.Reason)
		}
	}
	return append(warnings, x.missingImports()...)
}

func (x *Index) all(ids []ID) []Symbol {
	var symbols []Symbol
	for _, id := range ids {
		symbols = append(symbols, x.Symbol(id))
	}
	return symbols
}
