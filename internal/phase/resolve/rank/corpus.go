package rank

import (
	"math"
	"path"
	"slices"
	"strings"

	"speca/internal/code"
)

// corpus is some symbols of an index, looked up by the terms of a vocabulary.
type corpus struct {
	index *code.Index
	// ids lists the symbols, which tables number from 0; number leads back, or is -1.
	ids    []code.ID
	number []int32
	// file gives each symbol's place in paths.
	file  []int32
	paths []string
	// texts and names hold symbols, and places the paths of files.
	texts, names, places table
	// rarity is each term's inverse document frequency, or 0 if it is nowhere.
	rarity []float32
}

// table is an inverted index: for each term, what has it.
type table [][]posting

// posting says how strongly a symbol or file is about a term.
type posting struct {
	in       int32
	strength float32
}

// score adds to each score what its symbol or file has of the terms.
func (t table) score(scores []float32, terms []weighted, weight float32) {
	for _, w := range terms {
		factor := w.weight * weight
		for _, p := range t[w.term] {
			scores[p.in] += factor * p.strength
		}
	}
}

func newCorpus(index *code.Index, keep func(code.ID) bool, v *vocabulary) *corpus {
	c := &corpus{index: index, number: make([]int32, index.Len())}
	for id := range code.ID(index.Len()) {
		c.number[id] = -1
		if keep(id) {
			if file := index.Symbol(id).File; len(c.paths) == 0 || c.paths[len(c.paths)-1] != file {
				c.paths = append(c.paths, file)
			}
			c.number[id] = int32(len(c.ids))
			c.ids, c.file = append(c.ids, id), append(c.file, int32(len(c.paths)-1))
		}
	}
	spellings := c.spellings(v)
	c.indexTexts(spellings)
	c.indexNames(v)
	c.rarity = make([]float32, v.size)
	for t := range c.rarity {
		if having := len(c.texts[t]); having+len(c.names[t])+len(c.places[t]) > 0 {
			c.rarity[t] = pow(float32(math.Log(float64(len(c.ids)+1)/(float64(max(having, 1))+0.5))), rarityPower)
		}
	}
	return c
}

// spellings lists, for each term, the words of the index that hold it. The
// name of a constant also stands for its value.
func (c *corpus) spellings(v *vocabulary) [][]code.WordID {
	const longestValue = 80
	spellings := make([][]code.WordID, v.size)
	var terms []term
	for word := range code.WordID(c.index.Words()) {
		if !slices.ContainsFunc(c.index.Postings(word), func(p code.Posting) bool { return c.number[p.Symbol] >= 0 }) {
			continue
		}
		terms = v.appendText(terms[:0], c.index.Word(word))
		if named := c.index.Named(word); len(named) == 1 && c.number[named[0]] >= 0 {
			if s := c.index.Symbol(named[0]); s.Kind == code.Constant && len(s.Value) <= longestValue {
				terms = v.appendText(terms, s.Value)
			}
		}
		for _, t := range terms {
			spellings[t] = append(spellings[t], word)
		}
	}
	return spellings
}

// indexTexts gives each term its BM25 strength in each symbol: that grows with
// the count, towards 1, and shrinks with the symbol's length.
func (c *corpus) indexTexts(spellings [][]code.WordID) {
	total := 1
	for _, id := range c.ids {
		total += c.index.Length(id)
	}
	damping := make([]float32, len(c.ids))
	for i, id := range c.ids {
		damping[i] = bm25K1 * (1 - bm25B + bm25B*float32(c.index.Length(id))*float32(len(c.ids))/float32(total))
	}
	c.texts = make(table, len(spellings))
	counts := make([]float32, len(c.ids))
	var having []int32
	for t, words := range spellings {
		having = having[:0]
		for _, word := range words {
			for _, p := range c.index.Postings(word) {
				if i := c.number[p.Symbol]; i >= 0 {
					if counts[i] == 0 {
						having = append(having, i)
					}
					counts[i] += float32(p.Code) + float32(p.Comments) + float32(p.Strings)
				}
			}
		}
		c.texts[t] = make([]posting, len(having))
		for at, i := range having {
			c.texts[t][at], counts[i] = posting{i, counts[i] / (counts[i] + damping[i])}, 0
		}
	}
}

// indexNames indexes what symbols, their owners and files are called. A word says more in a short name.
func (c *corpus) indexNames(v *vocabulary) {
	type name struct {
		terms    []term
		strength float32
	}
	distinct := func(text string) []term {
		terms := v.appendText(nil, text)
		slices.Sort(terms)
		return slices.Compact(terms)
	}
	known := map[code.WordID]name{0: {}}
	c.names, c.places = make(table, v.size), make(table, v.size)
	add := func(symbol int, word code.WordID, share float32) {
		n, ok := known[word]
		if !ok {
			text := c.index.Word(word)
			n = name{distinct(text), float32(1 / math.Sqrt(float64(max(len(Split(text)), 1))))}
			known[word] = n
		}
		for _, t := range n.terms {
			c.names[t] = append(c.names[t], posting{int32(symbol), share * n.strength})
		}
	}
	for i, id := range c.ids {
		own, owner := c.index.NameWords(id)
		add(i, own, 1)
		add(i, owner, ownerShare)
	}
	for i, file := range c.paths {
		for _, t := range distinct(strings.TrimSuffix(file, path.Ext(file))) {
			c.places[t] = append(c.places[t], posting{int32(i), 1})
		}
	}
}
