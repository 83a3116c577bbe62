package code

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"speca/internal/code/syntax"
	"speca/internal/target"
)

// Options says how to build an index.
type Options struct {
	CacheDir string // empty: no cache
	Workers  int    // 0: one for each processor
}

// Build indexes a tree's code, or loads the index from the cache.
func Build(ctx context.Context, tree *target.Tree, options Options) (*Index, error) {
	x := &Index{Tree: tree}
	x.solidity = sync.OnceValue(x.linkImports)
	cache := cacheFor(tree, options.CacheDir)
	if !cache.load(&x.tables) {
		readers, files, err := readAll(ctx, tree, cmp.Or(max(options.Workers, 0), runtime.GOMAXPROCS(0)))
		if err != nil {
			return nil, err
		}
		x.tables = link(readers, files)
		cache.save(&x.tables)
	}
	return x, nil
}

// readAll indexes each file of code by itself, and gives them in the tree's order.
func readAll(ctx context.Context, tree *target.Tree, parallel int) ([]*reader, []*indexedFile, error) {
	readers := make([]*reader, parallel)
	files := make([]*indexedFile, len(tree.Files))
	var next atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for i := range readers {
		r := newReader(tree)
		readers[i] = r
		workers.Go(func() (err error) {
			defer r.parser.Close()
			for n := int(next.Add(1)) - 1; n < len(files) && err == nil; n = int(next.Add(1)) - 1 {
				if target.Language(tree.Files[n].Path) != "" {
					files[n], err = r.read(n)
				}
				err = cmp.Or(err, ctx.Err())
			}
			return err
		})
	}
	err := workers.Wait()
	return readers, slices.DeleteFunc(files, func(f *indexedFile) bool { return f == nil }), err
}

func languageOf(path string) *syntax.Language { return syntax.For(target.Language(path)) }

// link joins the files into one index, which does not depend on who read which.
func link(readers []*reader, files []*indexedFile) tables {
	t := tables{words: mergeVocabularies(readers)}
	var symbols, uses int
	for _, f := range files {
		symbols += len(f.symbols)
		uses += len(f.uses.items)
	}
	t.symbols, t.uses.items = make([]symbol, 0, symbols), make([]use, 0, uses)
	for _, f := range files {
		t.addFile(f)
	}
	t.postings = group(t.Words(), func(put func(WordID, Posting)) {
		var first ID
		for _, f := range files {
			for _, entry := range f.entries {
				entry.Symbol += first
				put(f.vocabulary.final[entry.word], entry.Posting)
			}
			first += ID(len(f.symbols))
		}
	})
	t.named = group(t.Words(), func(put func(WordID, ID)) {
		for id, s := range t.symbols {
			if s.kind != TopLevel {
				put(s.name, ID(id))
			}
		}
	})
	return t
}

func (t *tables) addFile(f *indexedFile) {
	final := f.vocabulary.final
	for i, s := range f.symbols {
		s.name, s.owner = final[s.name], final[s.owner]
		t.symbols = append(t.symbols, s)
		t.values.add(f.values.at(i)...)
		t.docs.add(f.docs.at(i)...)
		if s.kind == TopLevel {
			t.imports.items = append(t.imports.items, f.imports...)
		}
		t.imports.add()
		for _, base := range f.bases.at(i) {
			t.bases.items = append(t.bases.items, final[base])
		}
		t.bases.add()
		for _, u := range f.uses.at(i) {
			u.word, u.qualifier = final[u.word], final[u.qualifier]
			t.uses.items = append(t.uses.items, u)
		}
		t.uses.add()
	}
	if f.warning != "" {
		t.warnings.add([]byte(f.warning)...)
	}
}

// mergeVocabularies sorts the readers' words into one list, and tells each
// reader where its own went.
func mergeVocabularies(readers []*reader) lists[byte] {
	type entry struct {
		word  string
		final *WordID
	}
	var entries []entry
	for _, r := range readers {
		v := r.vocabulary
		v.final = make([]WordID, len(v.ids))
		for word, id := range v.ids {
			entries = append(entries, entry{word, &v.final[id]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.word, b.word) })
	var words lists[byte]
	for i, e := range entries {
		if i == 0 || e.word != entries[i-1].word {
			words.add([]byte(e.word)...)
		}
		*e.final = WordID(words.len() - 1)
	}
	return words
}
