package code

import (
	"sort"

	"speca/internal/code/syntax"
)

// WordID numbers the vocabulary from 0, in byte order. Word 0 is empty.
type WordID uint32

// Posting says how often a symbol holds a word. A word counts for the innermost
// symbol around it, and a comment above a definition counts for that
// definition. Counts stop at 255.
type Posting struct {
	Symbol   ID
	Code     uint8 // as an identifier, keyword or number, the symbol's own name included
	Comments uint8
	Strings  uint8
	use      syntax.Use
}

// Words is the size of the vocabulary: every identifier and number of the code,
// and every word of its comments and strings, as written, neither split nor
// folded. Numbers keep their inner dots (4.2.1).
func (t *tables) Words() int { return t.words.len() }

// Word gives the word with an id below Words. It allocates nothing.
func (t *tables) Word(id WordID) string { return text(t.words.at(int(id))) }

// Lookup finds a word in the vocabulary. One that is not there gives word 0, which nothing holds.
func (t *tables) Lookup(word string) (WordID, bool) {
	i := sort.Search(t.Words(), func(i int) bool { return t.Word(WordID(i)) >= word })
	if word == "" || i == t.Words() || t.Word(WordID(i)) != word {
		return 0, false
	}
	return WordID(i), true
}

// Postings lists the symbols that hold a word, by rising id. The slice is the
// index's own: do not change it.
func (t *tables) Postings(word WordID) []Posting { return t.postings.at(int(word)) }

// postingsFrom leaves out the postings of the symbols before first.
func (t *tables) postingsFrom(word WordID, first ID) []Posting {
	postings := t.Postings(word)
	return postings[sort.Search(len(postings), func(i int) bool { return postings[i].Symbol >= first }):]
}

// Named lists the symbols whose bare name is a word, by rising id. The slice is
// the index's own: do not change it.
func (t *tables) Named(word WordID) []ID { return t.named.at(int(word)) }

// NameWords gives a symbol's name and owner as words of the vocabulary.
func (t *tables) NameWords(id ID) (name, owner WordID) {
	return t.symbols[id].name, t.symbols[id].owner
}

// Length is the number of words that count for a symbol, repeats included.
func (t *tables) Length(id ID) int { return int(t.symbols[id].length) }
