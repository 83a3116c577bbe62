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

// outline shows a model the source in scope.
type outline struct {
	byDirectory map[string][]string
	// functions holds, for each file, its line with the names of its functions.
	functions map[string]string
	// overview is the same for every task, and spare is the room that it leaves for each task's own files.
	overview string
	spare    int
}

// outline lists every function if that fits room bytes. If not, half of the
// room goes to files, or else directories.
func (r *Resolver) outline(room int) outline {
	o := outline{byDirectory: map[string][]string{}, functions: map[string]string{}}
	var functions, files, directories []string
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
		line := plain.Line(file.Path + ": " + strings.Join(names, " "))
		if len(names) > 0 {
			o.functions[file.Path] = line
		}
		functions, files = append(functions, line), append(files, plain.Line(file.Path))
		dir := path.Dir(file.Path)
		o.byDirectory[dir] = append(o.byDirectory[dir], file.Path)
	}
	if o.overview = strings.Join(functions, "\n"); len(o.overview) <= room || len(files) == 0 {
		return o
	}
	for _, dir := range slices.Sorted(maps.Keys(o.byDirectory)) {
		directories = append(directories, fmt.Sprintf("%s/ (%s)", plain.Line(dir), plain.Count(len(o.byDirectory[dir]), "file")))
	}
	if o.overview = strings.Join(files, "\n"); len(o.overview) > room/2 {
		o.overview = strings.Join(directories, "\n")
	}
	if len(o.overview) > room/2 {
		const more = "\n(and more)"
		o.overview = strings.Join(task.Pack(directories, room/2-len(more), func(line string) int { return len(line) + 1 })[0], "\n") + more
	}
	o.spare = room - len(o.overview) - blockTags
	return o
}

// nearby lists the functions of as many files as fit the spare room: those
// with the best guesses, then with the other guesses, then their neighbours.
func (o outline) nearby(batch []doubt) string {
	var guessed []string
	for place := range maxPrimary {
		for _, d := range batch {
			if place < len(d.guesses) {
				guessed = append(guessed, d.guesses[place].File)
			}
		}
	}
	var lines []string
	room, taken := o.spare, map[string]bool{}
	take := func(file string) {
		if line := o.functions[file]; line != "" && !taken[file] && len(line) < room {
			lines, room, taken[file] = append(lines, line), room-len(line)-1, true
		}
	}
	for _, file := range guessed {
		take(file)
	}
	for _, file := range guessed {
		for _, neighbour := range o.byDirectory[path.Dir(file)] {
			take(neighbour)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
