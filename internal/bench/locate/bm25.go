package locate

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"speca/internal/code"
	"speca/internal/phase/resolve/rank"
	"speca/internal/record"
)

// bm25 is the baseline: Okapi BM25 over the source's functions and their comments,
// with identifiers split and stemmed. It knows no names, compounds or context.
type bm25 struct {
	index *code.Index
	// counts says how often each function has a stem.
	counts  map[string]map[code.ID]float64
	lengths map[code.ID]float64
	total   float64
}

func newBM25(index *code.Index) *bm25 {
	b := &bm25{index: index, counts: map[string]map[code.ID]float64{}, lengths: map[code.ID]float64{}}
	for word := range code.WordID(index.Words()) {
		stems := rank.Stems(index.Word(word))
		for _, p := range index.Postings(word) {
			if s := index.Symbol(p.Symbol); s.Kind.Runs() && index.IsSource(s.ID) {
				b.add(s.ID, stems, float64(p.Code)+float64(p.Comments)+float64(p.Strings))
			}
		}
	}
	return b
}

func (b *bm25) add(function code.ID, stems []string, times float64) {
	for _, stem := range stems {
		if b.counts[stem] == nil {
			b.counts[stem] = map[code.ID]float64{}
		}
		b.counts[stem][function] += times
		b.lengths[function] += times
		b.total += times
	}
}

func (b *bm25) search(query string) []record.Location {
	const k1, lengthWeight = 1.2, 0.75
	n := float64(len(b.lengths))
	scores := map[code.ID]float64{}
	for _, stem := range rank.Stems(query) {
		having := float64(len(b.counts[stem]))
		idf := math.Log(1 + (n-having+0.5)/(having+0.5))
		for id, count := range b.counts[stem] {
			scores[id] += idf * count * (k1 + 1) / (count + k1*(1-lengthWeight+lengthWeight*b.lengths[id]*n/b.total))
		}
	}
	order := slices.SortedFunc(maps.Keys(scores), func(x, y code.ID) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), cmp.Compare(x, y)) })
	var best []record.Location
	for _, id := range order[:min(len(order), Top)] {
		best = append(best, b.index.Symbol(id).Location(""))
	}
	return best
}
