package code

import (
	"cmp"
	"slices"
	"unsafe"

	"speca/internal/code/syntax"
)

// tables is the whole index as arrays without pointers, so that the cache file
// is a copy of their memory and is used without decoding.
type tables struct {
	symbols []symbol

	values lists[byte]   // by symbol
	docs   lists[byte]   // by symbol
	bases  lists[WordID] // by symbol: the types that it inherits from
	uses   lists[use]    // by symbol, in order of lines

	words    lists[byte]    // by word
	postings lists[Posting] // by word
	named    lists[ID]      // by word

	imports  lists[byte] // by symbol, for the top level: the paths that a Solidity file imports, one a line
	warnings lists[byte]
}

type symbol struct {
	file                uint32 // in Tree.Files
	name, owner         WordID
	firstLine, lastLine uint32
	span                syntax.Span // with the comment above it
	nameAt              uint32
	length              uint32
	parameters          uint8
	kind                Kind
	exported, test      bool
}

// use is a call, a write or a member access.
type use struct {
	word      WordID
	qualifier WordID // the word before the dot, if any
	line      uint32
	how       syntax.Use
}

func (t *tables) symbolsIn(file uint32) (first, end ID) {
	from := func(file uint32) ID {
		i, _ := slices.BinarySearchFunc(t.symbols, file, func(s symbol, file uint32) int { return cmp.Compare(s.file, file) })
		return ID(i)
	}
	return from(file), from(file + 1)
}

// lists is a list of lists in two arrays.
type lists[T any] struct {
	ends  []uint32
	items []T
}

func (l *lists[T]) len() int { return len(l.ends) }

func (l *lists[T]) at(i int) []T {
	var start uint32
	if i > 0 {
		start = l.ends[i-1]
	}
	return l.items[start:l.ends[i]:l.ends[i]]
}

// add ends a list, which holds items and whatever was appended since the last one.
func (l *lists[T]) add(items ...T) {
	l.items = append(l.items, items...)
	l.ends = append(l.ends, uint32(len(l.items)))
}

// group sorts items into n lists, keeping their order. It calls each twice:
// to count, then to place.
func group[T any](n int, each func(put func(list WordID, item T))) lists[T] {
	next := make([]uint32, n)
	each(func(list WordID, _ T) { next[list]++ })
	var total uint32
	for i, count := range next {
		next[i] = total
		total += count
	}
	items := make([]T, total)
	each(func(list WordID, item T) {
		items[next[list]] = item
		next[list]++
	})
	return lists[T]{ends: next, items: items}
}

// text views bytes that never change as a string.
func text(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
