// Package rank finds the code that a requirement is most likely about, without
// a model. docs/ranking.md explains how.
package rank

import (
	"runtime"
	"sync"

	"speca/internal/code"
	"speca/internal/record"
)

// Close is how many of the best symbols a reader is expected to look at.
const Close = 5

// Result is the answer to a query.
type Result struct {
	// Hits are in scope, best first.
	Hits []Hit
	// Lead is how far the first hit is ahead of the one after the Close best, as a share of its score.
	Lead float32
	// ByContext is set if the source has no word of the query itself, so that any hits come from the text around it.
	ByContext bool
	// Defined is set if the name that the statement defines is all or part of a leading hit's.
	Defined bool
}

// Hit is a symbol that matches a query.
type Hit struct {
	code.Symbol
	// Score is 0 for tests and for vendored and generated code, which rank last.
	Score float32
	// Named is set if the symbol has the name that the statement defines.
	Named bool
}

// Sure reports whether the first hits stand out so far that a second opinion would add little.
func (r Result) Sure() bool {
	return len(r.Hits) > 0 && (r.Hits[0].Named || r.Lead >= sureLead && !r.ByContext)
}

// Rank finds up to top symbols for each query. A query's result does not depend on the other queries.
func Rank(index *code.Index, scope record.Scope, queries []Query, top int) []Result {
	results := among(index, index.IsSource, scope, queries, top)

	var short []int
	var again []Query
	for i, result := range results {
		if len(result.Hits) < top {
			short, again = append(short, i), append(again, queries[i])
		}
	}
	for i, last := range among(index, func(id code.ID) bool { return !index.IsSource(id) }, scope, again, top) {
		result := &results[short[i]]
		for _, hit := range last.Hits[:min(len(last.Hits), top-len(result.Hits))] {
			result.Hits = append(result.Hits, Hit{Symbol: hit.Symbol})
		}
	}
	return results
}

// among ranks the symbols that keep accepts.
func among(index *code.Index, keep func(code.ID) bool, scope record.Scope, queries []Query, top int) []Result {
	if len(queries) == 0 {
		return nil
	}
	v := newVocabulary()
	questions := make([]question, len(queries))
	for i, query := range queries {
		questions[i] = v.question(query)
	}
	v.closed = true
	ranking := newRanking(newCorpus(index, keep, v), scope)

	results := make([]Result, len(queries))
	workers := min(runtime.GOMAXPROCS(0), len(queries))
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			s := ranking.scorer()
			for i := worker; i < len(queries); i += workers {
				results[i] = s.rank(questions[i], top)
			}
		})
	}
	group.Wait()
	return results
}
