// Package constant compares the named constants of a specification with those of the code.
package constant

import (
	"math/big"
	"slices"
	"strings"

	"speca/internal/code"
	"speca/internal/phase/resolve/rank"
	"speca/internal/record"
	"speca/internal/target"
)

// Outcome is how a comparison ended.
type Outcome string

// The outcomes.
const (
	Equal   Outcome = "equal"
	Differs Outcome = "differs"
	// Undecided means that a value is not a plain integer, or that the names may mean different things.
	Undecided Outcome = "undecided"
	Absent    Outcome = "absent"
)

// Comparison is the outcome for one constant of the specification.
type Comparison struct {
	Statement *record.Statement
	Outcome   Outcome
	// Symbols are the code's constants of that name; for Equal, only those that agree.
	Symbols []code.Symbol
	// Want is the specification's value and Got the first symbol's. They are set for Equal and Differs.
	Want, Got *big.Int
}

// Compare looks up each constant of the specification in the source code in
// scope. It says Differs only if no definition of the name agrees: presets
// and versions give one name several values.
func Compare(index *code.Index, spec *record.Specification, scope record.Scope) []Comparison {
	specified := newSpecified(spec)
	if len(specified.statements) == 0 {
		return nil
	}
	defined := newDefined(index)
	comparisons := make([]Comparison, len(specified.statements))
	agreeing := map[group]bool{}
	for i, statement := range specified.statements {
		comparisons[i] = compare(statement, specified, defined, scope)
		if comparisons[i].Outcome == Equal {
			for _, symbol := range comparisons[i].Symbols {
				agreeing[groupOf(symbol)] = true
			}
		}
	}
	for i, c := range comparisons {
		if c.Outcome == Differs && !slices.ContainsFunc(c.Symbols, func(s code.Symbol) bool { return agreeing[groupOf(s)] || distinctive(s) }) {
			comparisons[i] = Comparison{Statement: c.Statement, Outcome: Undecided, Symbols: c.Symbols}
		}
	}
	return comparisons
}

func compare(statement *record.Statement, specified *specified, defined *defined, scope record.Scope) Comparison {
	c := Comparison{Statement: statement, Outcome: Differs, Want: specified.value(statement)}
	var agreeing []code.Symbol
	for _, symbol := range defined.named[rank.Fold(statement.Name)] {
		if !target.InScope(scope, symbol.File) {
			continue
		}
		c.Symbols = append(c.Symbols, symbol)
		switch got := defined.value(symbol); {
		case got == nil || c.Want == nil:
			c.Outcome = Undecided
		case got.Cmp(c.Want) == 0:
			agreeing = append(agreeing, symbol)
		case specified.allows(statement.Name, got):
			c.Outcome = Undecided
		}
	}
	switch {
	case len(c.Symbols) == 0:
		c.Outcome = Absent
	case len(agreeing) > 0:
		c.Outcome, c.Symbols, c.Got = Equal, agreeing, c.Want
	case c.Outcome == Differs:
		c.Got = defined.value(c.Symbols[0])
	}
	return c
}

// group is constants that are defined together. If one agrees with the
// specification, its neighbours' names are likely to mean what they mean there.
type group struct{ file, owner string }

func groupOf(symbol code.Symbol) group { return group{symbol.File, symbol.Owner} }

// distinctive reports whether a name is too long to be shared by chance. The
// members of a type, such as an enumeration, have shorter names and need more.
func distinctive(symbol code.Symbol) bool {
	words := len(rank.Split(symbol.Name))
	return words > 2 || words == 2 && symbol.Owner == ""
}

// sameQuantity reports whether got could be want in another unit or, if want
// is written as bytes, in the other byte order.
func sameQuantity(want *big.Int, written string, got *big.Int) bool {
	if _, digits, ok := strings.Cut(written, "0x"); ok {
		width := (len(digits) - len(strings.TrimLeft(digits, "0123456789abcdefABCDEF"))) / 2
		if want.BitLen() <= 8*width {
			bytes := want.FillBytes(make([]byte, width))
			slices.Reverse(bytes)
			if got.Cmp(new(big.Int).SetBytes(bytes)) == 0 {
				return true
			}
		}
	}
	short, long := want.String(), got.String()
	if len(short) > len(long) {
		short, long = long, short
	}
	zeros, scaled := strings.CutPrefix(long, short)
	return scaled && strings.ReplaceAll(zeros, "000", "") == ""
}
