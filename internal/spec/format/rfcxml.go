package format

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// RFCXML reads the xml2rfc vocabulary, version 2 or 3, by rewriting it as the
// HTML that it stands for. External entities are never loaded.
func RFCXML(source string) (*Document, error) {
	root, err := parseXML(source)
	if err != nil {
		return nil, err
	}
	if root == nil || root.Data != "rfc" {
		return nil, errors.New("XML that is not an RFC or Internet-Draft; give the document as HTML, Markdown or text")
	}
	r := xmlRewriter{document: &Document{Standard: "rfc" + attribute(root, "number")}, labels: map[string]string{}}
	for part := range root.ChildNodes() {
		r.number(part, "", part.Data == "back")
	}
	r.rewrite(root)
	(&htmlReader{document: r.document}).block(root, 0)
	if !isDigits(attribute(root, "number")) {
		r.document.Standard = ""
	}
	return r.document, nil
}

// parseXML gives the root element.
func parseXML(source string) (*html.Node, error) {
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	top := &html.Node{}
	open := []*html.Node{top}
	for len(open) <= maxNesting {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return top.FirstChild, nil
		} else if err != nil {
			return nil, fmt.Errorf("damaged XML: %w", err)
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			node := &html.Node{Type: html.ElementNode, Data: token.Name.Local}
			for _, attribute := range token.Attr {
				node.Attr = append(node.Attr, html.Attribute{Key: attribute.Name.Local, Val: attribute.Value})
			}
			parent.AppendChild(node)
			open = append(open, node)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if parent != top {
				parent.AppendChild(textNode(string(token)))
			}
		}
	}
	return nil, errNesting
}

type xmlRewriter struct {
	document *Document
	// labels gives "Section 4.2" for a section's anchor.
	labels map[string]string
}

// number gives the sections under parent their headings, numbered as they are when published.
func (r *xmlRewriter) number(parent *html.Node, prefix string, appendix bool) {
	count := 0
	for section := range parent.ChildNodes() {
		if !slices.Contains([]string{"section", "abstract", "note"}, section.Data) || section.Type != html.ElementNode {
			continue
		}
		title, number := attribute(section, "title"), ""
		if name := child(section, "name"); name != nil {
			title = textOf(name)
			section.RemoveChild(name)
		}
		if section.Data == "section" && attribute(section, "numbered") != "false" {
			count++
			kind := "Section "
			if number = prefix + strconv.Itoa(count); appendix {
				kind = "Appendix "
			}
			if appendix && prefix == "" {
				number = string(rune('A' + count - 1))
			}
			r.labels[attribute(section, "anchor")] = kind + number
			title = number + ". " + title
		}
		heading := element("h" + strconv.Itoa(min(strings.Count(prefix, ".")+2, 6)))
		heading.AppendChild(textNode(cmp.Or(title, "Abstract")))
		section.InsertBefore(heading, section.FirstChild)
		r.number(section, number+".", appendix)
	}
}

func (r *xmlRewriter) rewrite(node *html.Node) {
	if node.Type != html.ElementNode {
		return
	}
	name := node.Data
	switch name {
	case "title":
		r.document.Title = squeeze(textOf(node))
		fallthrough
	case "references", "author", "date", "area", "workgroup", "keyword", "boilerplate", "toc", "cref", "iref":
		for inner := range node.Descendants() {
			if inner.Data == "reference" && attribute(inner, "target") != "" {
				r.document.Links = append(r.document.Links, Link{Target: attribute(inner, "target"), Text: attribute(inner, "anchor")})
			}
		}
		node.Type = html.CommentNode
		return
	case "xref", "relref":
		node.Type, node.Data = html.TextNode, r.reference(node)
		node.FirstChild, node.LastChild = nil, nil
		return
	case "eref":
		target := attribute(node, "target")
		r.document.Links = append(r.document.Links, Link{Target: target, Text: squeeze(textOf(node))})
		switch name = "span"; {
		case node.FirstChild != nil:
			node.AppendChild(textNode(" (" + target + ")"))
		case attribute(node, "brackets") == "angle":
			node.AppendChild(textNode("<" + target + ">"))
		default:
			node.AppendChild(textNode(target))
		}
	case "t":
		if name = "p"; node.Parent.DataAtom == atom.Ul || node.Parent.DataAtom == atom.Ol {
			name = "li"
			node.InsertBefore(textNode(attribute(node, "hangText")+" "), node.FirstChild)
		}
	case "list":
		if name = "ul"; attribute(node, "style") == "numbers" {
			name = "ol"
		}
	case "artwork", "sourcecode":
		name = "pre"
		node.Attr = append(node.Attr, html.Attribute{Key: "class", Val: "lang-" + attribute(node, "type")})
	case "bcp14", "spanx", "contact":
		name = "span"
	case "vspace":
		name = "br"
	case "name": // a caption
		node.Type = html.CommentNode
	case "texttable":
		name = "table"
		groupCells(node)
	}
	if node.Data, node.DataAtom = name, atom.Lookup([]byte(name)); node.DataAtom == 0 {
		node.DataAtom = atom.Div
	}
	for child := range node.ChildNodes() {
		r.rewrite(child)
	}
}

// reference spells a cross-reference as the published text does.
func (r *xmlRewriter) reference(node *html.Node) string {
	text, target := squeeze(textOf(node)), attribute(node, "target")
	label := cmp.Or(attribute(node, "derivedContent"), r.labels[target], target)
	style := attribute(node, "format")
	if style == "none" || style == "title" || style == "counter" {
		return cmp.Or(text, strings.TrimPrefix(label, "Section "))
	}
	if r.labels[target] != "" || strings.Contains(label, " ") {
		if text != "" {
			return text + " (" + label + ")"
		}
		return label
	}
	label = "[" + label + "]"
	if section := attribute(node, "section"); section != "" {
		place := "Appendix " + section
		if isDigits(section[:1]) {
			place = "Section " + section
		}
		switch attribute(node, "sectionFormat") {
		case "bare":
			return section
		case "comma":
			label += ", " + place
		case "parens":
			label += " (" + place + ")"
		default:
			label = place + " of " + label
		}
	}
	return strings.TrimSpace(text + " " + label)
}

// groupCells gives rows to a version 2 table, which is a flat list of column titles and cells.
func groupCells(table *html.Node) {
	columns, cells := 0, 0
	row := element("tr")
	for _, cell := range slices.Collect(table.ChildNodes()) {
		switch {
		case cell.Type != html.ElementNode:
			continue
		case cell.Data == "ttcol":
			cell.Data = "th"
			columns++
		case cell.Data == "c" && columns > 0:
			if cell.Data = "td"; cells%columns == 0 {
				row = element("tr")
			}
			cells++
		default:
			continue
		}
		if row.Parent == nil {
			table.InsertBefore(row, cell)
		}
		table.RemoveChild(cell)
		row.AppendChild(cell)
	}
}

func child(parent *html.Node, name string) *html.Node {
	for node := range parent.ChildNodes() {
		if node.Type == html.ElementNode && node.Data == name {
			return node
		}
	}
	return nil
}

func element(name string) *html.Node { return &html.Node{Type: html.ElementNode, Data: name} }

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }
