package rank

import "math"

// table is an inverted index: for each term, the texts that have it.
type table [][]posting

// posting says how strongly a text is about a term.
type posting struct {
	text     int32
	strength float32
}

// score adds to each text's score what it has of the weighted terms.
func (t table) score(scores []float32, terms []count, weight float32) {
	for _, c := range terms {
		w := c.n * weight
		for _, p := range t[c.term] {
			scores[p.text] += w * p.strength
		}
	}
}

// tally sums a term's occurrences by text.
type tally struct {
	counts []float32
	// damping is BM25's term for the length of each text.
	damping []float32
	texts   []int32
}

func newTally(lengths []float32) *tally {
	t := &tally{counts: make([]float32, len(lengths)), damping: make([]float32, len(lengths))}
	k1, b := W["k1"], W["b"]
	var total float32 = 1
	for _, length := range lengths {
		total += length
	}
	for i, length := range lengths {
		t.damping[i] = k1 * (1 - b + b*length*float32(len(lengths))/total)
	}
	return t
}

func (t *tally) add(text int32, n float32) {
	if t.counts[text] == 0 {
		t.texts = append(t.texts, text)
	}
	t.counts[text] += n
}

// drain gives the postings of the term, and clears the tally for the next. A
// strength grows with the count, towards 1, and shrinks with the text's length.
func (t *tally) drain() []posting {
	postings := make([]posting, len(t.texts))
	for i, text := range t.texts {
		postings[i] = posting{text, t.counts[text] / (t.counts[text] + t.damping[text])}
		t.counts[text] = 0
	}
	t.texts = t.texts[:0]
	return postings
}

// rarity is the inverse document frequency of a term that so many of the texts have.
func rarity(having, texts int) float32 {
	return float32(math.Log(float64(texts+1) / (float64(having) + 0.5)))
}
