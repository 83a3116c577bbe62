// Package source turns what a user names as the specification into documents,
// and follows their links.
package source

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/record"
	"speca/internal/spec/fetch"
	"speca/internal/spec/format"
	"speca/internal/target"
)

// Document is a document that was read, and where it came from.
type Document struct {
	*format.Document
	// Address is a URL or a file's path.
	Address string
	SHA256  string
	// Source is the index of the source that gave the document, or Linked.
	Source int
	// Context is set on a document that was read only to explain the others.
	Context bool

	page *fetch.Page // nil for a file
	// root is the directory that a file's links must stay in.
	root string
}

// Linked is the Source of a document that a link led to.
const Linked = -1

// Web gets pages; a *fetch.Client is one.
type Web interface {
	Seed(ctx context.Context, address *url.URL) (*fetch.Page, error)
	Follow(ctx context.Context, from *fetch.Page, address *url.URL) (*fetch.Page, error)
}

// Library collects the documents of a specification.
type Library struct {
	Web    Web
	Parser format.Parser
	// Target is the real path of the code under audit, if there is any. No link in it leads out of it.
	Target string

	Documents []*Document
	Failures  []record.Omitted
	// Unread lists the links that were not followed, most relevant first.
	Unread []string
}

// Split separates sources that were given together, with commas or spaces
// between them. The name of an existing file is never split.
func Split(sources []string) []string {
	var all []string
	for _, source := range sources {
		if _, err := os.Stat(source); err == nil {
			all = append(all, source)
			continue
		}
		inAddress := false
		for part := range strings.SplitSeq(source, ",") {
			words := strings.Fields(part)
			switch whole := strings.TrimSpace(part); {
			case whole == "":
			case isKnown(whole) && !strings.Contains(whole, "://"):
				all = append(all, whole)
			case slices.ContainsFunc(words, isKnown):
				all = append(all, words...)
			case inAddress && whole == part:
				all[len(all)-1] += "," + part
			default: // a mistyped path, to be reported whole
				all = append(all, whole)
			}
			inAddress = len(all) > 0 && strings.Contains(all[len(all)-1], "://")
		}
	}
	return all
}

func isKnown(source string) bool {
	_, err := os.Stat(source)
	_, web := webAddress(source)
	return err == nil || web
}

// Add reads the documents of a source: a file, a directory, a URL or a shorthand.
// It is an error if a single document fails; one of a directory goes to Failures.
func (l *Library) Add(ctx context.Context, index int, source string) error {
	documents, err := l.open(ctx, source)
	if err != nil {
		return fmt.Errorf("specification %s: %w", Redact(source), err)
	}
	for _, document := range documents {
		document.Source = index
	}
	l.Documents = append(l.Documents, documents...)
	return nil
}

func (l *Library) open(ctx context.Context, source string) ([]*Document, error) {
	if address, err := url.Parse(source); err == nil && address.Scheme == "file" {
		source = filepath.FromSlash(address.Path)
	}
	address, web := webAddress(source)
	if _, err := os.Stat(source); err == nil || !web {
		return l.openPath(ctx, source)
	}
	if tree, ok := gitHubTree(address); ok {
		return l.openTree(ctx, tree)
	}
	page, err := l.Web.Seed(ctx, rawAddress(address))
	if err != nil {
		return nil, err
	}
	document, err := l.parsePage(ctx, page)
	return []*Document{document}, err
}

func (l *Library) parsePage(ctx context.Context, page *fetch.Page) (*Document, error) {
	document, err := l.Parse(ctx, page.URL, page.ContentType, page.Body)
	if err == nil {
		document.page = page
	}
	return document, err
}

// Parse makes a document of bytes that were read from address.
func (l *Library) Parse(ctx context.Context, address, contentType string, data []byte) (*Document, error) {
	document := &Document{Address: address, SHA256: fetch.Checksum(data)}
	var err error
	document.Document, err = l.Parser.Parse(ctx, path.Base(document.Path()), contentType, data)
	return document, err
}

// Path is the document's place, with slashes: the host and path of a URL, or a file's path.
func (d *Document) Path() string {
	if address, err := url.Parse(d.Address); err == nil && address.Host != "" {
		return path.Join(address.Host, address.Path)
	}
	if d.root != "" {
		return filepath.ToSlash(target.RealPath(d.Address))
	}
	return d.Address
}

func (l *Library) fail(address string, err error) {
	l.Failures = append(l.Failures, record.Omitted{Name: Redact(address), Reason: err.Error()})
}

// Redact hides the password in a source that is a URL.
func Redact(source string) string {
	if address, err := url.Parse(source); err == nil && address.User != nil {
		return address.Redacted()
	}
	return source
}
