package syntax

import (
	"runtime"
	"sort"
	"time"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Parser runs tree-sitter, for one goroutine. Close it after use.
type Parser struct {
	parser *sitter.Parser
	text   []byte
	cuts   []cut
}

// cut says that from an offset on, the parsed text lacks some bytes of the source.
type cut struct{ from, missing uint32 }

// Close frees the parser's memory.
func (p *Parser) Close() {
	if p.parser != nil {
		p.parser.Close()
		p.parser = nil
	}
}

// Past these limits a file is left to the token outliner.
const (
	maxParsed    = 512 << 10 // bytes, without the bodies of functions
	maxNesting   = 128
	maxStatement = 4096 // tokens; recovery from an error after more cannot be stopped
)

// outline finds a file's definitions by its grammar, given those that its tokens
// suggest. It gives up on a syntax error, which macros often are.
func (p *Parser) outline(f *File, suggested []outline) ([]outline, bool) {
	grammar := f.language.grammar
	if grammar == nil || f.nesting > maxNesting || f.StoppedAt > 0 {
		return nil, false
	}
	if p.hollow(f, suggested); len(p.text) > maxParsed || f.longestStatement() > maxStatement {
		return nil, false
	}
	tree := p.parse(grammar.language(f.path))
	if tree == nil {
		p.Close() // even after Reset, a parser that was stopped late aborts the process on its next file
		return nil, false
	}
	defer tree.Close()
	root := tree.RootNode()
	if root.HasError() {
		return nil, false
	}
	w := walker{outliner: outliner{File: f}, grammar: grammar, parser: p, cursor: root.Walk()}
	defer w.cursor.Close()
	w.children(-1, false)
	return w.found, true
}

func (f *File) longestStatement() (longest int) {
	lines := f.language.newlineEnds || !f.language.grammar.hollow
	first := 0
	for i := range f.tokens {
		if kind := f.tokens[i].kind; kind == ';' || kind == '}' || kind == directive || lines && f.tokens[i].Line > f.tokens[first].Line {
			first = i
		}
		longest = max(longest, i-first)
	}
	return longest
}

// hollow copies the source without what holds no definitions: directives, and the
// bodies of functions. That is most of the text, and most of the trouble with macros.
func (p *Parser) hollow(f *File, suggested []outline) {
	p.text, p.cuts = p.text[:0], p.cuts[:0]
	var copied uint32
	drop := func(from, to uint32) {
		p.text = append(p.text, f.source[copied:from]...)
		p.cuts = append(p.cuts, cut{from: uint32(len(p.text)), missing: to - uint32(len(p.text))})
		copied = to
	}
	bodies := map[int]bool{}
	for _, at := range suggested {
		if last := at.end - 1; at.kind == Function && f.kind(last) == '}' && f.language.grammar.hollow {
			bodies[f.pair(last)] = true
		}
	}
	for i := 0; i < len(f.tokens); i++ {
		switch token, last := f.tokens[i], f.pair(i); {
		case token.kind == directive:
			drop(token.Start, f.tokens[last].End)
			i = last
		case token.kind == '{' && last > i && bodies[i]:
			drop(token.End, f.tokens[last].Start)
			i = last
		}
	}
	p.text = append(p.text, f.source[copied:]...)
}

// sourceOffset gives the place in the source of a byte of the parsed text.
func (p *Parser) sourceOffset(offset uint) uint32 {
	if n := sort.Search(len(p.cuts), func(i int) bool { return uint(p.cuts[i].from) > offset }); n > 0 {
		return uint32(offset) + p.cuts[n-1].missing
	}
	return uint32(offset)
}

// parse gives up at the first error that tree-sitter reports. Its recovery from
// others can take quadratic time, so it also gives up after about twenty times
// the usual processor time, which unlike the clock's does not grow on a busy machine.
func (p *Parser) parse(language unsafe.Pointer) *sitter.Tree {
	if p.parser == nil {
		useCAllocator()
		p.parser = sitter.NewParser()
	}
	if p.parser.SetLanguage(sitter.NewLanguage(language)) != nil {
		return nil
	}
	read := func(offset int, _ sitter.Point) []byte {
		const chunk = 4096 // the binding copies whatever it is handed, each time
		return p.text[min(offset, len(p.text)):min(offset+chunk, len(p.text))]
	}

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	limit := threadTime() + 50*time.Millisecond + time.Duration(len(p.text))*4*time.Microsecond
	stop := func(state sitter.ParseState) bool { return state.HasError || threadTime() > limit }
	return p.parser.ParseWithOptions(read, nil, &sitter.ParseOptions{ProgressCallback: stop})
}
