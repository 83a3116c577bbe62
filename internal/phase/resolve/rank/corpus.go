package rank

import (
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
	// bodies and names hold symbols; files and places hold files, by their text and their path.
	bodies, names, files, places table
}

func newCorpus(index *code.Index, keep func(code.Symbol) bool, v *vocabulary) *corpus {
	c := &corpus{index: index, number: make([]int32, index.Len())}
	for id := range code.ID(index.Len()) {
		c.number[id] = -1
		if symbol := index.Symbol(id); keep(symbol) {
			if len(c.paths) == 0 || c.paths[len(c.paths)-1] != symbol.File {
				c.paths = append(c.paths, symbol.File)
			}
			c.number[id] = int32(len(c.ids))
			c.ids, c.file = append(c.ids, id), append(c.file, int32(len(c.paths)-1))
		}
	}
	r := v.reader(false)
	c.indexText(r)
	c.indexNames(r)
	return c
}

// indexText regroups the index's words, which are as written, by their terms.
func (c *corpus) indexText(r *reader) {
	spellings := make([][]code.WordID, len(r.worth))
	var terms []term
	for word := range code.WordID(c.index.Words()) {
		if slices.ContainsFunc(c.index.Postings(word), func(p code.Posting) bool { return c.number[p.Symbol] >= 0 }) {
			terms, _ = r.read(terms[:0], c.index.Word(word))
			for _, t := range terms {
				spellings[t] = append(spellings[t], word)
			}
		}
	}
	lengths, fileLengths := make([]float32, len(c.ids)), make([]float32, len(c.paths))
	for i, id := range c.ids {
		lengths[i] = float32(c.index.Length(id))
		fileLengths[c.file[i]] += lengths[i]
	}
	bodies, files := newTally(lengths), newTally(fileLengths)
	c.bodies, c.files = make(table, len(spellings)), make(table, len(spellings))
	wc, ws := W["comments"], W["strings"]
	for t, words := range spellings {
		for _, word := range words {
			for _, p := range c.index.Postings(word) {
				if i := c.number[p.Symbol]; i >= 0 {
					n := float32(p.Code) + wc*float32(p.Comments) + ws*float32(p.Strings)
					bodies.add(i, n)
					files.add(c.file[i], n)
				}
			}
		}
		c.bodies[t], c.files[t] = bodies.drain(), files.drain()
	}
}

// indexNames indexes what symbols and files are called. A word says more in a short name.
func (c *corpus) indexNames(r *reader) {
	c.names, c.places = make(table, len(r.worth)), make(table, len(r.worth))
	var terms []term
	p, ow := W["namelen"], W["owner"]
	add := func(to table, text int, name string, weight float32, p float32) {
		var words int
		terms, words = r.read(terms[:0], name)
		slices.Sort(terms)
		for _, t := range slices.Compact(terms) {
			to[t] = append(to[t], posting{int32(text), weight / pow(float32(words), p)})
		}
	}
	for i, id := range c.ids {
		name, owner := c.index.NameWords(id)
		add(c.names, i, c.index.Word(name), 1, p)
		add(c.names, i, c.index.Word(owner), ow, p)
	}
	for i, file := range c.paths {
		add(c.places, i, strings.TrimSuffix(file, path.Ext(file)), 1, 0)
	}
}

// rarity is a term's inverse document frequency in the code.
func (c *corpus) rarity(t term) float32 { return rarity(len(c.bodies[t]), len(c.ids)) }
