// Package audit is phase 03: a proof for each property, a survey of each area
// of code, and a challenge of every candidate finding that they give.
package audit

import (
	"sync"

	"speca/internal/brief"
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
	// size is that of all sources as whole shows them, if they are small.
	size  int
	small bool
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
		var size int
		if size, a.small = t.Fits(file.Path, min(smallTarget, a.Room*3/4)-a.size); !a.small {
			break
		}
		a.size += size
	}
	a.whole = sync.OnceValue(a.showWhole)
	return a
}

// Small reports whether the target can be shown whole, which makes its ranking matter little.
func (a *Auditor) Small() bool { return a.small }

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
