// Package discover is phase 01a: it reads the specification and cuts it into
// sections and statements, without a model.
package discover

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/spec/fetch"
	"speca/internal/spec/format"
	"speca/internal/spec/source"
)

// Options say what the specification is.
type Options struct {
	// Sources are files, directories, URLs and shorthands; one string may hold
	// several, with commas or spaces. With none, the target documents itself.
	Sources []string
	// Keywords rank links.
	Keywords []string
	// Sections limits statements to these sections: a number or a heading, after "document#" if need be.
	Sections []string
	// Scope is all, primary, primary+1hop or a number of documents. Empty means primary.
	Scope string
	// CacheDir keeps snapshots of fetched pages. If it is empty, nothing is kept.
	CacheDir string
	// Refresh fetches again what has a snapshot.
	Refresh bool
}

// Run reads the specification. index is the target's: it supplies doc comments,
// and may be nil if there are sources.
func Run(ctx context.Context, options Options, index *code.Index) (record.Specification, error) {
	scope, err := source.ParseScope(options.Scope)
	if err != nil {
		return record.Specification{}, err
	}
	web := fetch.New(fetch.Options{SnapshotDir: options.cache("snapshots"), Refresh: options.Refresh})
	defer web.Close()
	library := &source.Library{Web: web, Parser: format.Parser{CacheDir: options.cache("pdf")}}
	if index != nil {
		library.Target = index.Tree.Origin()
	}

	var spec record.Specification
	if sources := source.Split(options.Sources); len(sources) == 0 {
		spec, err = fromTarget(ctx, library, index)
	} else {
		spec, err = fromSources(ctx, library, sources, scope, options.Keywords, index)
	}
	if err == nil {
		err = selectSections(&spec, options.Sections)
	}
	if err != nil {
		return record.Specification{}, err
	}
	spec.FormatVersion, spec.Failures = record.FormatVersion, library.Failures
	return spec, nil
}

func (o Options) cache(name string) string {
	if o.CacheDir == "" {
		return ""
	}
	return filepath.Join(o.CacheDir, name)
}

func fromSources(ctx context.Context, library *source.Library, sources []string, scope source.Scope, keywords []string, index *code.Index) (record.Specification, error) {
	places := make([]string, len(sources)) // in the target, for sources that hold its code
	failures := make([][]record.Omitted, len(sources))
	for i, name := range sources {
		place, isFile := placeInTarget(index, name)
		if places[i] = place; isFile {
			continue
		}
		before := len(library.Failures)
		if err := library.Add(ctx, i, name); err != nil {
			return record.Specification{}, err
		}
		failures[i] = slices.Clone(library.Failures[before:])
	}
	if err := library.Crawl(ctx, scope, keywords); err != nil {
		return record.Specification{}, err
	}
	entries := cutAll(library.Documents)
	for i, name := range sources {
		if !yields(entries, library.Documents, i) && !hasStatements(docComments(index, places[i:i+1])...) {
			return record.Specification{}, errNoStatements(name, failures[i])
		}
	}
	supersede(entries)
	return record.Specification{Documents: append(records(entries), docComments(index, places)...), Suggested: library.Unread}, nil
}

// yields reports whether a source gave a statement, even if as a copy of another source's document.
func yields(entries []*entry, documents []*source.Document, index int) bool {
	return slices.ContainsFunc(documents, func(document *source.Document) bool {
		return document.Source == index && slices.ContainsFunc(entries, func(e *entry) bool {
			return e.SHA256 == document.SHA256 && hasStatements(e.record)
		})
	})
}

func errNoStatements(name string, failures []record.Omitted) error {
	err := fmt.Errorf("specification %s: no statement found in it; give a document with prose, grammar or pseudo-code, or code of the target with doc comments", source.Redact(name))
	for _, failure := range failures[:min(len(failures), 5)] {
		err = errors.Join(err, fmt.Errorf("  %s: %s", failure.Name, failure.Reason))
	}
	return err
}

func hasStatements(documents ...record.Document) bool {
	spec := record.Specification{Documents: documents}
	for range spec.Statements() {
		return true
	}
	return false
}
