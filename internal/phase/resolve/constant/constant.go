// Package constant compares the named constants of a specification with those of the code.
package constant

import (
	"maps"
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
	// Varies means that the code has the specification's value and others too, as presets do.
	Varies Outcome = "varies"
	// Undecided means that a value is not a plain integer, or that the names may mean different things.
	Undecided Outcome = "undecided"
	Absent    Outcome = "absent"
)

// Comparison is the outcome for one constant of the specification.
type Comparison struct {
	Statement *record.Statement
	Outcome   Outcome
	// Symbols are the code's constants of that name; for Differs, only those at fault.
	Symbols []code.Symbol
	// Want is the specification's value and Got the first symbol's. They are set for Differs.
	Want, Got *big.Int
}

// Compare looks up each constant of the specification in the source in scope.
// It says Differs only if, in some language, no definition of the name could
// be right, and the name is likely to mean the same as in the specification.
func Compare(index *code.Index, spec *record.Specification, scope record.Scope) []Comparison {
	specified := newSpecified(spec)
	if len(specified.statements) == 0 {
		return nil
	}
	c := comparer{specified, newDefined(index), map[group]bool{}, map[string]bool{}}
	comparisons := make([]Comparison, len(specified.statements))
	for i, statement := range specified.statements {
		symbols := slices.DeleteFunc(slices.Clone(c.defined.named[rank.Fold(statement.Name)]), func(s code.Symbol) bool {
			return !target.InScope(scope, s.File)
		})
		comparisons[i] = Comparison{Statement: statement, Outcome: c.agreement(statement, symbols), Symbols: symbols}
	}
	for i, comparison := range comparisons {
		if wrong := c.wrong(comparison.Statement, comparison.Symbols); len(wrong) > 0 {
			comparisons[i] = Comparison{comparison.Statement, Differs, wrong, specified.value(comparison.Statement), c.defined.value(wrong[0])}
		}
	}
	return comparisons
}

type comparer struct {
	specified *specified
	defined   *defined
	// agreeing holds the groups with a constant that agrees with the specification.
	agreeing map[group]bool
	// followed holds the documents with a constant that the code agrees with.
	followed map[string]bool
}

// group is constants that are defined together.
type group struct{ file, owner string }

// agreement says how far symbols have a statement's value, and notes those that do.
func (c comparer) agreement(statement *record.Statement, symbols []code.Symbol) Outcome {
	want := c.specified.value(statement)
	equal, other := 0, 0
	for _, symbol := range symbols {
		switch got := c.defined.value(symbol); {
		case want == nil || got == nil:
		case got.Cmp(want) == 0:
			equal++
			c.agreeing[group{symbol.File, symbol.Owner}], c.followed[statement.Spec] = true, true
		default:
			other++
		}
	}
	switch {
	case len(symbols) == 0:
		return Absent
	case equal == 0:
		return Undecided
	case other > 0:
		return Varies
	}
	return Equal
}

// wrong gives the definitions of the first language in which all are wrong.
func (c comparer) wrong(statement *record.Statement, symbols []code.Symbol) []code.Symbol {
	if c.specified.value(statement) == nil {
		return nil
	}
	mayBeRight := func(s code.Symbol) bool {
		got := c.defined.value(s)
		return got == nil || c.specified.allows(statement.Name, got)
	}
	byLanguage := map[string][]code.Symbol{}
	for _, symbol := range symbols {
		language := target.Language(symbol.File)
		byLanguage[language] = append(byLanguage[language], symbol)
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		rivals := byLanguage[language]
		if !slices.ContainsFunc(rivals, mayBeRight) && slices.ContainsFunc(rivals, func(s code.Symbol) bool { return c.meansSame(statement, s) }) {
			return rivals
		}
	}
	return nil
}

// meansSame reports whether a symbol is unlikely to share a statement's name by chance.
// The shorter the name, the more else must agree: its document's other constants, or its neighbours.
func (c comparer) meansSame(statement *record.Statement, symbol code.Symbol) bool {
	const fewConstants = 5 // in a document: too few to expect that the code names another
	words := len(rank.Split(symbol.Name))
	followed := c.followed[statement.Spec] || c.specified.perDocument[statement.Spec] <= fewConstants
	return words > 3 || followed && (words == 3 || words == 2 && symbol.Owner == "") || c.agreeing[group{symbol.File, symbol.Owner}]
}

// sameQuantity reports whether got could be want in another unit or, if want
// is written as bytes, in the other byte order, or, with a leading zero, in octal.
func sameQuantity(want *big.Int, written string, got *big.Int) bool {
	if strings.HasPrefix(strings.Trim(written, "` "), "0") && want.String() == got.Text(8) {
		return true
	}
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
