package code

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/target"
)

// importGraph links Solidity files as the compiler would.
type importGraph struct {
	imported map[uint32][]uint32
	missing  map[string][]string // by cause: the imports that lead nowhere
}

// importedBy gives the files that a file imports, directly or not; nil if none.
func (x *Index) importedBy(file uint32) map[uint32]bool {
	if len(x.imports.items) == 0 {
		return nil
	}
	graph := x.solidity()
	queue := slices.Clone(graph.imported[file])
	if len(queue) == 0 {
		return nil
	}
	reached := map[uint32]bool{}
	for i := 0; i < len(queue); i++ {
		if !reached[queue[i]] {
			reached[queue[i]] = true
			queue = append(queue, graph.imported[queue[i]]...)
		}
	}
	return reached
}

func (x *Index) missingImports() []string {
	missing := x.solidity().missing
	var warnings []string
	for _, cause := range slices.Sorted(maps.Keys(missing)) {
		imports := missing[cause]
		warnings = append(warnings, plain.Line(fmt.Sprintf("%s cannot be followed (%s): %s", plain.Count(len(imports), "Solidity import"), imports[0], cause)))
	}
	return warnings
}

func (x *Index) linkImports() *importGraph {
	graph := &importGraph{imported: map[uint32][]uint32{}, missing: map[string][]string{}}
	if len(x.imports.items) == 0 {
		return graph
	}
	finder := newImportFinder(x.Tree)
	for id, s := range x.symbols {
		from := x.Tree.Files[s.file]
		for line := range strings.Lines(text(x.imports.at(id))) {
			name := strings.TrimSpace(line)
			places := finder.places(from.Path, name)
			if i := slices.IndexFunc(places, func(place string) bool { _, ok := x.fileAt(place); return ok }); i >= 0 {
				file, _ := x.fileAt(places[i])
				graph.imported[s.file] = append(graph.imported[s.file], file)
			} else if from.Class == target.Source {
				cause := finder.cause(name, places)
				graph.missing[cause] = append(graph.missing[cause], from.Path+" imports "+name)
			}
		}
	}
	return graph
}

// importFinder knows the remappings of each project in a tree.
type importFinder struct {
	tree       *target.Tree
	remappings map[string][]remapping // by the project's directory
}

// remapping is context:prefix=replacement.
type remapping struct{ context, prefix, replacement string }

func newImportFinder(tree *target.Tree) importFinder {
	finder := importFinder{tree: tree, remappings: map[string][]remapping{}}
	// A remapping is a line of remappings.txt, or a string in foundry.toml.
	pattern := regexp.MustCompile(`(?m)(?:^\s*|["'])(?:([^\s"':=#]*):)?([^\s"':=#]+)=([^\s"'\[]+)`)
	for _, file := range tree.Files {
		if name := path.Base(file.Path); name != "remappings.txt" && name != "foundry.toml" {
			continue
		}
		content, _ := tree.Read(file.Path) // what it would have mapped is then reported as missing
		for _, match := range pattern.FindAllStringSubmatch(string(content), -1) {
			dir := path.Dir(file.Path)
			finder.remappings[dir] = append(finder.remappings[dir], remapping{match[1], match[2], match[3]})
		}
	}
	for _, remappings := range finder.remappings {
		slices.SortStableFunc(remappings, func(a, b remapping) int {
			if len(a.context) != len(b.context) {
				return len(b.context) - len(a.context)
			}
			return len(b.prefix) - len(a.prefix)
		})
	}
	return finder
}

// places lists where an import may lead, likeliest first: by remappings, and then
// as Foundry and Hardhat look without them, from each directory above the file.
func (f importFinder) places(from, name string) []string {
	if strings.HasPrefix(name, ".") {
		return []string{path.Join(path.Dir(from), name)}
	}
	var remapped, usual []string
	library, rest, _ := strings.Cut(name, "/")
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		for _, r := range f.remappings[dir] {
			if tail, ok := strings.CutPrefix(name, r.prefix); ok && (r.context == "" || strings.HasPrefix(from, path.Join(dir, r.context))) {
				if strings.HasSuffix(r.prefix, "/") {
					tail = "/" + tail // Foundry supplies a slash that the replacement lacks
				}
				remapped = append(remapped, path.Join(dir, r.replacement+tail))
				break
			}
		}
		usual = append(usual, path.Join(dir, name), path.Join(dir, "node_modules", name),
			path.Join(dir, "lib", library, "src", rest), path.Join(dir, "lib", library, "contracts", rest), path.Join(dir, "lib", name))
		if dir == "." {
			return append(remapped, usual...)
		}
	}
}

// cause says why none of an import's places has a file, and what to do.
func (f importFinder) cause(name string, places []string) string {
	for _, place := range places {
		for _, omitted := range f.tree.LeftOut {
			if place == omitted.Name || strings.HasSuffix(omitted.Name, "/") && strings.HasPrefix(place, omitted.Name) {
				return fmt.Sprintf("%s is left out: %s", omitted.Name, omitted.Reason)
			}
		}
	}
	if strings.HasPrefix(name, ".") {
		return places[0] + " is not in the target"
	}
	library, _, _ := strings.Cut(name, "/")
	return library + " is not in the target; install the project's dependencies, or correct its remappings"
}
