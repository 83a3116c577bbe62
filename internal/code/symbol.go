package code

import (
	"speca/internal/code/syntax"
	"speca/internal/record"
)

// Symbol is a definition in the target.
type Symbol struct {
	ID    ID
	File  string
	Name  string // bare
	Owner string // the type, class or contract that it belongs to
	Kind  Kind
	// Lines covers the definition, without the comment above it.
	Lines record.LineRange
	// Exported is set on what the language's own rules let other code use.
	Exported bool
	// Test is set in test files, and on tests that stand among the source.
	Test bool
	// Value is a constant's expression as written, without comments.
	Value string
}

// ID numbers the symbols of an index from 0, by file and then by position.
type ID uint32

// Kind is what a symbol defines.
type Kind = syntax.Kind

// The kinds of symbols. Methods and constructors are functions.
const (
	TopLevel  = syntax.TopLevel
	Function  = syntax.Function
	Modifier  = syntax.Modifier
	Macro     = syntax.Macro
	Prototype = syntax.Prototype
	Type      = syntax.Type
	Constant  = syntax.Constant
	Variable  = syntax.Variable
)

// Qualified gives the name with its owner: Conn.Close.
func (s Symbol) Qualified() string {
	if s.Owner == "" {
		return s.Name
	}
	return s.Owner + "." + s.Name
}

// Location gives the symbol's place in a role.
func (s Symbol) Location(role record.CodeRole) record.Location {
	return record.Location{File: s.File, Symbol: s.Qualified(), Lines: s.Lines, Role: role}
}

// Site is a line that uses a name.
type Site struct {
	File string
	Line int
	In   Symbol // of kind TopLevel, with no name, outside every definition
	// Doubtful is set if the line probably means a namesake of the qualified name that was asked for.
	Doubtful bool
}

// DocComment is a symbol's documentation, without comment markers.
type DocComment struct {
	Symbol Symbol
	Text   string
}
