package discover

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"speca/internal/record"
	"speca/internal/spec/source"
	"speca/internal/spec/statement"
)

// entry is a document as it was read, and as it was cut.
type entry struct {
	*source.Document
	path   []string
	record record.Document
}

// cutAll names and cuts documents.
func cutAll(documents []*source.Document) []*entry {
	entries := distinct(documents)
	var cutting sync.WaitGroup
	identities := map[string]bool{}
	for i, name := range shortNames(entries) {
		// A document is known by what it calls itself, so that ids outlive a new file name or format.
		identity := cmp.Or(entries[i].Standard, entries[i].Title, strings.TrimSuffix(path.Base(name), path.Ext(name)))
		if identities[identity] {
			identity += "\x00" + name
		}
		identities[identity] = true
		cutting.Go(func() { entries[i].cut(name, identity) })
	}
	cutting.Wait()
	return entries
}

// distinct keeps the first of several documents with the same bytes.
func distinct(documents []*source.Document) []*entry {
	var entries []*entry
	hashes := map[string]bool{}
	for _, document := range documents {
		if !hashes[document.SHA256] {
			hashes[document.SHA256] = true
			entries = append(entries, &entry{Document: document, path: strings.Split(strings.Trim(document.Path(), "/"), "/")})
		}
	}
	return entries
}

func (e *entry) cut(name, identity string) {
	e.record = record.Document{Name: name, URL: e.Address, Title: e.Title, SHA256: e.SHA256}
	e.record.Sections = statement.Cut(e.Document.Document, name, identity)
	if e.Context {
		for i := range e.record.Sections {
			e.record.Sections[i].Statements = nil
		}
	}
}

// shortNames gives each document the shortest end of its path that tells it from
// the others. Context does not lengthen the name of a document that is audited.
func shortNames(entries []*entry) []string {
	all, audited := map[string]int{}, map[string]int{}
	for _, e := range entries {
		for start := range e.path {
			end := strings.Join(e.path[start:], "/")
			if all[end]++; !e.Context {
				audited[end]++
			}
		}
	}
	names, taken := make([]string, len(entries)), map[string]int{}
	for i, e := range entries {
		rivals := audited
		if e.Context {
			rivals = all
		}
		for start := range slices.Backward(e.path) {
			if names[i] = strings.Join(e.path[start:], "/"); rivals[names[i]] == 1 {
				break
			}
		}
		if taken[names[i]]++; taken[names[i]] > 1 { // addresses that differ only in their query
			names[i] += "~" + strconv.Itoa(taken[names[i]])
		}
	}
	return names
}

func records(entries []*entry) []record.Document {
	documents := make([]record.Document, len(entries))
	for i, e := range entries {
		documents[i] = e.record
	}
	return documents
}
