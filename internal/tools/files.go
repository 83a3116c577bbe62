package tools

import (
	"maps"
	"path"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
)

// maxListing bounds a list of files, in bytes.
const maxListing = 16 << 10

func (b *Box) files(query record.Query) (result, error) {
	files, err := b.within(query.Path)
	if err != nil {
		return result{}, err
	}
	lasting := slices.DeleteFunc(slices.Clone(files), func(file target.File) bool { return incidental(query, file) })
	return result{listing(files).String(), listing(lasting).result(query).read}, nil
}

func (b *Box) listSource() result {
	source := slices.DeleteFunc(slices.Clone(b.tree.Files), func(file target.File) bool { return file.Class != target.Source })
	return listing(source).result(record.Query{Tool: outline})
}

// listing names files, a directory to a line. If that is too long it counts
// them instead, in the deepest directories that fit.
func listing(files []target.File) *page {
	names, depth := map[string][]string{}, 0
	for _, file := range files {
		dir, name := path.Split(file.Path)
		names[dir] = append(names[dir], name)
		depth = max(depth, strings.Count(dir, "/"))
	}
	p := byDirectory(names, func(names []string) string { return strings.Join(names, ", ") })
	if p.Len() <= maxListing {
		return p
	}
	for ; p.Len() > maxListing; depth-- {
		above := map[string][]string{}
		for dir, inside := range names {
			parts := strings.SplitAfter(dir, "/")
			dir = strings.Join(parts[:min(depth, len(parts))], "")
			above[dir] = append(above[dir], inside...)
		}
		names = above
		p = byDirectory(names, func(names []string) string { return plain.Count(len(names), "file") })
	}
	p.sayf("Left off: the names of the files. Give files a directory or a glob to see them.")
	return p
}

func byDirectory(names map[string][]string, describe func([]string) string) *page {
	p := &page{}
	for _, dir := range slices.Sorted(maps.Keys(names)) {
		p.sayf("%s/: %s", path.Clean(dir), describe(names[dir]))
	}
	return p
}
