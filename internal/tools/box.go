package tools

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

// Box runs the tools on one target. It is safe for concurrent use.
type Box struct {
	tree  *target.Tree
	index *code.Index

	sources memo[string, *source]
	held    memo[record.Read, bool]
	outline func() result
}

// result is what a query shows, and the record of having seen it.
type result struct {
	text string
	read record.Read
}

// failed is the digest of a query that gave an error, as for a file that does not exist.
const failed = "failed"

// New makes the tools for a tree and its index.
func New(tree *target.Tree, index *code.Index) *Box {
	box := &Box{tree: tree, index: index}
	box.outline = sync.OnceValue(box.listSource)
	return box
}

// Session starts a record of what one task sees.
func (b *Box) Session() *Session { return &Session{box: b} }

// Hold reports whether each read would show the same today, wherever its lines now are.
func (b *Box) Hold(reads []record.Read) bool {
	return !slices.ContainsFunc(reads, func(read record.Read) bool {
		held, _ := b.held.get(read, func() (bool, error) { return b.holds(read), nil })
		return !held
	})
}

func (b *Box) holds(read record.Read) bool {
	if read.Tool == Read {
		file, err := b.source(read.Path)
		if err != nil {
			return read.Digest == failed && errors.Is(err, fs.ErrNotExist)
		}
		return file.holds(read)
	}
	now, err := b.run(read.Query)
	if err != nil {
		return read.Digest == failed && errors.Is(err, fs.ErrNotExist)
	}
	return read.Digest == now.read.Digest
}

func (b *Box) run(query record.Query) (result, error) {
	switch query.Tool {
	case Read:
		return b.read(query)
	case Search:
		return b.search(query)
	case Definition:
		return b.definition(query)
	case Callers:
		return b.sites(query, b.index.Callers, "No call of that name. It may still be reached through an interface, a pointer, a macro or from outside: try references or search.")
	case References:
		return b.sites(query, b.index.References, "No use of that name in code. Try search.")
	case Files:
		return b.files(query)
	case outline:
		return b.outline(), nil
	}
	return result{}, unknownTool(query.Tool)
}

func (b *Box) source(path string) (*source, error) {
	return b.sources.get(path, func() (*source, error) {
		text, err := b.tree.Read(path)
		if err != nil {
			return nil, err
		}
		return newSource(string(text)), nil
	})
}

// memo computes each key's value once.
type memo[K comparable, V any] struct {
	mutex   sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	once  sync.Once
	value V
	err   error
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mutex.Lock()
	e := m.entries[key]
	if e == nil {
		if m.entries == nil {
			m.entries = map[K]*entry[V]{}
		}
		e = &entry[V]{}
		m.entries[key] = e
	}
	m.mutex.Unlock()
	e.once.Do(func() { e.value, e.err = compute() })
	return e.value, e.err
}
