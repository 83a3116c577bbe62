package format

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// minProse is how many bytes of text a page with a password field needs to count as a document.
const minProse = 2000

// HTML reads a web page, without its navigation and scripts.
func HTML(source string) (*Document, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, err
	}
	document, err := readPage(root)
	if err != nil {
		return nil, err
	}
	login := false
	for node := range root.Descendants() {
		switch href := attribute(node, "href"); {
		case node.DataAtom == atom.Base:
			document.Base = href
		case node.DataAtom == atom.A && href != "" && href[0] != '#':
			document.Links = append(document.Links, Link{Target: href, Text: squeeze(textOf(node))})
		case node.DataAtom == atom.Input:
			login = login || strings.EqualFold(attribute(node, "type"), "password")
		}
	}
	size := 0
	for _, block := range document.Blocks {
		size += len(block.Text)
	}
	switch {
	case login && size < minProse:
		return nil, errors.New("a login page, not the document; sign in with a browser, save the document and give the file")
	case size == 0 && len(document.Links) == 0:
		return nil, errors.New("a page without text; if scripts draw it, save it from a browser and give the file")
	}
	return document, nil
}

func readPage(root *html.Node) (*Document, error) {
	r := htmlReader{document: &Document{}}
	content, title := root, ""
	var sheets strings.Builder
	for node := range root.Descendants() {
		switch {
		case node.DataAtom == atom.Pre:
			sheets.WriteString(textOf(node) + "\n")
		case node.DataAtom == atom.Title && title == "":
			title = squeeze(textOf(node))
		case content == root && (node.DataAtom == atom.Main || attribute(node, "role") == "main"):
			content = node
		case node.DataAtom == atom.Dd && hasClass(node, "rfc") && isDigits(squeeze(textOf(node))):
			r.document.Standard = "rfc" + squeeze(textOf(node))
		case node.DataAtom == atom.H1 && attribute(node, "id") == "title":
			r.document.Title = squeeze(textOf(node))
		}
	}
	// Older RFCs, and text that a browser saved, are plain text wrapped in <pre>.
	if text := sheets.String(); isRFCText(text) {
		return Text(text)
	}
	r.block(content, 0)
	r.endParagraph(0)
	if blocks := r.document.Blocks; len(blocks) == 1 && blocks[0].Kind == Code {
		return Text(blocks[0].Text)
	} else if r.document.Title == "" && (len(blocks) == 0 || blocks[0].Kind != Heading) {
		r.document.Title = title
	}
	return r.document, nil
}

func textOf(node *html.Node) string {
	var text strings.Builder
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		} else if inner.DataAtom == atom.Br {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func attribute(node *html.Node, name string) string {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

func hasClass(node *html.Node, name string) bool {
	return slices.Contains(strings.Fields(attribute(node, "class")), name)
}
