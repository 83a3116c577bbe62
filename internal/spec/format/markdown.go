package format

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"speca/internal/plain"
)

// Markdown reads CommonMark with tables. Inline markup stays as it was written.
func Markdown(source string) (*Document, error) {
	r := markdownReader{document: &Document{}}
	body := r.frontMatter(source)
	if r.document.Standard != "" && strings.Contains(source[:len(source)-len(body)], "\nstatus: Moved") {
		return nil, fmt.Errorf("only a notice, not the document: %s", plain.Line(body))
	}
	return r.document, r.read(withoutBoxes(body))
}

type markdownReader struct {
	source   []byte
	document *Document
}

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(longParagraphs{}, 0)),
	)
})

func (r *markdownReader) read(source string) error {
	if err := checkShape(source); err != nil {
		return err
	}
	r.source = []byte(source)
	root := markdownParser().Parse(text.NewReader(r.source))
	r.children(root, 0)
	r.links(root)
	return nil
}

// frontMatter notes the title and number in a leading YAML block, and returns the rest.
func (r *markdownReader) frontMatter(source string) string {
	rest, opened := strings.CutPrefix(strings.TrimLeft(source, "\n"), "---\n")
	head, body, closed := strings.Cut(rest, "\n---\n")
	if key, _, _ := strings.Cut(head, ":"); !opened || !closed || key == head || strings.ContainsAny(key, " \n") {
		return source
	}
	for line := range strings.Lines(head) {
		key, value, _ := strings.Cut(line, ":")
		value = strings.Trim(value, " \n\"'")
		switch {
		case key == "title":
			r.document.Title = value
		case key == "eip" && isDigits(value):
			r.document.Standard = "eip-" + value
		}
	}
	return body
}

func (r *markdownReader) children(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		r.block(node, depth)
	}
}

func (r *markdownReader) block(node ast.Node, depth int) {
	switch node := node.(type) {
	case *ast.Heading:
		title, _, _ := strings.Cut(r.text(node), " {#")
		r.document.add(heading(node.Level, title))
	case *ast.Paragraph, *ast.TextBlock:
		r.document.add(Block{Depth: depth, Text: squeeze(r.text(node))})
	case *ast.FencedCodeBlock:
		r.code(node, depth, strings.ToLower(string(node.Language(r.source))))
	case *ast.CodeBlock:
		// Indentation marks prose as often as code, and is judged as it is in plain text.
		if lines := strings.Split(strings.TrimSpace(r.text(node)), "\n"); isCode(lines, nil) || !endsSentence(lines[len(lines)-1]) {
			r.code(node, depth, "")
		} else {
			r.document.add(Block{Depth: depth + 1, Text: squeeze(r.text(node))})
		}
	case *ast.HTMLBlock:
		r.html(node, depth)
	case *ast.List:
		r.list(node, depth+1)
	case *table.TableHeader:
		r.row(node, Header, depth+1)
	case *table.TableRow:
		r.row(node, Row, depth+1)
	default:
		r.children(node, depth)
	}
}

func (r *markdownReader) code(node ast.Node, depth int, language string) {
	r.document.add(Block{Kind: Code, Depth: depth + 1, Label: language, Text: Dedent(strings.Split(r.text(node), "\n"))})
}

func (r *markdownReader) html(node *ast.HTMLBlock, depth int) {
	source := r.text(node)
	if node.HasClosure() {
		source += string(node.ClosureLine.Value(r.source))
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		r.document.add(Block{Depth: depth, Text: squeeze(source)})
		return
	}
	(&htmlReader{document: r.document}).block(root, depth)
}

func (r *markdownReader) list(list *ast.List, depth int) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "-"
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + "."
			number++
		}
		first := len(r.document.Blocks)
		r.children(item, depth+1)
		r.document.markItem(first, depth, marker)
	}
}

func (r *markdownReader) row(node ast.Node, kind Kind, depth int) {
	var cells []string
	for cell := node.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, squeeze(r.text(cell)))
	}
	r.document.add(row(kind, depth, cells))
}

// text is the source of a block.
func (r *markdownReader) text(node ast.Node) string { return string(node.Lines().Value(r.source)) }

func (r *markdownReader) links(root ast.Node) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker never fails
		switch node := node.(type) {
		case *ast.Link:
			if entering {
				r.document.Links = append(r.document.Links, Link{Target: string(node.Destination), Text: r.label(node)})
			}
		case *ast.AutoLink:
			if entering && node.AutoLinkType == ast.AutoLinkURL {
				r.document.Links = append(r.document.Links, Link{Target: string(node.URL(r.source))})
			}
		}
		return ast.WalkContinue, nil
	})
}

func (r *markdownReader) label(node ast.Node) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(r.source))
	}
	var label strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		label.WriteString(r.label(child))
	}
	return label.String()
}
