package code

import (
	"path"
	"slices"
	"strings"

	"speca/internal/code/syntax"
)

// resolve gives the candidates that a use of their name can mean, and whether
// its wording settles that. Otherwise they are the nearest namesakes.
func (x *Index) resolve(from ID, call use, candidates []ID) (targets []ID, sure bool) {
	if len(candidates) == 0 {
		return nil, false
	}
	caller := &x.symbols[from]
	language := languageOf(x.Tree.Files[caller.file].Path)
	qualifier, bare := x.Word(call.qualifier), call.how&(syntax.Member|syntax.Scoped) == 0
	switch {
	case qualifier == "super" || qualifier == "base":
		targets = x.inherited(caller.owner, 1, candidates)
	case qualifier == "this" || qualifier == "self" || qualifier == "Self" || bare && language.ImplicitSelf:
		targets = x.inherited(caller.owner, 0, candidates)
	case !bare:
		targets = x.under(qualifier, candidates)
	}
	if len(targets) > 0 {
		return x.nearest(caller, targets), true
	}

	// A bare call prefers free functions, and a call on a value prefers methods.
	if fitting := x.only(candidates, func(s *symbol) bool { return (s.owner == 0) == bare }); len(fitting) > 0 {
		return x.nearest(caller, fitting), bare
	}
	return x.nearest(caller, candidates), false
}

// inherited gives the candidates of the first type that has any, among an owner
// and its bases, leaving out the first skip of those.
func (x *Index) inherited(owner WordID, skip int, candidates []ID) []ID {
	for i, ancestor := range x.lineage(owner) {
		if own := x.only(candidates, func(s *symbol) bool { return s.owner == ancestor }); i >= skip && len(own) > 0 {
			return own
		}
	}
	return nil
}

// maxLineage bounds the work on a hierarchy that namesakes have tangled.
const maxLineage = 64

// lineage lists a type and then its bases, nearest first.
func (x *Index) lineage(owner WordID) []WordID {
	if owner == 0 {
		return nil
	}
	line := []WordID{owner}
	for i := 0; i < len(line); i++ {
		for _, id := range x.Named(line[i]) {
			for _, base := range x.bases.at(int(id)) {
				if len(line) < maxLineage && !slices.Contains(line, base) {
					line = append(line, base)
				}
			}
		}
	}
	return line
}

// under gives the candidates that a qualifier selects, as a type or else as a module.
func (x *Index) under(qualifier string, candidates []ID) []ID {
	if owner, ok := x.Lookup(qualifier); ok {
		if members := x.inherited(owner, 0, candidates); len(members) > 0 {
			return members
		}
	}
	return x.inModule(qualifier, candidates)
}

// inModule gives the free candidates in a directory or file with a name.
func (x *Index) inModule(name string, candidates []ID) []ID {
	return x.only(candidates, func(s *symbol) bool {
		if s.owner != 0 || name == "" {
			return false
		}
		dir, file := path.Split(x.Tree.Files[s.file].Path)
		return path.Base(dir) == name || strings.TrimSuffix(file, path.Ext(file)) == name
	})
}

// nearest narrows candidates to those in the caller's file, or else in what that
// imports, or else in its directory.
func (x *Index) nearest(caller *symbol, candidates []ID) []ID {
	if len(candidates) == 1 {
		return candidates
	}
	if near := x.only(candidates, func(s *symbol) bool { return s.file == caller.file }); len(near) > 0 {
		return near
	}
	if imported := x.importedBy(caller.file); imported != nil {
		if near := x.only(candidates, func(s *symbol) bool { return imported[s.file] }); len(near) > 0 {
			return near
		}
	}
	dir := x.dir(caller)
	if near := x.only(candidates, func(s *symbol) bool { return x.dir(s) == dir }); len(near) > 0 {
		return near
	}
	return candidates
}

func (x *Index) only(ids []ID, keep func(*symbol) bool) []ID {
	var kept []ID
	for _, id := range ids {
		if keep(&x.symbols[id]) {
			kept = append(kept, id)
		}
	}
	return kept
}

// sees reports whether a symbol can use another: only tests use tests.
func (s *symbol) sees(other *symbol) bool { return s.test || !other.test }
