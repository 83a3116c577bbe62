package rank

import (
	"cmp"
	"slices"
	"strings"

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
}

func newRanking(c *corpus, scope record.Scope) *ranking {
	r := &ranking{corpus: c, prior: c.priors(), cites: c.citing(), inScope: make([]bool, len(c.ids)), named: map[string][]int32{}}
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
	terms          []weighted
	callees        map[int32][]code.ID
}

func (r *ranking) scorer() *scorer {
	return &scorer{ranking: r, symbols: make([]float32, len(r.ids)), files: make([]float32, len(r.paths)), callees: map[int32][]code.ID{}}
}

// candidate is a symbol, by its number, with a score.
type candidate struct {
	symbol int32
	score  float32
}

func (s *scorer) rank(q question, top int) Result {
	best := s.scoreWords(q)
	s.favourCiting(q.section)
	named := s.namesakes(q.name)
	for _, i := range named {
		s.symbols[i] += best
	}
	in, out := s.best(max(top, leaders))
	in = s.shareWithCallees(in)

	hit := func(c candidate) Hit {
		return Hit{Symbol: s.index.Symbol(s.ids[c.symbol]), Score: c.score, Named: slices.Contains(named, c.symbol)}
	}
	var result Result
	for i, c := range in {
		if i < top {
			result.Hits = append(result.Hits, hit(c))
		}
		if i < leaders && q.name != "" && strings.Contains(Fold(hit(c).Name), bareName(q.name)) {
			result.Defined = true
		}
	}
	if out.score > 0 {
		result.Excluded = hit(out)
	}
	if len(in) > 0 {
		result.Lead = 1
		if len(in) > Close {
			result.Lead -= in[Close].score / in[0].score
		}
	}
	return result
}

// scoreWords scores every symbol by the terms that it shares with the question, and gives the best score.
func (s *scorer) scoreWords(q question) (best float32) {
	clear(s.symbols)
	clear(s.files)
	add := func(piece []weighted, weight float32) {
		s.terms = s.weigh(s.terms, piece)
		s.texts.score(s.symbols, s.terms, weight)
		s.names.score(s.symbols, s.terms, weight*nameWeight)
		s.places.score(s.files, s.terms, weight*pathWeight)
	}
	add(q.text, 1)
	add(q.leadIn, leadInWeight)
	add(q.neighbours, neighboursWeight)
	add(q.heading, headingWeight)
	add(q.parents, parentsWeight)
	s.names.score(s.symbols, s.weigh(s.terms, q.defined), definedWeight)
	for i, score := range s.symbols {
		if score > 0 {
			score = (score + s.files[s.file[i]]) * s.prior[i]
			if s.symbols[i] = score; score > best {
				best = score
			}
		}
	}
	return best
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

// namesakes lists the symbols that have a name in any convention. Only a function may add or drop a verb.
func (s *scorer) namesakes(name string) []int32 {
	if name == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.named[bareName(name)]), func(i int32) bool {
		symbol := s.index.Symbol(s.ids[i])
		return !Runs(symbol) && Fold(symbol.Name) != Fold(name)
	})
}

// best gives the n best symbols in scope, and the best one out of it.
func (s *scorer) best(n int) (in []candidate, out candidate) {
	var least float32
	for i, score := range s.symbols {
		switch c := (candidate{int32(i), score}); {
		case !s.inScope[i]:
			if score > out.score {
				out = c
			}
		case score > least:
			at, _ := slices.BinarySearchFunc(in, c, better)
			if in = slices.Insert(in[:min(len(in), n-1)], at, c); len(in) == n {
				least = in[n-1].score
			}
		}
	}
	return in, out
}

func better(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.symbol, b.symbol))
}

// shareWithCallees gives each function that a leader calls a share of its best caller's score.
func (s *scorer) shareWithCallees(in []candidate) []candidate {
	gains := map[int32]float32{}
	for _, leader := range in[:min(len(in), leaders)] {
		callees, ok := s.callees[leader.symbol]
		if !ok {
			callees = s.index.CalleeIDs(s.ids[leader.symbol])
			s.callees[leader.symbol] = callees
		}
		for _, id := range callees {
			if i := s.number[id]; i >= 0 && s.inScope[i] {
				gains[i] = max(gains[i], calleeShare*leader.score)
			}
		}
	}
	in = slices.DeleteFunc(in, func(c candidate) bool { return gains[c.symbol] > 0 })
	for i, gain := range gains {
		in = append(in, candidate{i, s.symbols[i] + gain})
	}
	slices.SortFunc(in, better)
	return in
}
