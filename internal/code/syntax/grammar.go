package syntax

import (
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// grammar says how to find definitions in a tree-sitter tree, by the kinds of its nodes.
type grammar struct {
	language  func(path string) unsafe.Pointer
	hollow    bool            // the bodies of functions are in braces, and need not be parsed
	defines   map[string]Kind // the nodes that are definitions
	enters    set             // the nodes whose children may be; empty for all
	wraps     set             // those that begin the definition inside them, as `export` does
	functions set             // those inside which only functions and types count
	opaque    set             // those whose content the grammar does not parse
	// refine corrects a definition that its node's kind does not settle, or rejects it.
	refine func(w *walker, node *sitter.Node, at *outline) (keep bool)
}

func always(language func() unsafe.Pointer) func(string) unsafe.Pointer {
	return func(string) unsafe.Pointer { return language() }
}

// walker finds the definitions in a tree.
type walker struct {
	outliner
	grammar *grammar
	parser  *Parser
	cursor  *sitter.TreeCursor
	nesting int
}

// children visits the nodes below the cursor. A wrapper starts at a token, or at -1.
func (w *walker) children(wrapper int, inFunction bool) {
	if w.nesting == maxNesting || !w.cursor.GotoFirstChild() {
		return
	}
	w.nesting++
	for more := true; more; more = w.cursor.GotoNextSibling() {
		if node := w.cursor.Node(); node.IsNamed() {
			w.visit(node, wrapper, inFunction)
		}
	}
	w.nesting--
	w.cursor.GotoParent()
}

func (w *walker) visit(node *sitter.Node, wrapper int, inFunction bool) {
	name := node.Kind()
	if kind, ok := w.grammar.defines[name]; ok {
		if at, ok := w.definition(node, kind); ok && (!inFunction || at.kind == Function || at.kind == Type) {
			if wrapper >= 0 && w.kind(at.first-1) != '(' && (len(w.found) == 0 || w.found[len(w.found)-1].first < wrapper) {
				at.first = wrapper
			}
			w.found = append(w.found, at)
		}
	}
	inFunction = inFunction || w.grammar.functions.has(name)
	switch {
	case w.grammar.opaque.has(name):
		w.block(w.extent(node))
	case w.grammar.wraps.has(name):
		if wrapper < 0 {
			wrapper, _ = w.extent(node)
		}
		w.children(wrapper, inFunction)
	case w.grammar.enters == "" || w.grammar.enters.has(name):
		w.children(-1, inFunction)
	}
}

func (w *walker) definition(node *sitter.Node, kind Kind) (at outline, ok bool) {
	at = outline{kind: kind, name: -1}
	at.first, at.end = w.extent(node)
	if name := nameOf(node); name != nil {
		_, end := w.extent(name)
		at.name = end - 1
	}
	if kind == Function && node.ChildByFieldName("body") == nil {
		at.kind = Prototype
	}
	if w.grammar.refine != nil && !w.grammar.refine(w, node, &at) {
		return at, false
	}
	if equals := w.find('=', at.name, at.end); equals < at.end && (at.kind == Constant || at.kind == Variable) {
		at.value = equals + 1
	}
	return at, at.first <= at.name && at.name < at.end && (w.kind(at.name) == word || w.kind(at.name) == literal)
}

// nameOf gives the node that ends with a definition's name.
func nameOf(node *sitter.Node) *sitter.Node {
	for _, field := range [...]string{"name", "left", "key", "property"} {
		if name := node.ChildByFieldName(field); name != nil {
			return name
		}
	}
	return nil
}

// extent gives a node's tokens.
func (w *walker) extent(node *sitter.Node) (first, end int) {
	from, to := node.ByteRange()
	return firstFrom(w.tokens, w.parser.sourceOffset(from)), firstFrom(w.tokens, w.parser.sourceOffset(max(to, 1)-1)+1)
}
