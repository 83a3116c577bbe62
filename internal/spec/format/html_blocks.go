package format

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// htmlReader turns a tree of elements into blocks.
type htmlReader struct {
	document *Document
	// line gathers the text of the paragraph that is open.
	line strings.Builder
	// term is a defined name that waits for the first paragraph of its definition.
	term string
}

func (r *htmlReader) block(node *html.Node, depth int) {
	if r.isSkipped(node) {
		return
	}
	if node.Type == html.TextNode || isInline(node) {
		r.inline(&r.line, node)
		return
	}
	r.endParagraph(depth)
	switch node.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.endTerm(depth)
		r.document.add(heading(int(node.Data[1]-'0'), r.text(node)))
	case atom.Pre:
		r.endTerm(depth)
		r.document.add(Block{Kind: Code, Depth: depth + 1, Label: codeLanguage(node), Text: Dedent(strings.Split(textOf(node), "\n"))})
	case atom.Ul, atom.Ol:
		r.endTerm(depth)
		r.list(node, depth+1)
	case atom.Dt:
		r.endTerm(depth + 1)
		r.term = r.text(node)
	case atom.Dd:
		r.children(node, depth+1)
		r.endTerm(depth + 1)
	case atom.Tr:
		r.row(node, depth)
	default:
		r.children(node, depth)
	}
}

func (r *htmlReader) children(node *html.Node, depth int) {
	for child := range node.ChildNodes() {
		r.block(child, depth)
	}
	r.endParagraph(depth)
}

func (r *htmlReader) endParagraph(depth int) {
	text := squeeze(r.line.String())
	r.line.Reset()
	if text != "" && r.term != "" {
		r.document.add(Block{Depth: depth - 1, Text: r.term + " " + text, Term: r.term})
		r.term = ""
		return
	}
	r.document.add(Block{Depth: depth, Text: text})
}

// endTerm makes a paragraph of a term whose definition does not start with one.
func (r *htmlReader) endTerm(depth int) {
	r.document.add(Block{Depth: depth - 1, Text: r.term, Term: r.term})
	r.term = ""
}

func (r *htmlReader) list(list *html.Node, depth int) {
	number, err := strconv.Atoi(attribute(list, "start"))
	if err != nil {
		number = 1
	}
	for item := range list.ChildNodes() {
		first, marker := len(r.document.Blocks), "-"
		if list.DataAtom == atom.Ol && item.DataAtom == atom.Li {
			marker = strconv.Itoa(number) + "."
			number++
		}
		r.block(item, depth+1)
		r.endParagraph(depth + 1)
		r.document.markItem(first, depth, marker)
	}
}

func (r *htmlReader) row(node *html.Node, depth int) {
	kind := Header
	var cells []string
	for cell := range node.ChildNodes() {
		if cell.DataAtom == atom.Td {
			kind = Row
		}
		if cell.DataAtom == atom.Td || cell.DataAtom == atom.Th {
			cells = append(cells, r.text(cell))
		}
	}
	for inner := range node.Descendants() {
		// A table that holds headings, code or tables only lays out the page.
		if slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.Pre, atom.Table}, inner.DataAtom) {
			r.children(node, depth)
			return
		}
	}
	r.document.add(row(kind, depth+1, cells))
}

// text is all that a node says, on one line.
func (r *htmlReader) text(node *html.Node) string {
	var text strings.Builder
	r.inline(&text, node)
	return squeeze(text.String())
}

// inline marks code as Markdown does or, in an RFC, marks emphasis as its text version does.
func (r *htmlReader) inline(text *strings.Builder, node *html.Node) {
	mark, rfc := "", r.document.Standard != ""
	switch {
	case node.Type == html.TextNode:
		text.WriteString(strings.Map(plainRune, node.Data))
	case r.isSkipped(node):
		return
	case node.DataAtom == atom.Code && !rfc:
		mark = "`"
	case node.DataAtom == atom.Em && rfc:
		mark = "_"
	case node.DataAtom == atom.Strong && rfc:
		mark = "*"
	case node.DataAtom == atom.Sup:
		text.WriteByte('^') // or 2^14 would read 214
	case node.DataAtom == atom.Sub:
		text.WriteByte('_')
	case node.DataAtom == atom.Br || node.DataAtom != 0 && !isInline(node):
		mark = " "
	}
	text.WriteString(mark)
	for child := range node.ChildNodes() {
		r.inline(text, child)
	}
	text.WriteString(mark)
}

// plainRune undoes the characters that only steer line breaks.
func plainRune(r rune) rune {
	switch r {
	case '\u2011':
		return '-'
	case '\u00ad', '\u200b', '\u2060':
		return -1
	}
	return r
}

func (r *htmlReader) isSkipped(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Nav, atom.Footer, atom.Noscript, atom.Template, atom.Svg, atom.Button, atom.Select:
		return true
	case atom.A:
		return node.FirstChild != nil && node.FirstChild == node.LastChild && slices.Contains([]string{"¶", "#", "§", "🔗"}, node.FirstChild.Data) ||
			hasClass(node, "headerlink")
	}
	return node.Type == html.CommentNode || node.Type == html.DoctypeNode || attribute(node, "role") == "navigation" ||
		r.document.Standard != "" && (hasClass(node, "ears") || hasClass(node, "document-information") || node.DataAtom == atom.H1)
}

func isInline(node *html.Node) bool {
	switch node.DataAtom {
	case atom.A, atom.Abbr, atom.B, atom.Bdi, atom.Br, atom.Cite, atom.Code, atom.Del, atom.Dfn, atom.Em, atom.Font, atom.I, atom.Img,
		atom.Ins, atom.Kbd, atom.Label, atom.Mark, atom.Math, atom.Q, atom.S, atom.Samp, atom.Small, atom.Span, atom.Strong, atom.Sub,
		atom.Sup, atom.Time, atom.Tt, atom.U, atom.Var, atom.Wbr:
		return true
	case 0: // an element of the page's own making, which is inline unless it holds blocks
		for child := range node.ChildNodes() {
			if child.Type == html.ElementNode && !isInline(child) {
				return false
			}
		}
		return node.Type == html.ElementNode
	}
	return false
}

func codeLanguage(pre *html.Node) string {
	for _, node := range []*html.Node{pre, pre.FirstChild, pre.Parent} {
		if node == nil {
			continue
		}
		for class := range strings.FieldsSeq(attribute(node, "class")) {
			if kind, language, _ := strings.Cut(class, "-"); kind == "lang" || kind == "language" {
				return strings.ToLower(language)
			}
		}
	}
	return ""
}
