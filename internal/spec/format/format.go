// Package format reads the file formats that specifications come in, and
// gives each as the same list of headings, paragraphs, rows and code.
package format

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"speca/internal/plain"
)

// reader reads one text format.
type reader struct {
	extensions []string
	read       func(text string) (*Document, error)
}

func readers() []reader {
	return []reader{
		{[]string{".md", ".markdown", ".mdx"}, Markdown},
		{[]string{".txt", ".text"}, Text},
	}
}

// Known reports whether a file's name promises a format that is read.
func Known(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".pdf" || readerFor(extension) != nil
}

func readerFor(extension string) func(string) (*Document, error) {
	for _, reader := range readers() {
		if slices.Contains(reader.extensions, extension) {
			return reader.read
		}
	}
	return nil
}

// Parser reads documents of any format.
type Parser struct {
	// CacheDir keeps the text of PDF files and the compiled PDF reader. It may be empty.
	CacheDir string
}

// Parse reads a document by what it holds and, where that leaves doubt, by its
// name and media type. The latter may be empty.
func (p Parser) Parse(_ context.Context, name, contentType string, data []byte) (*Document, error) {
	data = plain.Decode(data)
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("a binary file, not text; give Markdown, text, HTML, RFC XML, reStructuredText, AsciiDoc or PDF")
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	read := readerFor(strings.ToLower(path.Ext(name)))
	if read == nil {
		read = Text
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
