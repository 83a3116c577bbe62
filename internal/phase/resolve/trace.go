package resolve

import (
	"slices"

	"speca/internal/phase/resolve/constant"
	"speca/internal/phase/resolve/rank"
	"speca/internal/record"
	"speca/internal/target"
)

// Link is a statement with the code that it is most likely about.
type Link struct {
	record.Passage
	// Locations are best first.
	Locations []record.Location
	// Constant is set if the statement defines one.
	Constant *constant.Comparison
	// Undefined marks a function or type whose name, or nearly, no code in scope defines.
	Undefined bool
}

// Trace links every statement, in document order, to at most top places.
func (r *Resolver) Trace(top int) []Link {
	var queries []rank.Query
	for section, statement := range r.spec.Statements() {
		queries = append(queries, rank.Query{Passage: record.Passage{Section: section, Statement: statement}})
	}
	constants := map[*record.Statement]*constant.Comparison{}
	for _, comparison := range constant.Compare(r.index, r.spec, r.scope) {
		constants[comparison.Statement] = &comparison
	}
	links := make([]Link, len(queries))
	for i, result := range rank.Rank(r.index, r.scope, queries, top) {
		statement := queries[i].Statement
		link := Link{Passage: queries[i].Passage, Locations: []record.Location{}, Constant: constants[statement]}
		if symbol, ok := r.bound(statement); ok && target.InScope(r.scope, symbol.File) {
			link.Locations = append(link.Locations, symbol.Location(""))
		}
		for _, hit := range result.Hits {
			if location := hit.Location(""); len(link.Locations) < top && !slices.Contains(link.Locations, location) {
				link.Locations = append(link.Locations, location)
			}
		}
		link.Undefined = statement.Form == record.Function && statement.Name != "" && !result.Defined
		links[i] = link
	}
	return links
}
