package code

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"speca/internal/code/syntax"
	"speca/internal/target"
)

// indexedFile is one file's share of the tables, in its reader's vocabulary and
// with its symbols numbered from 0.
type indexedFile struct {
	vocabulary   *vocabulary
	symbols      []symbol
	values, docs lists[byte]
	bases        lists[WordID]
	uses         lists[use]
	entries      []entry // by symbol
	imports      string
	warning      string
}

type entry struct {
	word WordID
	Posting
}

// reader indexes one file after another, reusing its memory.
type reader struct {
	tree       *target.Tree
	vocabulary *vocabulary
	file       syntax.File
	parser     syntax.Parser
	entries    []entry
	uses       []use
	latest     []uint32 // by word: where in entries it was last put
}

func newReader(tree *target.Tree) *reader {
	return &reader{tree: tree, vocabulary: &vocabulary{ids: map[string]WordID{"": 0}}}
}

func (r *reader) read(n int) (*indexedFile, error) {
	file := r.tree.Files[n]
	source, err := r.tree.Read(file.Path)
	if err != nil {
		return nil, fmt.Errorf("index the code: %w", err)
	}
	f := &indexedFile{vocabulary: r.vocabulary}
	r.file.Scan(languageOf(file.Path), source)
	if line := r.file.StoppedAt; line > 0 {
		f.warning = fmt.Sprintf("%s is too large to index whole: it is indexed as far as line %d", file.Path, line)
	}
	for _, d := range r.file.Outline(file.Path, r.parserFor(file)) {
		f.symbols = append(f.symbols, symbol{
			file: uint32(n), name: r.vocabulary.id(d.Name), owner: r.vocabulary.id(d.Owner),
			firstLine: d.FirstLine, lastLine: d.LastLine, span: d.Span, nameAt: d.NameAt,
			parameters: d.Parameters, kind: d.Kind, exported: d.Exported, test: d.Test || file.Class == target.Test,
		})
		f.values.add([]byte(d.Value)...)
		f.docs.add([]byte(d.Doc)...)
		for _, base := range d.Bases {
			f.bases.items = append(f.bases.items, r.vocabulary.id(base))
		}
		f.bases.add()
	}
	f.imports = strings.Clone(strings.Join(r.file.Imports(), "\n"))
	r.count(f)
	return f, nil
}

// parserFor keeps tree-sitter for the target's own source, where exactness counts most.
func (r *reader) parserFor(file target.File) *syntax.Parser {
	if file.Class != target.Source {
		return nil
	}
	return &r.parser
}

// count records the words and uses of each symbol.
func (r *reader) count(f *indexedFile) {
	r.entries, r.uses = r.entries[:0], r.uses[:0]
	parts := partition(f.symbols, 0)
	for i := range f.symbols {
		id := ID(i)
		for ; len(parts) > 0 && parts[0].symbol == id; parts = parts[1:] {
			r.countPart(parts[0], &f.symbols[id])
		}
		f.uses.ends = append(f.uses.ends, uint32(len(r.uses)))
	}
	f.entries, f.uses.items = slices.Clone(r.entries), slices.Clone(r.uses)
}

func (r *reader) countPart(p part, in *symbol) {
	raise := func(count *uint8) {
		in.length++
		if *count < math.MaxUint8 {
			*count++
		}
	}
	for _, comment := range r.file.CommentsIn(p.Span) {
		for word := range syntax.Words(r.file.Text(comment.Span)) {
			raise(&r.entry(word, p.symbol).Comments)
		}
	}
	var previous WordID
	for _, token := range r.file.TokensIn(p.Span) {
		switch {
		case token.IsString():
			for word := range syntax.Words(r.file.Text(token.Span)) {
				raise(&r.entry(word, p.symbol).Strings)
			}
		case token.IsWord():
			e := r.entry(r.file.Text(token.Span), p.symbol)
			raise(&e.Code)
			if token.Use&(syntax.Call|syntax.Write|syntax.Member) != 0 && token.Start != in.nameAt && in.kind != Type { // `name: T` declares
				u := use{word: e.word, line: token.Line, how: token.Use}
				if token.Use&syntax.Qualified != 0 {
					u.qualifier = previous
				}
				e.use |= token.Use
				r.uses = append(r.uses, u)
			}
			previous = e.word
		}
	}
}

// entry gives the counts of a word in the symbol that is being read.
func (r *reader) entry(text string, in ID) *entry {
	word := r.vocabulary.id(text)
	for int(word) >= len(r.latest) {
		r.latest = append(r.latest, 0)
	}
	if i := int(r.latest[word]); i < len(r.entries) && r.entries[i].word == word && r.entries[i].Symbol == in {
		return &r.entries[i]
	}
	r.latest[word] = uint32(len(r.entries))
	r.entries = append(r.entries, entry{word, Posting{Symbol: in}})
	return &r.entries[len(r.entries)-1]
}

// vocabulary numbers words in the order in which one reader meets them.
type vocabulary struct {
	ids   map[string]WordID
	final []WordID // by own id: the id in the index, once linked
}

func (v *vocabulary) id(word string) WordID {
	id, ok := v.ids[word]
	if !ok {
		id = WordID(len(v.ids))
		v.ids[strings.Clone(word)] = id
	}
	return id
}

// part is a stretch of a file with the innermost symbol around it.
type part struct {
	syntax.Span
	symbol ID
}

// partition cuts a file into parts, sorted by symbol. The symbols, numbered from
// first, begin with the top level and nest properly.
func partition(symbols []symbol, first ID) []part {
	var (
		parts []part
		open  []int
		at    uint32
	)
	advance := func(to uint32) {
		if to > at {
			parts = append(parts, part{syntax.Span{Start: at, End: to}, first + ID(open[len(open)-1])})
			at = to
		}
	}
	closeBefore := func(offset uint32, keep int) {
		for len(open) > keep && symbols[open[len(open)-1]].span.End <= offset {
			advance(symbols[open[len(open)-1]].span.End)
			open = open[:len(open)-1]
		}
	}
	for i, s := range symbols {
		closeBefore(s.span.Start, 1)
		advance(s.span.Start)
		open = append(open, i)
	}
	closeBefore(math.MaxUint32, 0)
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.symbol, b.symbol) })
	return parts
}
