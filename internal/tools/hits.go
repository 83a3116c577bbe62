package tools

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
)

// The bounds of a list of lines.
const (
	maxHits     = 80
	maxHitWidth = 240
)

// hit is a line that a query found.
type hit struct {
	line int
	// column is the offset of the match in the line.
	column int
}

// fileHits is what a query found in one file. Only the first maxHits need be kept.
type fileHits struct {
	file  target.File
	hits  []hit
	count int
}

// page builds a result, and its digest from the parts that are not line numbers.
type page struct {
	strings.Builder
	seen []string
}

// sayf adds a line that has no line numbers in it.
func (p *page) sayf(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	p.WriteString(line + "\n")
	p.seen = append(p.seen, line)
}

func (p *page) result(query record.Query) result {
	return result{p.String(), record.Read{Query: query, Digest: record.Digest(p.seen...)}}
}

// list words hits as "file:line in function| text", source first.
func (b *Box) list(p *page, found []fileHits, none string) error {
	found = slices.DeleteFunc(found, func(f fileHits) bool { return f.count == 0 })
	slices.SortFunc(found, func(a, b fileHits) int { return compareFiles(a.file, b.file) })
	if len(found) == 0 {
		p.sayf("%s", none)
	}
	room, class := maxHits, target.Source
	for i, f := range found {
		if room == 0 {
			break
		}
		file, err := b.source(f.file.Path)
		if err != nil {
			return err
		}
		if f.file.Class != class {
			class = f.file.Class
			p.sayf("In %s files:", class)
		}
		shown := f.hits[:min(room, len(f.hits))]
		for _, hit := range shown {
			line, in := file.line(hit.line), ""
			text := strings.TrimLeft(line, " \t")
			text = clip(text, hit.column-(len(line)-len(text)), maxHitWidth)
			if symbol, ok := b.index.Enclosing(f.file.Path, hit.line); ok {
				in = " in " + symbol.Qualified()
			}
			fmt.Fprintf(p, "%s:%d%s| %s\n", f.file.Path, hit.line, in, text)
			p.seen = append(p.seen, f.file.Path, in, text)
		}
		room -= len(shown)
		found[i].count -= len(shown)
	}
	p.leftOff(slices.DeleteFunc(found, func(f fileHits) bool { return f.count == 0 }))
	return nil
}

// leftOff counts the hits that were not shown, and names the files that matter most among them.
func (p *page) leftOff(found []fileHits) {
	const maxNamed = 12
	if len(found) == 0 {
		return
	}
	slices.SortStableFunc(found, func(a, b fileHits) int { return cmp.Or(cmp.Compare(a.file.Class, b.file.Class), b.count-a.count) })
	var named []string
	total := 0
	for i, f := range found {
		if total += f.count; i < maxNamed {
			named = append(named, fmt.Sprintf("%s (%d)", f.file.Path, f.count))
		}
	}
	if len(found) > maxNamed {
		named = append(named, "…")
	}
	p.sayf("Left off: %s in %s: %s. Give a path to narrow it.", plain.Count(total, "line"), plain.Count(len(found), "file"), strings.Join(named, ", "))
}

func compareFiles(a, b target.File) int {
	return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Path, b.Path))
}

// within gives the files that a query's path names. Naming none is an error, lest it pass for "no match".
func (b *Box) within(pattern string) ([]target.File, error) {
	if pattern == "" {
		return b.tree.Files, nil
	}
	var files []target.File
	for _, file := range b.tree.Files {
		if target.Matches(pattern, file.Path) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: %w in the target%s", pattern, fs.ErrNotExist, b.tree.Hint(pattern))
	}
	return files, nil
}
