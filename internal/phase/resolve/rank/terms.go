package rank

import (
	"math"
	"strings"
)

// term numbers a stemmed word, a whole compound name, or a pair of adjacent words.
type term int32

// unknown is a term that no query has.
const unknown term = -1

// weighted is a term and how much it counts.
type weighted struct {
	term   term
	weight float32
}

// vocabulary numbers the terms of the queries. Once it is closed it takes no
// more, so that code is indexed only by what will be asked for.
type vocabulary struct {
	closed bool
	size   int
	words  map[string]term // by stem
	pairs  map[[2]term]term
	// stemmed and spelled remember the work done for a word and for a query's token.
	stemmed map[string]term
	spelled map[string]*spelling
	// place is scratch space: where a term stands in the piece being read.
	place []int32
}

// spelling is what one token of a query stands for.
type spelling struct {
	terms []weighted
	// first and last are the words that pair with the neighbouring tokens.
	first, last term
}

func newVocabulary() *vocabulary {
	return &vocabulary{words: map[string]term{}, pairs: map[[2]term]term{}, stemmed: map[string]term{}, spelled: map[string]*spelling{}}
}

// piece reads a part of a query. A repeated term gains by the square root.
func (v *vocabulary) piece(texts ...string) []weighted {
	var piece []weighted
	add := func(w weighted) {
		v.place = append(v.place, make([]int32, v.size-len(v.place))...)
		if at := int(v.place[w.term]); at < len(piece) && piece[at].term == w.term {
			piece[at].weight = float32(math.Sqrt(float64(piece[at].weight*piece[at].weight + w.weight*w.weight)))
		} else {
			v.place[w.term], piece = int32(len(piece)), append(piece, w)
		}
	}
	for _, text := range texts {
		previous := unknown
		for token := range tokens(text) {
			spelled := v.spell(token)
			if spelled.first == unknown {
				continue
			}
			for _, w := range spelled.terms {
				add(w)
			}
			if previous != unknown {
				add(weighted{v.pair(previous, spelled.first), pairWeight})
			}
			previous = spelled.last
		}
	}
	return piece
}

// spell gives the terms of a query's token, which share its weight, and the
// initials that code may use instead: mfl for max_fragment_length.
func (v *vocabulary) spell(token string) *spelling {
	if spelled := v.spelled[token]; spelled != nil {
		return spelled
	}
	spelled := &spelling{first: unknown, last: unknown}
	v.spelled[token] = spelled
	words := Split(token)
	terms := v.appendToken(nil, words)
	share := 1 / pow(float32(len(terms)), compoundPower)
	for _, t := range terms {
		spelled.terms = append(spelled.terms, weighted{t, share})
	}
	var initials []byte
	for _, word := range words {
		initials = append(initials, word[0])
		if isStopWord(word) {
			continue
		}
		if spelled.last = v.word(word); spelled.first == unknown {
			spelled.first = spelled.last
		}
	}
	if len(initials) == 3 || len(initials) == 4 {
		spelled.terms = append(spelled.terms, weighted{v.word(string(initials)), 1})
	}
	return spelled
}

// appendText appends the terms of each token of some code.
func (v *vocabulary) appendText(terms []term, text string) []term {
	for token := range tokens(text) {
		terms = v.appendToken(terms, Split(token))
	}
	return terms
}

// appendToken appends a token's words, their pairs, and the whole.
func (v *vocabulary) appendToken(terms []term, words []string) []term {
	add := func(t term) {
		if t != unknown {
			terms = append(terms, t)
		}
	}
	previous := unknown
	for _, word := range words {
		if !isStopWord(word) {
			t := v.word(word)
			add(t)
			add(v.pair(previous, t))
			previous = t
		}
	}
	if len(words) > 1 {
		add(number(v, v.words, trimPlural(strings.Join(words, ""))))
	}
	return terms
}

func (v *vocabulary) word(word string) term {
	t, ok := v.stemmed[word]
	if !ok {
		t = number(v, v.words, stem(word))
		v.stemmed[word] = t
	}
	return t
}

func (v *vocabulary) pair(first, second term) term {
	if first == unknown || second == unknown {
		return unknown
	}
	return number(v, v.pairs, [2]term{first, second})
}

// number finds a key's term, and gives a new key one while the vocabulary is open.
func number[K comparable](v *vocabulary, terms map[K]term, key K) term {
	t, ok := terms[key]
	switch {
	case ok:
		return t
	case v.closed:
		return unknown
	}
	terms[key] = term(v.size)
	v.size++
	return terms[key]
}
