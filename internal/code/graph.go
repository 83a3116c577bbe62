package code

import (
	"path"
	"slices"

	"speca/internal/code/syntax"
)

// maxNamesakes is the most definitions that an ambiguous call is taken to reach.
const maxNamesakes = 4

// CalleeIDs lists the functions, modifiers and macros that a symbol calls, in the
// order of its calls. A call that could mean many namesakes is left out.
func (x *Index) CalleeIDs(id ID) []ID {
	var callees []ID
	seen := map[ID]bool{id: true}
	for _, u := range x.uses.at(int(id)) {
		for _, callee := range x.reached(id, u) {
			if !seen[callee] {
				seen[callee] = true
				callees = append(callees, callee)
			}
		}
	}
	return callees
}

// CallerIDs lists the symbols that have id among their callees, by rising id.
func (x *Index) CallerIDs(id ID) []ID {
	var callers []ID
	name := x.symbols[id].name
	for _, posting := range x.Postings(name) {
		from := posting.Symbol
		calls := func(u use) bool { return u.word == name && slices.Contains(x.reached(from, u), id) }
		if posting.use&syntax.Call != 0 && from != id && slices.ContainsFunc(x.uses.at(int(from)), calls) {
			callers = append(callers, from)
		}
	}
	return callers
}

func (x *Index) reached(from ID, u use) []ID {
	if u.how&syntax.Call == 0 {
		return nil
	}
	functions := x.only(x.Named(u.word), func(s *symbol) bool { return s.kind.Runs() && x.symbols[from].sees(s) })
	if targets, _ := x.resolve(from, u, functions); len(targets) <= maxNamesakes {
		return targets
	}
	return nil
}

// Fields lists the fields and variables that a symbol touches: first those that
// it writes, then those that it reads.
func (x *Index) Fields(id ID) []string {
	var written, read []WordID
	variables := x.variablesSeenBy(id)
	for _, u := range x.uses.at(int(id)) {
		switch {
		case u.how&syntax.Call != 0:
		case u.how&syntax.Write != 0 && (u.how&syntax.Member != 0 || slices.Contains(variables, u.word)):
			written = append(written, u.word)
		case u.how&syntax.Member != 0 && len(x.inModule(x.Word(u.qualifier), x.Named(u.word))) == 0:
			read = append(read, u.word)
		}
	}
	var fields []string
	seen := map[WordID]bool{}
	for _, word := range slices.Concat(written, read, variables) {
		if !seen[word] {
			seen[word] = true
			fields = append(fields, x.Word(word))
		}
	}
	return fields
}

// variablesSeenBy lists the variables of a symbol's file, owner and owner's
// bases that its code names.
func (x *Index) variablesSeenBy(id ID) []WordID {
	homes := []ID{id}
	lineage := x.lineage(x.symbols[id].owner)
	for _, owner := range lineage {
		homes = append(homes, x.only(x.Named(owner), func(s *symbol) bool { return s.kind == Type })...)
	}
	var names []WordID
	for _, home := range homes {
		for v, end := x.symbolsIn(x.symbols[home].file); v < end; v++ {
			s := &x.symbols[v]
			visible := s.owner == 0 && home == id || slices.Contains(lineage, s.owner)
			if s.kind == Variable && v != id && visible && x.holds(id, s.name) {
				names = append(names, s.name)
			}
		}
	}
	return names
}

func (x *Index) holds(id ID, word WordID) bool {
	postings := x.postingsFrom(word, id)
	return len(postings) > 0 && postings[0].Symbol == id && postings[0].Code > 0
}

func (x *Index) dir(s *symbol) string {
	dir, _ := path.Split(x.Tree.Files[s.file].Path)
	return dir
}
