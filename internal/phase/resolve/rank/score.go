package rank

import (
	"slices"
	"strings"
	"sync/atomic"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

// ranking is a corpus with all that does not depend on the query.
type ranking struct {
	*corpus
	prior   []float32
	cites   []bool
	inScope []bool
	// named lists the symbols by their bare name.
	named map[string][]int32
	// callees is filled in as symbols come to lead.
	callees []atomic.Pointer[[]code.ID]
}

func newRanking(c *corpus, scope record.Scope) *ranking {
	r := &ranking{
		corpus: c, prior: c.priors(), cites: c.citing(), inScope: make([]bool, len(c.ids)),
		named: map[string][]int32{}, callees: make([]atomic.Pointer[[]code.ID], len(c.ids)),
	}
	for i, id := range c.ids {
		if i > 0 && c.file[i] == c.file[i-1] {
			r.inScope[i] = r.inScope[i-1]
		} else {
			r.inScope[i] = target.InScope(scope, c.paths[c.file[i]])
		}
		name := bareName(c.index.Symbol(id).Name)
		r.named[name] = append(r.named[name], int32(i))
	}
	return r
}

// scorer ranks one question at a time.
type scorer struct {
	*ranking
	symbols, files []float32
	// The rest is scratch space; weights is by term.
	terms, all []weighted
	weights    []float32
}

func (r *ranking) scorer() *scorer {
	return &scorer{ranking: r, symbols: make([]float32, len(r.ids)), files: make([]float32, len(r.paths)), weights: make([]float32, len(r.rarity))}
}

// candidate is a symbol, by its number, with a score.
type candidate struct {
	symbol int32
	score  float32
}

func better(a, b candidate) int {
	switch {
	case a.score > b.score:
		return -1
	case a.score < b.score:
		return 1
	}
	return int(a.symbol - b.symbol)
}

// field is the best candidates in scope, best first, and the best one out of it.
type field struct {
	size int
	in   []candidate
	out  candidate
}

// score gives the score at a place, from 0, or 0 if nothing is there.
func (f field) score(place int) float32 {
	if place < len(f.in) {
		return f.in[place].score
	}
	return 0
}

// admit puts a candidate in its place, if that is among the best.
func (f *field) admit(c candidate) {
	if at, _ := slices.BinarySearchFunc(f.in, c, better); at < f.size {
		f.in = slices.Insert(f.in[:min(len(f.in), f.size-1)], at, c)
	}
}

func (s *scorer) rank(q question, top int) Result {
	s.scoreWords(q)
	s.favourCiting(q.section)
	field := s.best(max(top, leaders))

	// What has the very name goes before all that only shares words.
	named, gains := s.namesakes(q.name), map[int32]float32{}
	for _, i := range named {
		gains[i] = max(field.score(0), field.out.score)
	}
	s.raise(&field, gains)
	s.raise(&field, s.calleeGains(field.in[:min(len(field.in), leaders)]))
	result := s.result(field, q.name, named, top)
	result.ByContext = len(s.weigh(s.terms, q.text)) == 0 && len(named) == 0
	return result
}

// scoreWords scores every symbol and file by the terms that it shares with the question.
func (s *scorer) scoreWords(q question) {
	clear(s.symbols)
	clear(s.files)
	all := s.all[:0] // each term once, so that its postings are read once
	add := func(piece []weighted, weight float32) {
		s.terms = s.weigh(s.terms, piece)
		for _, w := range s.terms {
			if s.weights[w.term] == 0 {
				all = append(all, w)
			}
			s.weights[w.term] += w.weight * weight
		}
	}
	add(q.text, 1)
	add(q.leadIn, leadInWeight)
	add(q.neighbours, neighboursWeight)
	add(q.heading, headingWeight)
	add(q.parents, parentsWeight)
	for i, w := range all {
		all[i].weight, s.weights[w.term] = s.weights[w.term], 0
	}
	s.all = all
	s.texts.score(s.symbols, all, 1)
	s.names.score(s.symbols, all, nameWeight)
	s.places.score(s.files, all, pathWeight)
	s.names.score(s.symbols, s.weigh(s.terms, q.defined), definedWeight)
}

// favourCiting raises the symbols whose comments cite a section by its number.
func (s *scorer) favourCiting(section string) {
	if !strings.Contains(section, ".") { // a plain number could be anything
		return
	}
	for _, p := range s.postings(section) {
		if i := s.number[p.Symbol]; i >= 0 && p.Comments > 0 && s.cites[i] {
			s.symbols[i] *= citedFactor
		}
	}
}

// total is a symbol's score before any gain.
func (s *scorer) total(i int32) float32 { return (s.symbols[i] + s.files[s.file[i]]) * s.prior[i] }

// best gives the n best symbols in scope, and the best one out of it. A path alone is no match.
func (s *scorer) best(n int) (f field) {
	f.size = n
	var least float32
	files, file, prior, inScope := s.files, s.file, s.prior, s.inScope // this loop is the hottest
	for i, own := range s.symbols {
		switch score := (own + files[file[i]]) * prior[i]; {
		case !inScope[i]:
			if score > f.out.score && own > 0 {
				f.out = candidate{int32(i), score}
			}
		case score > least && own > 0:
			f.admit(candidate{int32(i), score})
			least = f.score(n - 1)
		}
	}
	return f
}

// namesakes lists the symbols that have a name in any convention. Only a function may add or drop a verb.
func (s *scorer) namesakes(name string) []int32 {
	if name == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.named[bareName(name)]), func(i int32) bool {
		symbol := s.index.Symbol(s.ids[i])
		return !symbol.Kind.Runs() && Fold(symbol.Name) != Fold(name)
	})
}

// calleeGains gives each function in scope that callers call a share of its best caller's score.
func (s *scorer) calleeGains(callers []candidate) map[int32]float32 {
	gains := map[int32]float32{}
	for _, caller := range callers {
		known := &s.callees[caller.symbol]
		if known.Load() == nil {
			known.Store(new(s.index.CalleeIDs(s.ids[caller.symbol])))
		}
		for _, id := range *known.Load() {
			if i := s.number[id]; i >= 0 && s.inScope[i] {
				gains[i] = max(gains[i], calleeShare*caller.score)
			}
		}
	}
	return gains
}

// raise adds gains to symbols, which join the field if they are not in it. It uses gains up.
func (s *scorer) raise(f *field, gains map[int32]float32) {
	for at, c := range f.in {
		f.in[at].score += gains[c.symbol]
		delete(gains, c.symbol)
	}
	slices.SortFunc(f.in, better)
	for i, gain := range gains {
		if c := (candidate{i, s.total(i) + gain}); s.inScope[i] {
			f.admit(c)
		} else if better(c, f.out) < 0 {
			f.out = c
		}
	}
}

func (s *scorer) result(f field, name string, named []int32, top int) (result Result) {
	hit := func(c candidate) Hit {
		return Hit{Symbol: s.index.Symbol(s.ids[c.symbol]), Score: c.score, Named: slices.Contains(named, c.symbol)}
	}
	result.Hits = make([]Hit, min(len(f.in), top))
	for i := range result.Hits {
		result.Hits[i] = hit(f.in[i])
	}
	if f.score(0) > 0 {
		result.Lead = 1 - f.score(Close)/f.score(0)
	}
	if name = bareName(name); name != "" {
		result.Defined = slices.ContainsFunc(f.in[:min(len(f.in), leaders)], func(c candidate) bool {
			return strings.Contains(Fold(hit(c).Name), name)
		})
	}
	return result
}
