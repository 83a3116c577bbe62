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
	// perDocument counts the constants of each document.
	perDocument map[string]int
	memo        memo[*record.Statement]
}

func newSpecified(spec *record.Specification) *specified {
	s := &specified{named: map[string][]*record.Statement{}, perDocument: map[string]int{}}
	for _, statement := range spec.Statements() {
		if statement.Form == record.Constant && statement.Bound == nil {
			s.perDocument[statement.Spec]++
			name := rank.Fold(statement.Name)
			s.statements, s.named[name] = append(s.statements, statement), append(s.named[name], statement)
		}
	}
	return s
}

func (s *specified) value(statement *record.Statement) *big.Int {
	return s.memo.get(statement, func() *big.Int {
		return evaluate(asCode(statement.Value), dialect{
			lookup:       func(name string) *big.Int { return common(s.named[rank.Fold(name)], s.value) },
			declaresType: func(name string) bool { return 'A' <= name[0] && name[0] <= 'Z' && name != strings.ToUpper(name) },
			caretIsPower: true,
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
	types map[string]bool
	named map[string][]code.Symbol
	// visible lists the constants by their exact name, with their file and with none.
	visible    map[reference][]code.Symbol
	memo       memo[code.ID]
	references memo[reference]
}

type reference struct{ name, file string }

func newDefined(index *code.Index) *defined {
	d := &defined{types: map[string]bool{}, named: map[string][]code.Symbol{}, visible: map[reference][]code.Symbol{}}
	for id := range code.ID(index.Len()) {
		switch symbol := index.Symbol(id); {
		case symbol.Kind == code.Type:
			d.types[symbol.Name] = true
		case symbol.Kind == code.Constant && index.IsSource(id):
			name := rank.Fold(symbol.Name)
			d.named[name] = append(d.named[name], symbol)
			for _, key := range []reference{{symbol.Name, symbol.File}, {symbol.Name, ""}} {
				d.visible[key] = append(d.visible[key], symbol)
			}
		}
	}
	return d
}

func (d *defined) value(symbol code.Symbol) *big.Int {
	return d.memo.get(symbol.ID, func() *big.Int {
		language := target.Language(symbol.File)
		return evaluate(symbol.Value, dialect{
			lookup:       func(name string) *big.Int { return d.lookup(name, symbol.File) },
			declaresType: func(name string) bool { return d.types[name] },
			caretIsPower: language == "Nim",
			tightShift:   language == "Go" || language == "Nim",
			octal:        slices.Contains([]string{"C", "C++", "Go", "Java", "JavaScript"}, language),
		})
	})
}

// lookup gives the value that a name has in a file: that of the file's own constants, or else of all.
func (d *defined) lookup(name, file string) *big.Int {
	key := reference{name, file}
	if d.visible[key] == nil {
		key.file = ""
	}
	return d.references.get(key, func() *big.Int { return common(d.visible[key], d.value) })
}
