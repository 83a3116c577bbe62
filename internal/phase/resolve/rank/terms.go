package rank

import "strings"

// term numbers a stemmed word, a whole compound name, or a pair of adjacent words.
type term int32

// unknown is a word that no query has.
const unknown term = -1

// vocabulary holds the terms of the queries. Code is indexed by these alone.
type vocabulary struct {
	words map[string]term
	pairs map[uint64]term
	// worth is how much a term counts, by its sort.
	worth []float32
	// short lists the abbreviations that code may use for a word.
	short, alike map[term][]term
}

func newVocabulary() *vocabulary {
	return &vocabulary{words: map[string]term{}, pairs: map[uint64]term{}, short: map[term][]term{}}
}

func (v *vocabulary) add(worth float32) term {
	v.worth = append(v.worth, worth)
	return term(len(v.worth) - 1)
}

// reader turns text into terms. One that learns adds new terms to the
// vocabulary; any number of others may then share it.
type reader struct {
	*vocabulary
	learns bool
	known  map[string]*spelling
	stems  map[string]term
	// terms and place are scratch space.
	terms []term
	place []int32
}

// spelling is what one token stands for.
type spelling struct {
	// terms are those that the vocabulary has.
	terms []term
	// first and last are the words that pair with the neighbouring tokens.
	first, last term
	// words counts the words that have a meaning.
	words int
}

func (v *vocabulary) reader(learns bool) *reader {
	return &reader{vocabulary: v, learns: learns, known: map[string]*spelling{}, stems: map[string]term{}}
}

// read appends the terms of text to terms, and counts its words.
func (r *reader) read(terms []term, text string) (_ []term, words int) {
	previous := unknown
	for token := range tokens(text) {
		spelled := r.known[token]
		if spelled == nil {
			spelled = r.spell(token)
			r.known[token] = spelled
		}
		if spelled.words > 0 {
			terms = r.appendPair(append(terms, spelled.terms...), previous, spelled.first)
			previous = spelled.last
			words += spelled.words
		}
	}
	return terms, words
}

func (r *reader) spell(token string) *spelling {
	spelled := &spelling{last: unknown}
	words := Split(token)
	for _, word := range words {
		if isStopWord(word) {
			continue
		}
		t := r.word(word, 1)
		if t != unknown {
			spelled.terms = r.appendPair(append(spelled.terms, t), spelled.last, t)
		}
		if spelled.words++; spelled.words == 1 {
			spelled.first = t
		}
		spelled.last = t
	}
	if len(words) > 1 {
		if whole := r.word(strings.Join(words, ""), 1); whole != unknown {
			spelled.terms = append(spelled.terms, whole)
		}
	}
	return spelled
}

func (r *reader) word(word string, worth float32) term {
	t, ok := r.stems[word]
	if ok {
		return t
	}
	stemmed := stem(word)
	if t, ok = r.words[stemmed]; !ok {
		t = unknown
		if r.learns {
			t = r.add(worth)
			r.words[stemmed] = t
		}
	}
	r.stems[word] = t
	return t
}

func (r *reader) appendPair(terms []term, first, second term) []term {
	if first == unknown || second == unknown {
		return terms
	}
	key := uint64(first)<<32 | uint64(second)
	pair, ok := r.pairs[key]
	if !ok {
		if !r.learns {
			return terms
		}
		pair = r.add(W["pair"])
		r.pairs[key] = pair
	}
	return append(terms, pair)
}

// count is how often a term stands in a text, or how much it weighs there.
type count struct {
	term term
	n    float32
}

// count gives the terms of texts, in the order of their first use.
func (r *reader) count(texts ...string) []count {
	r.terms = r.terms[:0]
	for _, text := range texts {
		r.terms, _ = r.read(r.terms, text)
	}
	r.place = append(r.place, make([]int32, len(r.worth)-len(r.place))...)
	var counts []count
	for _, t := range r.terms {
		if at := int(r.place[t]); at < len(counts) && counts[at].term == t {
			counts[at].n++
		} else {
			r.place[t] = int32(len(counts))
			counts = append(counts, count{t, 1})
		}
	}
	return counts
}
