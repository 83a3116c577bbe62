package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"speca/internal/brief"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

const (
	// areaBytes is the most code that one survey starts from.
	areaBytes = 96 << 10
	// mappedPerProperty is how many bytes of mapped code are surveyed for each property.
	mappedPerProperty = 6 << 10
)

// plot is a piece of code that is surveyed as a whole, and remembered as surveyed.
type plot struct {
	brief.Piece
	name string
	size int
	// version tells a part of a file, or a change to it, from others of the same name.
	version string
}

// areas groups the code to survey by directory.
func (a *Auditor) areas(subjects []Subject) [][]plot {
	limit := min(areaBytes, a.Room*2/3)
	plots := a.plots(subjects, limit)
	slices.SortStableFunc(plots, func(x, y plot) int { return cmp.Compare(x.File, y.File) })
	return task.Pack(plots, limit, func(p plot) int { return p.size })
}

// ExpectedAreas estimates how many areas there will be once there are that many properties.
func (a *Auditor) ExpectedAreas(properties int) int {
	switch {
	case a.Passes == 0:
		return 0
	case a.mapsAreas():
		return max(smallTarget, mappedPerProperty*properties)/areaBytes + 1
	}
	return len(a.areas(nil))
}

// mapsAreas reports whether it is the properties that decide what is surveyed.
func (a *Auditor) mapsAreas() bool {
	return a.Changes == nil && !a.Small() && len(a.Scope.InPaths) == 0
}

// plots chooses the changed files under --since; else all of a small target or
// of one whose scope names paths; else the files that the properties point to most.
func (a *Auditor) plots(subjects []Subject, limit int) []plot {
	var plots []plot
	if a.Changes != nil {
		for _, change := range a.Changes {
			plots = append(plots, a.changedPlots(change, limit)...)
		}
		return plots
	}
	if !a.mapsAreas() {
		for _, file := range a.sources {
			plots = append(plots, a.cut(file, limit)...)
		}
		return plots
	}
	mapped := map[string][]record.LineRange{}
	for _, location := range inTurn(subjects) {
		if !slices.ContainsFunc(mapped[location.File], location.Lines.Overlaps) {
			mapped[location.File] = append(mapped[location.File], location.Lines)
		}
	}
	allowance := max(smallTarget, mappedPerProperty*len(subjects))
	for _, path := range byVotes(subjects) {
		file, _ := a.Tree.File(path)
		if allowance <= 0 || file.Class != target.Source || !target.InScope(a.Scope, path) {
			continue
		}
		size, fits := a.Fits(path, limit/2)
		p := plot{Piece: brief.Piece{File: path}, name: path, size: size}
		if !fits {
			p = a.mappedPart(path, mapped[path], limit)
		}
		if p.size > 0 {
			plots, allowance = append(plots, p), allowance-p.size
		}
	}
	return plots
}

// changedPlots covers any change to code that ships, also a deletion, and code that calls itself generated.
func (a *Auditor) changedPlots(change target.Change, limit int) []plot {
	file, exists := a.Tree.File(change.Path)
	if target.Language(change.Path) == "" || file.Class == target.Test || !target.InScope(a.Scope, change.Path) {
		return nil
	}
	plots := []plot{{Piece: brief.Piece{File: change.Path}, name: change.Path, size: len(change.Diff)}}
	if exists {
		plots = a.cut(file, limit)
	}
	for i := range plots {
		plots[i].version += record.Digest(change.Diff)
	}
	return plots
}

// mappedPart is the functions of a large file that properties point to, the best first, within limit.
func (a *Auditor) mappedPart(path string, spans []record.LineRange, limit int) plot {
	p := plot{Piece: brief.Piece{File: path}, name: path, version: "mapped"}
	for _, span := range spans {
		if size := a.Size(brief.Piece{File: path, Spans: []record.LineRange{span}}); p.size+size <= limit {
			p.Spans, p.size = append(p.Spans, span), p.size+size
		}
	}
	return p
}

// cut divides a file into plots of at most limit bytes, where definitions begin if it can.
func (a *Auditor) cut(file target.File, limit int) []plot {
	if size, fits := a.Fits(file.Path, limit); fits {
		return []plot{{Piece: brief.Piece{File: file.Path}, name: file.Path, size: size}}
	}
	const lineNumber = 8
	text, _ := a.Tree.Read(file.Path) // the index has just read it
	sums := []int{0}
	for line := range bytes.Lines(text) {
		sums = append(sums, sums[len(sums)-1]+len(line)+lineNumber)
	}
	var plots []plot
	for start, lines := 1, len(sums)-1; start <= lines; {
		over, _ := slices.BinarySearch(sums, sums[start-1]+limit+1)
		end := max(start, over-1)
		if symbol, ok := a.Index.Enclosing(file.Path, end+1); ok && symbol.Lines.Start > (start+end)/2 {
			end = symbol.Lines.Start - 1
		}
		piece := brief.Piece{File: file.Path, Spans: []record.LineRange{{Start: start, End: end}}}
		name := fmt.Sprintf("%s (part %d)", file.Path, len(plots)+1)
		plots = append(plots, plot{piece, name, sums[end] - sums[start-1], a.Show([]brief.Piece{piece}).Digest()})
		start = end + 1
	}
	return plots
}
