// Package diagram lays out a state machine from top to bottom, for drawing as SVG.
//
// It is a small layered layout: states stand on even rows; a transition's label
// is a box on an odd row and takes room like a state, so that nothing overlaps.
package diagram

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/plain"
	"speca/internal/record"
)

// Sizes in pixels, for a monospaced font of 12.
const (
	charWidth  = 7.3
	lineHeight = 15
	maxColumns = 28
	gapX, gapY = 18, 28
	margin     = 10
	portGap    = 12
)

// terminal is Mermaid's name for both the start and the end.
const terminal = "[*]"

// Diagram is a finished layout.
type Diagram struct {
	Width, Height  int
	States, Labels []*Box
	// Paths are the transitions, as SVG path data that ends at the arrow's tip.
	Paths []string
}

// Box is a state, a label or, without lines, a point that a long transition passes.
type Box struct {
	X, Y, W, H int // X and Y are the top left corner
	Lines      []string
	Terminal   bool // the start or the end

	row         int
	neighbours  []*Box // in the rows above and below, one for each transition
	left, right *Box
}

// Centre is the box's middle, from the left.
func (b *Box) Centre() int { return b.X + b.W/2 }

// Baseline is where the box's line of text stands.
func (b *Box) Baseline(line int) int {
	return b.Y + (b.H-len(b.Lines)*lineHeight)/2 + line*lineHeight + 11
}

// Layout places a graph's states and transitions. A state that only a transition names is drawn too.
func Layout(graph record.Subgraph) Diagram {
	var d Diagram
	byName := map[string]*Box{}
	state := func(name, ifTerminal string) *Box {
		key := name
		if name == terminal {
			key, name = name+ifTerminal, ifTerminal
		}
		if byName[key] == nil {
			byName[key] = newBox(name, 12, 8)
			byName[key].Terminal = key != name
			d.States = append(d.States, byName[key])
		}
		return byName[key]
	}
	if slices.ContainsFunc(graph.Transitions, func(t record.Transition) bool { return t.From == terminal }) {
		state(terminal, "start") // first, so that it stands at the top
	}
	for _, name := range graph.States {
		if name != terminal {
			state(name, "")
		}
	}
	edges := make([]*edge, len(graph.Transitions))
	for i, t := range graph.Transitions {
		edges[i] = &edge{from: state(t.From, "start"), to: state(t.To, "end"), label: t.Label}
	}

	assignRows(d.States, edges)
	boxes := slices.Clone(d.States)
	for _, e := range edges {
		e.route()
		boxes = append(boxes, e.via...)
		if len(e.via[0].Lines) > 0 {
			d.Labels = append(d.Labels, e.via[0])
		}
	}
	for _, state := range d.States {
		state.W = max(state.W, portGap*(len(state.neighbours)+1))
	}
	rows := order(boxes)
	for range 2 { // one transition makes room for another
		for _, e := range edges {
			e.straighten()
		}
	}
	d.Width, d.Height = stack(rows)
	assignPorts(edges)
	for _, e := range edges {
		d.Paths = append(d.Paths, e.path())
	}
	return d
}

func newBox(text string, padX, padY int) *Box {
	box := &Box{}
	if text = plain.Line(text); text == "" {
		return box
	}
	box.Lines = strings.Split(ansi.Wrap(text, maxColumns, "_.("), "\n")
	for _, line := range box.Lines {
		box.W = max(box.W, int(float64(ansi.StringWidth(line))*charWidth)+2*padX)
	}
	box.H = len(box.Lines)*lineHeight + 2*padY
	return box
}
