package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"speca/internal/code"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
)

// The bounds of a list of definitions: the bytes of their bodies, and how many are named.
const (
	maxBodies      = 24 << 10
	maxDefinitions = 40
)

func (b *Box) definition(query record.Query) (result, error) {
	if err := b.checkLookup(query); err != nil {
		return result{}, err
	}
	symbols := slices.DeleteFunc(b.index.Definitions(query.Text), func(symbol code.Symbol) bool { return !covers(query, symbol.File) })
	var p page
	if len(symbols) == 0 {
		p.sayf("No definition of that name. It may come from a dependency or a macro: try references or search.")
	}
	withoutBody := 0
	for _, symbol := range symbols[:min(len(symbols), maxDefinitions)] {
		file, err := b.source(symbol.File)
		if err != nil {
			return result{}, err
		}
		title := symbol.Qualified()
		if class := b.fileOf(symbol).Class; class != target.Source {
			title += fmt.Sprintf(" (%s)", class)
		}
		fmt.Fprintf(&p, "%s:%d-%d ", symbol.File, symbol.Lines.Start, symbol.Lines.End)
		p.sayf("%s", title)
		p.seen = append(p.seen, symbol.File)
		if p.Len() >= maxBodies {
			withoutBody++
			continue
		}
		wanted := file.withComment(symbol.Lines)
		text, shown := file.excerpt(wanted, maxBodies)
		p.WriteString(text + rest(shown, wanted))
		p.seen = append(p.seen, file.digest(file.run(shown)))
	}
	if left := withoutBody + max(len(symbols)-maxDefinitions, 0); left > 0 {
		p.sayf("Left off: the code of %s. Give Type.member or a path to narrow it.", plain.Count(left, "definition"))
	}
	return p.result(query), nil
}

// fileOf gives a symbol's file, classed as a test if the symbol is one.
func (b *Box) fileOf(symbol code.Symbol) target.File {
	file, _ := b.tree.File(symbol.File)
	if symbol.Test {
		file.Class = max(file.Class, target.Test)
	}
	return file
}

// withComment widens a definition to the comments and attributes just above it.
func (s *source) withComment(span record.LineRange) record.LineRange {
	const maxAbove = 40
	isComment := func(line string) bool {
		return slices.ContainsFunc([]string{"//", "/*", "* ", "*/", "# ", "##", "#[", "@"}, func(mark string) bool {
			return strings.HasPrefix(strings.TrimSpace(line)+" ", mark)
		})
	}
	span.End = min(span.End, s.whole().End)
	for limit := span.Start - maxAbove; span.Start > limit && isComment(s.line(span.Start-1)); {
		span.Start--
	}
	return span
}

// maxDoubtful is how many lines that probably mean a namesake are worth showing after the others.
const maxDoubtful = 12

// sites lists the lines that find gives for the query's name.
func (b *Box) sites(query record.Query, find func(name string) []code.Site, none string) (result, error) {
	if err := b.checkLookup(query); err != nil {
		return result{}, err
	}
	var likely, doubtful []code.Site
	for _, site := range find(query.Text) {
		switch {
		case !covers(query, site.File):
		case site.Doubtful:
			doubtful = append(doubtful, site)
		default:
			likely = append(likely, site)
		}
	}
	var p page
	if len(likely) > 0 || len(doubtful) == 0 {
		if err := b.list(&p, b.byFile(likely), none); err != nil {
			return result{}, err
		}
	}
	switch {
	case len(doubtful) == 0:
	case len(doubtful) > maxDoubtful && len(likely) > 0:
		p.sayf("Left off: %s that may mean another of that name. The bare name lists them too.", plain.Count(len(doubtful), "line"))
	default:
		p.sayf("These may mean another of that name:")
		if err := b.list(&p, b.byFile(doubtful), none); err != nil {
			return result{}, err
		}
	}
	return p.result(query), nil
}

// byFile groups sites that are in order.
func (b *Box) byFile(sites []code.Site) []fileHits {
	var found []fileHits
	place := map[target.File]int{}
	for _, site := range sites {
		file := b.fileOf(code.Symbol{File: site.File, Test: site.In.Test})
		if _, ok := place[file]; !ok {
			place[file], found = len(found), append(found, fileHits{file: file})
		}
		f := &found[place[file]]
		f.hits, f.count = append(f.hits, hit{line: site.Line}), f.count+1
	}
	return found
}

func (b *Box) checkLookup(query record.Query) error {
	if strings.TrimSpace(query.Text) == "" {
		return errors.New("give a name to look up")
	}
	_, err := b.within(query.Path)
	return err
}

func covers(query record.Query, file string) bool {
	return query.Path == "" || target.Matches(query.Path, file)
}
