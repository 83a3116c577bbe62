package locate

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"speca/internal/code"
	"speca/internal/phase/resolve/rank"
	"speca/internal/record"
	"speca/internal/target"
)

// bm25 is the baseline: Okapi BM25 over the text of the source's functions, with
// identifiers split into words. It knows no stems, names or context.
type bm25 struct {
	functions []record.Location
	lengths   []float64
	total     float64
	// counts says how often each function has a word.
	counts map[string]map[int]float64
}

func newBM25(index *code.Index) (*bm25, error) {
	b := &bm25{counts: map[string]map[int]float64{}}
	for _, file := range index.Tree.Files {
		if file.Class != target.Source {
			continue
		}
		text, err := index.Tree.Read(file.Path)
		if err != nil {
			return nil, err
		}
		lines := strings.Split(string(text), "\n")
		for _, symbol := range index.Symbols(file.Path) {
			if rank.Runs(symbol) && !symbol.Test {
				b.add(symbol.Location(""), strings.Join(lines[symbol.Lines.Start-1:min(symbol.Lines.End, len(lines))], "\n"))
			}
		}
	}
	return b, nil
}

func (b *bm25) add(function record.Location, text string) {
	all := words(text)
	for _, word := range all {
		if b.counts[word] == nil {
			b.counts[word] = map[int]float64{}
		}
		b.counts[word][len(b.functions)]++
	}
	b.functions, b.lengths = append(b.functions, function), append(b.lengths, float64(len(all)))
	b.total += float64(len(all))
}

func (b *bm25) search(query string) []record.Location {
	const k1, lengthWeight = 1.2, 0.75
	n := float64(len(b.functions))
	scores := make([]float64, len(b.functions))
	for _, word := range words(query) {
		having := float64(len(b.counts[word]))
		idf := math.Log(1 + (n-having+0.5)/(having+0.5))
		for i, count := range b.counts[word] {
			scores[i] += idf * count * (k1 + 1) / (count + k1*(1-lengthWeight+lengthWeight*b.lengths[i]*n/b.total))
		}
	}
	var order []int
	for i, score := range scores {
		if score > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	var best []record.Location
	for _, i := range order[:min(len(order), Top)] {
		best = append(best, b.functions[i])
	}
	return best
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+`) })

func words(text string) []string {
	var all []string
	for _, token := range identifier().FindAllString(text, -1) {
		all = append(all, rank.Split(token)...)
	}
	return all
}
