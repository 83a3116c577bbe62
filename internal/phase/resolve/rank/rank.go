// Package rank finds the code that a requirement is most likely about, without
// a model. docs/ranking.md explains how.
package rank

import (
	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

// Hit is a symbol that matches a query.
type Hit struct {
	code.Symbol
	// Score is 0 for tests and for vendored and generated code, which rank last.
	Score float32
	// Named is set if the symbol has the name that the statement defines, or nearly.
	Named bool
	// Share is how much of the statement's weight the symbol's own text has, from 0 to 1.
	Share float32
}

// Sure reports whether the match is strong enough to need no second opinion.
func (h Hit) Sure() bool { return h.Score > 0 && (h.Named || h.Share >= 0.3) }

// Result is the answer to a query.
type Result struct {
	// Hits are in scope, best first.
	Hits []Hit
	// Excluded is the best match out of scope; its Score is 0 if there is none.
	Excluded Hit
	// Named is set if some hit is.
	Named bool
}

// Rank finds up to top symbols for each query. A query's result does not depend on the other queries.
func Rank(index *code.Index, spec *record.Specification, scope record.Scope, queries []Query, top int) []Result {
	isSource := func(s code.Symbol) bool { return !s.Test && index.Class(s.ID) == target.Source }
	results := among(index, isSource, spec, scope, queries, top)

	var short []int
	var again []Query
	for i, result := range results {
		if len(result.Hits) < top {
			short, again = append(short, i), append(again, queries[i])
		}
	}
	for i, last := range among(index, func(s code.Symbol) bool { return !isSource(s) }, spec, scope, again, top) {
		result := &results[short[i]]
		for _, hit := range last.Hits[:min(len(last.Hits), top-len(result.Hits))] {
			result.Hits = append(result.Hits, Hit{Symbol: hit.Symbol})
		}
	}
	return results
}

// among ranks the symbols that keep accepts.
func among(index *code.Index, keep func(code.Symbol) bool, spec *record.Specification, scope record.Scope, queries []Query, top int) []Result {
	if len(queries) == 0 {
		return nil
	}
	questions := newQuestions(spec, queries)
	shared := newScorer(newCorpus(index, keep, questions.vocabulary), questions, scope)
	results := make([]Result, len(queries))
	const run = 16 // neighbouring queries share the scores of their section
	inParallel((len(queries)+run-1)/run, func() func(int) {
		s := shared
		return func(job int) {
			for i := job * run; i < min((job+1)*run, len(queries)); i++ {
				results[i] = s.rank(queries[i], questions.list[i], top)
			}
		}
	})
	return results
}

// Runs reports whether a symbol is code that runs, as opposed to a declaration.
func Runs(s code.Symbol) bool {
	return s.Kind == code.Function || s.Kind == code.Modifier || s.Kind == code.Macro
}
