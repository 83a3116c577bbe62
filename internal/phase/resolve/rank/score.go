package rank

import (
	"cmp"
	"slices"
	"strings"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

// scorer ranks one query at a time. A copy made before its first use can work beside it.
type scorer struct {
	*corpus
	*questions
	// prior is how likely each symbol is to hold a requirement, whatever its words.
	prior []float32
	// inScope is by file.
	inScope []bool
	// named lists the symbols by folded name.
	named map[string][]int32

	// shared holds the scores of context, and total those of the query.
	context          *context
	shared, total    scores
	weights          []count
	callers, callees map[int32][]code.ID
}

// scores holds a score for each symbol and each file.
type scores struct{ symbols, files []float32 }

func newScorer(c *corpus, q *questions, scope record.Scope) scorer {
	s := scorer{corpus: c, questions: q, named: map[string][]int32{}}
	for _, path := range c.paths {
		s.inScope = append(s.inScope, target.InScope(scope, path))
	}
	for i, id := range c.ids {
		symbol := c.index.Symbol(id)
		p := pow(float32(c.index.Length(id)+10)/100, W["size"])
		switch symbol.Kind {
		case code.Function, code.Modifier, code.Macro:
		case code.TopLevel:
			p *= W["top"]
		case code.Prototype:
			p *= W["proto"]
		default:
			p *= W["other"]
		}
		s.prior = append(s.prior, p)
		name := bareName(symbol.Name)
		s.named[name] = append(s.named[name], int32(i))
	}
	return s
}

// bareName folds a name, and drops a verb that only says that it gives a value.
func bareName(name string) string {
	name = Fold(name)
	for _, verb := range []string{"get", "compute", "calculate"} {
		if rest, ok := strings.CutPrefix(name, verb); ok && rest != "" {
			return rest
		}
	}
	return name
}

func (s *scorer) add(t scores, piece []count, weight float32) {
	if weight == 0 {
		return
	}
	s.weights = s.weigh(s.weights, piece, s.corpus)
	s.bodies.score(t.symbols, s.weights, weight)
	s.names.score(t.symbols, s.weights, weight*W["name"])
	s.files.score(t.files, s.weights, weight*W["file"])
	s.places.score(t.files, s.weights, weight*W["path"])
}

type candidate struct {
	symbol int32
	score  float32
}

func (s *scorer) rank(query Query, q question, top int) Result {
	if s.context != q.context {
		s.context = q.context
		s.shared = scores{make([]float32, len(s.ids)), make([]float32, len(s.paths))}
		s.add(s.shared, q.context.heading, W["heading"])
		s.add(s.shared, q.context.text, W["section"])
		s.add(s.shared, q.context.citation, W["cite"])
	}
	s.total = scores{append(s.total.symbols[:0], s.shared.symbols...), append(s.total.files[:0], s.shared.files...)}
	s.add(s.total, q.text, 1)
	s.add(s.total, q.near, W["near"])
	s.add(s.total, q.lead, W["lead"])
	s.weights = s.weigh(s.weights, q.name, s.corpus)
	s.names.score(s.total.symbols, s.weights, W["defined"])
	total := s.total.symbols
	var best float32
	for i, score := range total {
		if score > 0 {
			total[i] = (score + s.total.files[s.file[i]]) * s.prior[i]
			best = max(best, total[i])
		}
	}
	var named []int32
	if query.Statement != nil && query.Statement.Name != "" {
		named = s.named[bareName(query.Statement.Name)]
		for _, i := range named {
			total[i] += W["exact"] * best
		}
	}

	pool, _ := s.best(int(W["pool"]))
	if W["callers"]+W["callees"] > 0 {
		if s.callers == nil {
			s.callers, s.callees = map[int32][]code.ID{}, map[int32][]code.ID{}
		}
		gain := [2]map[int32]float32{{}, {}}
		for _, c := range pool {
			if _, ok := s.callers[c.symbol]; !ok {
				s.callers[c.symbol], s.callees[c.symbol] = s.index.CallerIDs(s.ids[c.symbol]), s.index.CalleeIDs(s.ids[c.symbol])
			}
			for d, ids := range [][]code.ID{s.callers[c.symbol], s.callees[c.symbol]} {
				var ns []int32
				for _, id := range ids {
					if n := s.number[id]; n >= 0 {
						ns = append(ns, n)
					}
				}
				for _, n := range ns {
					gain[d][n] = max(gain[d][n], c.score/pow(float32(len(ns)), W["fan"]))
				}
			}
		}
		for d, w := range []float32{W["callers"], W["callees"]} {
			for n, g := range gain[d] {
				total[n] += w * g
			}
		}
	}
	pool, excluded := s.best(top)
	hit := func(c candidate) Hit {
		return Hit{Symbol: s.index.Symbol(s.ids[c.symbol]), Score: c.score, Named: slices.Contains(named, c.symbol), Share: 1}
	}
	var result Result
	for _, c := range pool {
		result.Hits = append(result.Hits, hit(c))
		result.Named = result.Named || hit(c).Named
	}
	if excluded.score > 0 {
		result.Excluded = hit(excluded)
	}
	return result
}

// best gives the n best symbols in scope, and the best one out of it. Of equals, the earlier is better.
func (s *scorer) best(n int) (in []candidate, out candidate) {
	var least float32
	for i, score := range s.total.symbols {
		switch c := (candidate{int32(i), score}); {
		case !s.inScope[s.file[i]]:
			if score > out.score {
				out = c
			}
		case score > least:
			at, _ := slices.BinarySearchFunc(in, score, func(c candidate, score float32) int { return cmp.Or(cmp.Compare(score, c.score), -1) })
			if in = slices.Insert(in[:min(len(in), n-1)], at, c); len(in) == n {
				least = in[n-1].score
			}
		}
	}
	return in, out
}
