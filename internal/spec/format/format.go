// Package format reads the file formats that specifications come in, and
// gives each as the same list of headings, paragraphs, rows and code.
package format

import (
	"bytes"
	"context"
	"errors"
	"mime"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"speca/internal/plain"
	"speca/internal/target"
)

// reader reads one text format.
type reader func(text string) (*Document, error)

// readerFor gives the reader for a file extension or media type, or nil.
func readerFor(label string) reader {
	switch strings.ToLower(label) {
	case ".md", ".markdown", ".mdx", "text/markdown":
		return Markdown
	case ".txt", ".text":
		return Text
	case ".html", ".htm", ".xhtml", "text/html", "application/xhtml+xml":
		return HTML
	case ".xml", "application/rfc+xml":
		return RFCXML
	case ".rst":
		return RST
	case ".adoc", ".asciidoc":
		return ASCIIDoc
	}
	return nil
}

// Known reports whether a file's name promises a format that is read.
func Known(name string) bool {
	return strings.EqualFold(path.Ext(name), ".pdf") || readerFor(path.Ext(name)) != nil
}

// Parser reads documents of any format.
type Parser struct {
	// CacheDir keeps the text of PDF files and the compiled PDF reader. It may be empty.
	CacheDir string
}

// Parse reads a document by what it holds and, where that leaves doubt, by its
// name and content type. The latter may be empty.
func (p Parser) Parse(ctx context.Context, name, contentType string, data []byte) (*Document, error) {
	text, err := p.text(ctx, data)
	if err != nil {
		return nil, err
	}
	text = string(target.MaskKeys([]byte(text)))
	read := Text
	if !isPDF(data) {
		read = chooseReader(name, contentType, text)
	}
	document, err := read(text)
	if err != nil {
		return nil, err
	}
	if blocks := document.Blocks; document.Title == "" && len(blocks) > 0 && blocks[0].Kind == Heading && blocks[0].Label == "" {
		document.Title = blocks[0].Text
	}
	return document, nil
}

func (p Parser) text(ctx context.Context, data []byte) (string, error) {
	if isPDF(data) {
		return p.pdfText(ctx, data)
	}
	text := string(plain.Decode(data))
	switch {
	case strings.TrimSpace(text) == "":
		return "", errors.New("it is empty")
	case strings.Contains(text, "\x00"):
		return "", errors.New("a binary file, or UTF-16 without a byte-order mark; give Markdown, text, HTML, RFC XML, reStructuredText, AsciiDoc or PDF")
	case strings.HasPrefix(text, "version https://git-lfs."):
		return "", errors.New("a Git LFS pointer, not the document; run git lfs pull")
	}
	return tidy(text), nil
}

// tidy removes the differences that no reader of a text can see.
func tidy(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(norm.NFC.String(text)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}

func isPDF(data []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(data, " \r\n"), []byte("%PDF-")) }

func chooseReader(name, contentType, text string) reader {
	head := strings.TrimSpace(text)
	head = strings.ToLower(head[:min(len(head), 1000)])
	mediaType, _, _ := mime.ParseMediaType(contentType)
	extension := strings.ToLower(path.Ext(name))
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(head, prefix) })
	}
	switch {
	case starts("<!doctype html", "<html"), starts("<?xml") && strings.Contains(head, "<html"):
		return HTML
	case starts("<?xml", "<!doctype rfc", "<rfc"):
		return RFCXML
	case !starts("<") && isRFCText(text):
		return Text
	case starts("<") && mediaType == "text/html":
		return HTML
	case readerFor(extension) != nil && extension != ".txt":
		return readerFor(extension)
	case starts("# ", "## ") || strings.Contains(text, "\n\n## ") || strings.Contains(text, "\n```"):
		return Markdown
	case extension != ".txt" && readerFor(mediaType) != nil:
		return readerFor(mediaType)
	}
	return Text
}

// isRFCText recognises the head of an RFC or Internet-Draft.
func isRFCText(text string) bool {
	head := text[:min(len(text), 1500)]
	return strings.Contains(head, "\nRequest for Comments: ") || strings.Contains(head, "\nInternet-Draft   ")
}
