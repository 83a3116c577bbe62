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

// maxDepth is how long a chain of constants defined by other constants may be.
const maxDepth = 100

// memo computes each value once. A definition that needs itself has none.
type memo[K comparable] struct {
	values map[K]*big.Int
	depth  int
}

func (m *memo[K]) get(key K, compute func() *big.Int) *big.Int {
	if m.values == nil {
		m.values = map[K]*big.Int{}
	}
	if _, started := m.values[key]; !started && m.depth < maxDepth {
		m.values[key] = nil
		m.depth++
		m.values[key] = compute()
		m.depth--
	}
	return m.values[key]
}

// common gives the value that all definitions have, if they have one.
func common[D any](definitions []D, value func(D) *big.Int) *big.Int {
	var first *big.Int
	for _, definition := range definitions {
		v := value(definition)
		if v == nil || first != nil && v.Cmp(first) != 0 {
			return nil
		}
		first = v
	}
	return first
}

// specified holds the constants of a specification.
type specified struct {
	statements []*record.Statement
	named      map[string][]*record.Statement
	memo       memo[*record.Statement]
}

func newSpecified(spec *record.Specification) *specified {
	s := &specified{named: map[string][]*record.Statement{}}
	for _, statement := range spec.Statements() {
		if statement.Form == record.Constant && statement.Bound == nil {
			name := rank.Fold(statement.Name)
			s.statements, s.named[name] = append(s.statements, statement), append(s.named[name], statement)
		}
	}
	return s
}

func (s *specified) value(statement *record.Statement) *big.Int {
	return s.memo.get(statement, func() *big.Int {
		return evaluate(asCode(statement.Value), dialect{caretIsPower: true}, func(name string) *big.Int {
			return common(s.named[rank.Fold(name)], s.value)
		})
	})
}

// asCode removes from a value what only a document would write: a remark
// such as "(= 8,192)", commas between thousands, and quotes around digits.
func asCode(value string) string {
	value, _, _ = strings.Cut(value, "(=")
	value = strings.NewReplacer("'0x", "0x", "')", ")", `"0x`, "0x", `")`, ")", "//", "/", "×", "*", `\*`, "*").Replace(value)
	return thousands().ReplaceAllStringFunc(value, func(number string) string { return strings.ReplaceAll(number, ",", "") })
}

// allows reports whether some definition of name in the specification could mean got.
func (s *specified) allows(name string, got *big.Int) bool {
	return slices.ContainsFunc(s.named[rank.Fold(name)], func(statement *record.Statement) bool {
		want := s.value(statement)
		return want != nil && sameQuantity(want, statement.Value, got)
	})
}

// defined holds the constants of a target's source, without its tests.
type defined struct {
	named map[string][]code.Symbol
	memo  memo[code.Symbol]
}

func newDefined(index *code.Index) *defined {
	d := &defined{named: map[string][]code.Symbol{}}
	for _, symbol := range index.Constants() {
		if file, _ := index.Tree.File(symbol.File); file.Class == target.Source && !symbol.Test {
			name := rank.Fold(symbol.Name)
			d.named[name] = append(d.named[name], symbol)
		}
	}
	return d
}

func (d *defined) value(symbol code.Symbol) *big.Int {
	return d.memo.get(symbol, func() *big.Int {
		return evaluate(symbol.Value, dialectOf(target.Language(symbol.File)), func(name string) *big.Int {
			var local, all []code.Symbol
			for _, other := range d.named[rank.Fold(name)] {
				if other.Name == name {
					all = append(all, other)
					if other.File == symbol.File {
						local = append(local, other)
					}
				}
			}
			if len(local) > 0 {
				return common(local, d.value)
			}
			return common(all, d.value)
		})
	})
}

func dialectOf(language string) dialect {
	return dialect{
		caretIsPower: language == "Nim",
		tightShift:   language == "Go" || language == "Nim",
		octal:        slices.Contains([]string{"C", "C++", "Go", "Java", "JavaScript"}, language),
	}
}
