// Package audit is phase 03: a proof for each property, a survey of each area
// of code, and a challenge of every candidate finding that they give.
package audit

import (
	"strconv"
	"sync"

	"speca/internal/brief"
	"speca/internal/evidence"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

// Options says how much of the work to plan, and how large a task may be.
type Options struct {
	// Room is the most data that a task may carry, in bytes.
	Room int
	// Passes is how often an area may be surveyed.
	Passes int
	// Changes, if not nil, limits the surveys to changed files.
	Changes []target.Change
}

// Auditor plans the tasks of one target.
type Auditor struct {
	*brief.Target
	Options
	spec    *brief.Spec
	sources []target.File
	// size is that of all sources, and whole shows them.
	size  int
	whole func() brief.View
}

// Subject is a property with the code that 02c found for it.
type Subject struct {
	*record.Property
	Locations []record.Location
}

// smallTarget is the most source that is simply shown whole.
const smallTarget = 256 << 10

// New returns an Auditor of t against spec.
func New(t *brief.Target, spec *brief.Spec, options Options) *Auditor {
	a := &Auditor{Target: t, Options: options, spec: spec, sources: t.Sources()}
	for _, file := range a.sources {
		a.size += brief.Numbered(file)
	}
	a.whole = sync.OnceValue(a.showWhole)
	return a
}

// Small reports whether the target can be shown whole, which makes its ranking matter little.
func (a *Auditor) Small() bool { return a.size <= min(smallTarget, a.Room*3/4) }

func (a *Auditor) showWhole() brief.View {
	pieces := make([]brief.Piece, len(a.sources))
	for i, file := range a.sources {
		pieces[i].File = file.Path
	}
	view := a.Show(pieces)
	listing := a.Tools.Session()
	view.Text = task.Block("files", listing.Outline()) + view.Text
	view.Reads = append(view.Reads, listing.Reads()...)
	return view
}

// Flaw is a finding as the model writes it.
type Flaw struct {
	Evidence []evidence.Claim `json:"evidence"`
	Title    string           `json:"title"`
	Gap      string           `json:"gap"`
	Path     string           `json:"path"`
	Looked   string           `json:"looked"`
}

// numbering makes finding ids, telling apart those with the same subject, file and symbol.
type numbering map[string]int

// candidate checks a gap found in subject: a property or a surveyed piece of code.
func (a *Auditor) candidate(faults *task.Faults, ids numbering, subject string, gap Flaw) (record.Candidate, bool) {
	faults.Require(subject, "a finding's title", gap.Title)
	faults.Require(subject, "a finding's gap", gap.Gap)
	faults.Require(subject, "a finding's path", gap.Path)
	if len(gap.Evidence) == 0 {
		faults.Addf("%s: a finding needs evidence: the faulty line, or the line where the missing check belongs", subject)
	}
	citations := a.Cite(faults, subject, gap.Evidence)
	if len(citations) == 0 {
		return record.Candidate{}, false
	}
	place := record.Digest(subject, citations[0].File, citations[0].Symbol)
	ids[place]++
	return record.Candidate{
		ID:    record.ID("FIND", place, strconv.Itoa(ids[place])),
		Title: gap.Title, Gap: gap.Gap, Path: gap.Path, Looked: gap.Looked, Citations: citations,
	}, true
}
