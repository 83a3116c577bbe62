package resolve

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"speca/internal/code"
	"speca/internal/plain"
	"speca/internal/target"
	"speca/internal/task"
)

// outline lists the source in scope in as much detail as fits room bytes:
// functions, else files, else directories.
func (r *Resolver) outline(room int) string {
	var functions, files, directories []string
	perDirectory := map[string]int{}
	for _, file := range r.index.Tree.Files {
		if file.Class != target.Source || !target.InScope(r.scope, file.Path) {
			continue
		}
		var names []string
		for _, symbol := range r.index.Symbols(file.Path) {
			if symbol.Kind == code.Function && !symbol.Test {
				names = append(names, symbol.Qualified())
			}
		}
		functions = append(functions, plain.Line(file.Path+": "+strings.Join(names, " ")))
		files = append(files, plain.Line(file.Path))
		perDirectory[path.Dir(file.Path)]++
	}
	for _, dir := range slices.Sorted(maps.Keys(perDirectory)) {
		directories = append(directories, fmt.Sprintf("%s/ (%s)", plain.Line(dir), plain.Count(perDirectory[dir], "file")))
	}
	for _, lines := range [][]string{functions, files, directories} {
		if text := strings.Join(lines, "\n"); len(text) <= room || text == "" {
			return text
		}
	}
	const more = "\n(and more)"
	return strings.Join(task.Pack(directories, room-len(more), func(line string) int { return len(line) + 1 })[0], "\n") + more
}
