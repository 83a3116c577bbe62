package resolve

import (
	"cmp"
	"slices"

	"speca/internal/code"
	"speca/internal/record"
)

// How much of the code around a property's best place is recorded.
const (
	maxCallers = 4
	maxCallees = 5
	maxWriters = 3
	// maxFields bounds the fields whose writers are looked up.
	maxFields = 8
	// commonField is the number of writers past which a field's name says nothing.
	commonField = 20
)

// surroundings is the code that a symbol depends on or is reached through.
type surroundings struct{ callers, callees, writers []code.Symbol }

// around gives the primary symbols and the surroundings of the first, each once.
func (r *Resolver) around(primary []code.Symbol) record.CodeScope {
	first := primary[0]
	near, ok := r.related[first]
	if !ok {
		near = surroundings{r.callers(first), r.callees(first), r.writers(first)}
		r.related[first] = near
	}
	scope := record.CodeScope{Status: record.Resolved}
	var listed []code.ID
	add := func(role record.CodeRole, symbols []code.Symbol) {
		for _, symbol := range symbols {
			if !slices.Contains(listed, symbol.ID) {
				listed, scope.Locations = append(listed, symbol.ID), append(scope.Locations, symbol.Location(role))
			}
		}
	}
	add(record.Primary, primary)
	add(record.Caller, near.callers)
	add(record.Callee, near.callees)
	add(record.State, near.writers)
	return scope
}

// callers follows one chain of calls upward, nearest first. At each step it
// takes a caller that other code can use if there is one, and then the longest.
func (r *Resolver) callers(symbol code.Symbol) []code.Symbol {
	chain := []code.Symbol{symbol}
	for len(chain) <= maxCallers {
		callers := slices.DeleteFunc(r.product(r.index.CallerIDs(symbol.ID)), func(s code.Symbol) bool { return slices.Contains(chain, s) })
		if len(callers) == 0 {
			break
		}
		if slices.ContainsFunc(callers, func(s code.Symbol) bool { return s.Exported }) {
			callers = slices.DeleteFunc(callers, func(s code.Symbol) bool { return !s.Exported })
		}
		symbol = slices.MaxFunc(callers, r.byLength)
		chain = append(chain, symbol)
	}
	return chain[1:]
}

// callees lists the longest functions that symbol calls: short ones seldom decide anything.
func (r *Resolver) callees(symbol code.Symbol) []code.Symbol {
	callees := r.product(r.index.CalleeIDs(symbol.ID))
	slices.SortStableFunc(callees, func(a, b code.Symbol) int { return r.byLength(b, a) })
	return slices.Clone(callees[:min(len(callees), maxCallees)])
}

// writers lists the other functions that write the most of the fields that symbol touches.
func (r *Resolver) writers(symbol code.Symbol) []code.Symbol {
	var ids []code.ID
	fieldsWritten := map[code.ID]int{}
	fields := r.index.Fields(symbol.ID)
	for _, field := range fields[:min(len(fields), maxFields)] {
		for _, id := range r.writersOf(field) {
			if fieldsWritten[id]++; fieldsWritten[id] == 1 && id != symbol.ID {
				ids = append(ids, id)
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b code.ID) int { return cmp.Compare(fieldsWritten[b], fieldsWritten[a]) })
	return r.product(ids[:min(len(ids), maxWriters)])
}

func (r *Resolver) writersOf(field string) []code.ID {
	ids, ok := r.written[field]
	if !ok {
		for _, site := range r.index.Writers(field) {
			if r.isProduct(site.In) && !slices.Contains(ids, site.In.ID) {
				if ids = append(ids, site.In.ID); len(ids) > commonField {
					ids = nil
					break
				}
			}
		}
		r.written[field] = ids
	}
	return ids
}

// product gives the symbols among ids that are functions of the target's own source.
func (r *Resolver) product(ids []code.ID) []code.Symbol {
	var symbols []code.Symbol
	for _, id := range ids {
		if symbol := r.index.Symbol(id); r.isProduct(symbol) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

func (r *Resolver) isProduct(s code.Symbol) bool {
	return s.Kind.Runs() && r.index.IsSource(s.ID)
}

func (r *Resolver) byLength(a, b code.Symbol) int {
	return cmp.Compare(r.index.Length(a.ID), r.index.Length(b.ID))
}
