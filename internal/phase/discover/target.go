package discover

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/spec/source"
	"speca/internal/spec/statement"
	"speca/internal/target"
)

// maxCited is how many standards are suggested.
const maxCited = 20

var errUndocumented = errors.New("no specification: the target has no README, docs or doc comments with a statement; give one with --spec")

// fromTarget takes the target's own documents and doc comments as its specification.
// It follows no links: nothing in a target decides what is fetched.
func fromTarget(ctx context.Context, library *source.Library, index *code.Index) (record.Specification, error) {
	if index == nil {
		return record.Specification{}, errUndocumented
	}
	var documents []*source.Document
	for _, file := range index.Tree.Files {
		if file.Class != target.Doc || !isDocumentation(file.Path) {
			continue
		}
		var document *source.Document
		data, err := index.Tree.Read(file.Path)
		if err == nil {
			document, err = library.Parse(ctx, file.Path, "", data)
		}
		if err != nil {
			library.Failures = append(library.Failures, record.Omitted{Name: file.Path, Reason: err.Error()})
			continue
		}
		documents = append(documents, document)
	}
	entries := distinct(documents)
	for _, e := range entries {
		e.cut(e.Address, e.Address)
	}
	spec := record.Specification{FromTarget: true, Documents: append(records(entries), docComments(index, []string{"."})...)}
	if !hasStatements(spec.Documents...) {
		return record.Specification{}, errUndocumented
	}
	var texts []string
	for _, section := range spec.Sections() {
		texts = append(texts, section.Text)
	}
	cited := source.Cited(texts)
	spec.Suggested = cited[:min(len(cited), maxCited)]
	return spec, nil
}

// isDocumentation leaves out text files that are more likely data, what describes
// sample programs, notes for coding agents, and the policy for reporting flaws.
func isDocumentation(name string) bool {
	name = strings.ToLower(name)
	base := path.Base(name)
	switch {
	case base == "agents.md" || base == "claude.md" || name == "security.md" || target.IsExample(name):
		return false
	case base == "readme":
		return source.IsDocument(name + ".txt")
	case path.Ext(base) == ".txt" && base != "readme.txt" && !strings.Contains("/"+name, "/doc") && !strings.Contains("/"+name, "/spec"):
		return false
	}
	return source.IsDocument(name)
}

// placeInTarget gives the path in the target of a source that lies there, and whether it is a file of code.
func placeInTarget(index *code.Index, name string) (place string, isCode bool) {
	if index == nil {
		return "", false
	}
	relative, err := filepath.Rel(target.RealPath(index.Tree.Root), target.RealPath(name))
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	place = filepath.ToSlash(relative)
	_, listed := index.Tree.File(place)
	return place, listed && target.Language(place) != ""
}

// docComments makes a document of each source file with doc comments in the given places of the target.
func docComments(index *code.Index, places []string) []record.Document {
	holds := func(file target.File) bool {
		return slices.ContainsFunc(places, func(place string) bool {
			inner, below := strings.CutPrefix(file.Path, place+"/")
			return file.Path == place || file.Class == target.Source && (place == "." || below) && isProduct(inner)
		})
	}
	if index == nil || !slices.ContainsFunc(index.Tree.Files, holds) {
		return nil
	}
	comments := map[string][]statement.Comment{}
	for _, comment := range index.DocComments() {
		symbol := comment.Symbol
		comments[symbol.File] = append(comments[symbol.File], statement.Comment{Symbol: symbol.Location(record.Primary), Text: comment.Text})
	}
	var documents []record.Document
	for _, file := range index.Tree.Files {
		if len(comments[file.Path]) == 0 || !holds(file) {
			continue
		}
		document := record.Document{Name: file.Path, URL: file.Path, Title: "Doc comments of " + file.Path}
		document.Sections = statement.CutComments(comments[file.Path], file.Path)
		hash := sha256.New()
		for _, section := range document.Sections {
			fmt.Fprintln(hash, section.Text)
		}
		document.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
		documents = append(documents, document)
	}
	return documents
}

// isProduct leaves out sample programs, and the code that builds the documentation.
func isProduct(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return !target.IsExample(file) && top != "doc" && top != "docs"
}
