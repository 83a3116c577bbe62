// Package resolve is phase 02c: it finds the code that each property is about.
package resolve

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"speca/internal/code"
	"speca/internal/phase/resolve/rank"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

const (
	// maxPrimary is how many places a property gets, and minShare how
	// good each must be, as a share of the best one's score.
	maxPrimary = rank.Close
	minShare   = 0.5
)

// Resolver places properties in one target. It is safe for concurrent use.
type Resolver struct {
	index    *code.Index
	spec     *record.Specification
	scope    record.Scope
	passages map[string]record.Passage

	mutex sync.Mutex
	// These spare later plans the work of earlier ones.
	ranked  map[rank.Query]rank.Result
	related map[code.Symbol]surroundings
	written map[string][]code.ID
}

// New makes a Resolver. The work is done when a result is first asked for.
func New(index *code.Index, spec *record.Specification, scope record.Scope) *Resolver {
	return &Resolver{
		index: index, spec: spec, scope: scope, passages: spec.Passages(),
		ranked: map[rank.Query]rank.Result{}, related: map[code.Symbol]surroundings{}, written: map[string][]code.ID{},
	}
}

// Options adjust a plan.
type Options struct {
	// MinSeverity sets aside the properties below it.
	MinSeverity record.Severity
	// AskModel opens tasks for the properties that the ranking is unsure of.
	AskModel bool
	// Room is how many bytes of data a task may carry.
	Room int
}

// Plan resolves every property, in order. One that waits for a model has the ranking's choice meanwhile.
func (r *Resolver) Plan(properties []record.Property, ledger record.Ledger, options Options) task.Plan {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.rank(properties, options.MinSeverity)

	var plan task.Plan
	var unsure []doubt
	for _, property := range properties {
		scope, sure := r.resolve(property, options.MinSeverity)
		if !sure {
			d := doubt{property, r.passages[property.Covers].Statement, r.ranked[r.query(property)].Hits}
			if placement, symbols, ok := r.placed(ledger[d.key()]); ok {
				plan.Done.Placements = append(plan.Done.Placements, placement)
				scope = r.corrected(scope, placement, symbols, d.guesses)
			} else if options.AskModel {
				unsure = append(unsure, d)
			}
		}
		plan.Done.Resolutions = append(plan.Done.Resolutions, record.Resolution{PropertyID: property.ID, CodeScope: scope})
	}
	plan.Open = r.locateTasks(unsure, options.Room)
	return plan
}

// rank ranks, in one pass over the code, the properties that need it.
func (r *Resolver) rank(properties []record.Property, least record.Severity) {
	var queries []rank.Query
	for _, property := range properties {
		query := r.query(property)
		if _, done := r.ranked[query]; !done && !below(property, least) {
			queries = append(queries, query)
		}
	}
	for i, result := range rank.Rank(r.index, r.scope, queries, maxPrimary) {
		result.Hits = slices.DeleteFunc(result.Hits, func(hit rank.Hit) bool { return hit.Test })
		r.ranked[queries[i]] = result
	}
}

func (r *Resolver) query(property record.Property) rank.Query {
	return rank.Query{
		Passage: r.passages[property.Covers],
		Words:   property.Description + "\n" + strings.Join(property.SearchWords, "\n"),
	}
}

// resolve gives a property's code without a model, and says whether a model could add nothing.
func (r *Resolver) resolve(property record.Property, least record.Severity) (scope record.CodeScope, sure bool) {
	if below(property, least) {
		return unplaced(record.OutOfScope, "its severity, %s, is below the minimum, %s", property.Severity, least), true
	}
	if symbol, ok := r.bound(r.passages[property.Covers].Statement); ok {
		if !target.InScope(r.scope, symbol.File) {
			return unplaced(record.OutOfScope, "it documents %s in %s, which the scope excludes", symbol.Qualified(), symbol.File), true
		}
		return r.around([]code.Symbol{symbol}), true
	}
	result := r.ranked[r.query(property)]
	switch { // a match in excluded code does not show that the code in scope needs no check
	case len(result.Hits) == 0:
		return unplaced(record.NotFound, "no code in scope shares a word with it; the check may be missing"), false
	case result.ByContext:
		scope = r.around(best(result.Hits))
		scope.Status, scope.Reason = record.NotFound, "no source shares a word with it, so the places are guesses; the check may be missing"
		return scope, false
	}
	return r.around(best(result.Hits)), result.Sure()
}

// corrected applies a model's placement to the ranking's choice.
func (r *Resolver) corrected(scope record.CodeScope, placement record.Placement, symbols []code.Symbol, guesses []rank.Hit) record.CodeScope {
	if placement.NoCode != "" {
		return unplaced(record.SpecificationOnly, "%s", placement.NoCode)
	}
	if len(symbols) == 0 {
		return scope
	}
	for _, guess := range best(guesses) {
		if len(symbols) < maxPrimary && !slices.Contains(symbols, guess) {
			symbols = append(symbols, guess)
		}
	}
	return r.around(symbols)
}

// bound finds the symbol that a statement documents.
func (r *Resolver) bound(statement *record.Statement) (code.Symbol, bool) {
	if statement == nil || statement.Bound == nil {
		return code.Symbol{}, false
	}
	return r.find(*statement.Bound)
}

// find looks a symbol up by file and name. Of several, it takes one with a body, the nearest to the place's lines.
func (r *Resolver) find(place record.Location) (found code.Symbol, ok bool) {
	distance := func(s code.Symbol) int { return max(s.Lines.Start-place.Lines.Start, place.Lines.Start-s.Lines.Start) }
	better := func(a, b code.Symbol) bool {
		if (a.Kind == code.Prototype) != (b.Kind == code.Prototype) {
			return b.Kind == code.Prototype
		}
		return distance(a) < distance(b)
	}
	for _, symbol := range r.index.Symbols(place.File) {
		if (symbol.Qualified() == place.Symbol || symbol.Name == place.Symbol) && (!ok || better(symbol, found)) {
			found, ok = symbol, true
		}
	}
	return found, ok
}

// best keeps the hits that come near the first.
func best(hits []rank.Hit) []code.Symbol {
	var symbols []code.Symbol
	for _, hit := range hits {
		if hit.Score >= minShare*hits[0].Score {
			symbols = append(symbols, hit.Symbol)
		}
	}
	return symbols
}

// below reports whether a property is known to be less severe than least.
func below(property record.Property, least record.Severity) bool {
	return property.Severity != "" && property.Severity.Rank() < least.Rank()
}

func unplaced(status record.ResolutionStatus, reason string, args ...any) record.CodeScope {
	return record.CodeScope{Status: status, Reason: fmt.Sprintf(reason, args...), Locations: []record.Location{}}
}
