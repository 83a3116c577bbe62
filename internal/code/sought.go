package code

import (
	"path"
	"slices"
	"strings"

	"speca/internal/code/syntax"
)

// sought is a name that somebody looks up.
type sought struct {
	*Index
	qualifier string
	word      WordID // 0 if the code lacks it
	// meant lists the definitions that the name selects.
	meant []ID
}

func (x *Index) seek(name string) sought {
	qualifier, bare := splitName(name)
	word, ok := x.Lookup(bare)
	if !ok {
		return sought{Index: x}
	}
	s := sought{x, qualifier, word, x.Named(word)}
	if qualifier == "" {
		return s
	}
	if s.meant = x.under(qualifier, s.meant); len(s.meant) == 0 { // perhaps a crate, or an outer package
		s.meant = x.only(x.Named(word), func(d *symbol) bool {
			return slices.Contains(strings.Split(strings.ReplaceAll(path.Clean(x.dir(d)), "-", "_"), "/"), qualifier)
		})
	}
	return s
}

// splitName gives the last two parts of a name as people write it: (*Conn).Close().
func splitName(name string) (qualifier, bare string) {
	parts := strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool {
		return strings.ContainsRune(".:/()*&` \t\n", r)
	})
	parts = append([]string{"", ""}, parts...)
	return parts[len(parts)-2], parts[len(parts)-1]
}

// odds says whether a use of a word means the name that is sought.
type odds int

const (
	likely odds = iota
	doubtful
	ruledOut
)

func (s sought) judge(from ID, u use) odds {
	if s.qualifier == "" || s.Word(u.qualifier) == s.qualifier {
		return likely
	}
	if len(s.meant) == 0 {
		return doubtful
	}
	targets, sure := s.resolve(from, u, s.only(s.Named(s.word), s.symbols[from].sees))
	at := slices.IndexFunc(targets, func(id ID) bool { return slices.Contains(s.meant, id) })
	switch {
	case at < 0 && sure:
		return ruledOut
	case sure:
		return likely
	case s.symbols[s.meant[0]].owner == 0 || u.how&syntax.Member == 0:
		return doubtful // only a member is reached through a value
	case at >= 0 && len(targets) <= maxNamesakes, s.fileHolds(from, s.symbols[s.meant[0]].owner):
		return likely
	}
	return doubtful
}

// fileHolds reports whether a symbol's file has a word.
func (x *Index) fileHolds(id ID, word WordID) bool {
	first, end := x.symbolsIn(x.symbols[id].file)
	postings := x.postingsFrom(word, first)
	return len(postings) > 0 && postings[0].Symbol < end
}

// mentions lists where one part of a scanned file has the name.
func (s sought) mentions(file *syntax.File, part part) []Site {
	var sites []Site
	tokens := file.TokensIn(part.Span)
	for i, token := range tokens {
		if file.Text(token.Span) != s.Word(s.word) || token.Start == s.symbols[part.symbol].nameAt {
			continue
		}
		u := use{word: s.word, how: token.Use}
		if token.Use&syntax.Qualified != 0 && i >= 2 {
			u.qualifier, _ = s.Lookup(file.Text(tokens[i-2].Span))
		}
		in := s.Symbol(part.symbol)
		sites = append(sites, Site{File: in.File, Line: int(token.Line), In: in, Doubtful: s.judge(part.symbol, u) != likely})
	}
	return sites
}
