package brief

import (
	"fmt"
	"slices"
	"strings"

	"speca/internal/code"
	"speca/internal/evidence"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
	"speca/internal/tools"
)

// Target is the code under audit, with the means to show it and to check what is said of it.
type Target struct {
	Info     record.TargetInfo
	Scope    record.Scope
	Tree     *target.Tree
	Index    *code.Index
	Tools    *tools.Box
	Evidence *evidence.Checker
}

// NewTarget equips an indexed tree. Info and Scope are the caller's to set.
func NewTarget(index *code.Index) *Target {
	tree := index.Tree
	return &Target{Tree: tree, Index: index, Tools: tools.New(tree, index), Evidence: evidence.New(tree, index)}
}

// Sources lists the files that the audit is about: the source in scope, and
// vendored or generated code that an entry of the scope names on its own.
func (t *Target) Sources() []target.File {
	borrowed := slices.DeleteFunc(slices.Clone(t.Scope.InPaths), func(entry string) bool {
		return slices.ContainsFunc(t.Tree.Files, func(file target.File) bool { return file.Class == target.Source && target.Matches(entry, file.Path) })
	})
	return slices.DeleteFunc(slices.Clone(t.Tree.Files), func(file target.File) bool {
		named := (file.Class == target.Vendored || file.Class == target.Generated) &&
			slices.ContainsFunc(borrowed, func(entry string) bool { return target.Matches(entry, file.Path) })
		return file.Class != target.Source && !named || !target.InScope(t.Scope, file.Path)
	})
}

// View is code as a model is shown it.
type View struct {
	Text  string
	Reads []record.Read
}

// Digest hashes the code, without its line numbers.
func (v View) Digest() string {
	var parts []string
	for _, read := range v.Reads {
		parts = append(parts, read.Digest)
	}
	return record.Digest(parts...)
}

// Piece is part of a file, or all of it if there are no Spans.
type Piece struct {
	File  string
	Spans []record.LineRange
}

// Show renders pieces of code as data.
func (t *Target) Show(pieces []Piece) View {
	session := t.Tools.Session()
	var text strings.Builder
	for _, piece := range pieces {
		shown, err := session.Show(piece.File, piece.Spans...)
		if err != nil {
			shown = fmt.Sprintf("This file cannot be shown: %v", err)
		}
		extent := "whole"
		if piece.Spans != nil {
			extent = "excerpts"
		}
		text.WriteString(task.Block("code", fmt.Sprintf("File: %s (%s)\n%s", piece.File, extent, shown)))
	}
	return View{text.String(), session.Reads()}
}

// Size is how many bytes it takes to show a piece.
func (t *Target) Size(piece Piece) int {
	shown, _ := t.Tools.Session().Show(piece.File, piece.Spans...) // Show reports the error to the model
	return len(shown)
}

// Excerpt shows the functions at locations, the first ones first, within room.
// Room that is left goes to showing their files whole.
func (t *Target) Excerpt(locations []record.Location, room int) View {
	var pieces []Piece
	spent := map[string]int{}
	for _, location := range locations {
		span := location.Lines
		if symbol, ok := t.Index.Enclosing(location.File, span.Start); ok && symbol.Lines.End >= span.End {
			span = symbol.Lines
		}
		i := slices.IndexFunc(pieces, func(p Piece) bool { return p.File == location.File })
		if i >= 0 && slices.ContainsFunc(pieces[i].Spans, func(s record.LineRange) bool { return s.Start <= span.Start && span.End <= s.End }) {
			continue
		}
		size := t.Size(Piece{location.File, []record.LineRange{span}})
		if size > room {
			continue
		}
		if i < 0 {
			i, pieces = len(pieces), append(pieces, Piece{File: location.File})
		}
		pieces[i].Spans = append(pieces[i].Spans, span)
		spent[location.File] += size
		room -= size
	}
	for i, piece := range pieces {
		if size, fits := t.Fits(piece.File, room+spent[piece.File]); fits {
			pieces[i].Spans = nil
			room -= size - spent[piece.File]
		}
	}
	return t.Show(pieces)
}

// Fits reports whether a file can be shown whole in room, and how much that takes.
func (t *Target) Fits(path string, room int) (size int, fits bool) {
	if file, _ := t.Tree.File(path); file.Size > int64(room) {
		return 0, false
	}
	size = t.Size(Piece{File: path})
	return size, size <= room
}

// Cite checks the evidence that an answer gives for item id, noting what is not in the code.
func (t *Target) Cite(faults *task.Faults, id string, claims []evidence.Claim) []record.Citation {
	citations := make([]record.Citation, 0, len(claims))
	for _, claim := range claims {
		citation, err := t.Evidence.Check(claim)
		if err != nil {
			faults.Addf("%s: %w", id, err)
			continue
		}
		citations = append(citations, citation)
	}
	return citations
}

// Diff renders the changes to the files that concern a task, within room.
func Diff(changes []target.Change, concerns func(file string) bool, room int) string {
	var near, far strings.Builder
	for _, change := range changes {
		if concerns(change.Path) && near.Len()+len(change.Diff) <= room {
			near.WriteString(change.Diff)
		} else {
			fmt.Fprintf(&far, "Changed too, not shown here: %s\n", change.Path)
		}
	}
	return task.Block("change", near.String()+far.String())
}
