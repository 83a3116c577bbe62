// Package diagram lays out a state machine from top to bottom, for drawing as SVG.
//
// It is a small layered layout: states stand on even rows; a transition's label
// is a box on an odd row and takes room like a state, so that nothing overlaps.
package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/plain"
	"speca/internal/record"
)

// Sizes in pixels, for a monospaced font of 12.
const (
	charWidth  = 7.3
	LineHeight = 15
	maxColumns = 26
	gapX, gapY = 18, 22
	margin     = 10
)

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

	row        int
	neighbours []*Box
}

// Centre is the box's middle, from the left.
func (b *Box) Centre() int { return b.X + b.W/2 }

// Baseline is where the box's line of text stands.
func (b *Box) Baseline(line int) int {
	return b.Y + (b.H-len(b.Lines)*LineHeight)/2 + line*LineHeight + 11
}

type edge struct {
	from, to *Box
	label    string
	via      []*Box
}

// Layout places a graph's states and transitions. A state that only a transition names is drawn too.
func Layout(graph record.Subgraph) Diagram {
	var d Diagram
	byName := map[string]*Box{}
	state := func(name string) *Box {
		if byName[name] == nil {
			byName[name] = newBox(name, 12, 8)
			d.States = append(d.States, byName[name])
		}
		return byName[name]
	}
	for _, name := range graph.States {
		state(name)
	}
	edges := make([]*edge, len(graph.Transitions))
	for i, t := range graph.Transitions {
		edges[i] = &edge{from: state(t.From), to: state(t.To), label: t.Label}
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
	d.Width, d.Height = place(boxes)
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
	box.Lines = strings.Split(ansi.Wrap(text, maxColumns, "_."), "\n")
	for _, line := range box.Lines {
		box.W = max(box.W, int(float64(ansi.StringWidth(line))*charWidth)+2*padX)
	}
	box.H = len(box.Lines)*LineHeight + 2*padY
	return box
}

// assignRows puts each state below those that lead to it, leaving aside the
// transitions that close a cycle.
func assignRows(states []*Box, edges []*edge) {
	next := map[*Box][]*Box{}
	for _, e := range edges {
		next[e.from] = append(next[e.from], e.to)
	}
	var order []*Box
	finished := map[*Box]int{}
	var visit func(*Box)
	visit = func(state *Box) {
		if _, seen := finished[state]; seen {
			return
		}
		finished[state] = 0
		for _, to := range next[state] {
			visit(to)
		}
		order = append(order, state)
		finished[state] = len(order)
	}
	for _, state := range states {
		visit(state)
	}
	for _, state := range slices.Backward(order) {
		for _, to := range next[state] {
			if finished[to] < finished[state] {
				to.row = max(to.row, state.row+2)
			}
		}
	}
}

// route gives the edge a box on every row that it crosses, the label first.
func (e *edge) route() {
	direction := cmp.Or(cmp.Compare(e.to.row, e.from.row), 1)
	e.via = []*Box{newBox(e.label, 4, 1)}
	e.via[0].row = e.from.row + direction
	for row := e.from.row + 2*direction; e.from != e.to && row != e.to.row; row += direction {
		e.via = append(e.via, &Box{row: row})
	}
	chain := slices.Concat([]*Box{e.from}, e.via, []*Box{e.to})
	for i, box := range chain[1:] {
		box.neighbours = append(box.neighbours, chain[i])
		chain[i].neighbours = append(chain[i].neighbours, box)
	}
}

// place gives the boxes their coordinates and returns the size of the whole.
func place(boxes []*Box) (width, height int) {
	var rows [][]*Box
	for _, box := range boxes {
		for len(rows) <= box.row {
			rows = append(rows, nil)
		}
		rows[box.row] = append(rows[box.row], box)
	}
	// Sweeps down and up settle the order within rows; the last ones only straighten.
	const sweeps = 12
	for sweep := range sweeps {
		rowsInTurn, towards := slices.All(rows), -1
		if sweep%2 == 1 {
			rowsInTurn, towards = slices.Backward(rows), 1
		}
		if sweep >= sweeps/2 {
			towards = 0
		}
		for _, row := range rowsInTurn {
			arrange(row, towards)
		}
	}

	left := 0
	if len(boxes) > 0 {
		left = slices.MinFunc(boxes, func(a, b *Box) int { return a.X - b.X }).X
	}
	height = margin
	for _, row := range rows {
		tallest := 0
		for _, box := range row {
			tallest = max(tallest, box.H)
		}
		for _, box := range row {
			if len(box.Lines) == 0 {
				box.H = tallest // so that the line runs straight past the row
			}
			box.X, box.Y = box.X-left+margin, height+(tallest-box.H)/2
			width = max(width, box.X+box.W+margin)
		}
		height += tallest + gapY
	}
	return width, height - gapY + margin
}

// arrange moves a row's boxes as near as they can all get to their neighbours
// in the row above (-1), the row below (1) or both (0), without touching.
func arrange(row []*Box, towards int) {
	for _, box := range row {
		sum, n := 0, 0
		for _, other := range box.neighbours {
			if towards == 0 || other.row == box.row+towards {
				sum, n = sum+other.Centre(), n+1
			}
		}
		if n > 0 {
			box.X = sum/n - box.W/2
		}
	}
	if towards != 0 {
		slices.SortStableFunc(row, func(a, b *Box) int { return a.Centre() - b.Centre() })
	}
	// Pushing all to the right and all to the left both clear the overlaps; so does their mean.
	pushedRight := make([]int, len(row))
	for i, box := range row {
		if pushedRight[i] = box.X; i > 0 {
			pushedRight[i] = max(box.X, pushedRight[i-1]+row[i-1].W+gapX)
		}
	}
	for i := len(row) - 2; i >= 0; i-- {
		row[i].X = min(row[i].X, row[i+1].X-gapX-row[i].W)
	}
	for i, box := range row {
		box.X = (box.X + pushedRight[i]) / 2
	}
}

// path joins the edge's boxes with curves that leave and arrive upright.
func (e *edge) path() string {
	var data strings.Builder
	x, y := e.from.port(e.via[0])
	curveTo := func(toX, toY int) {
		middle := (y + toY) / 2
		fmt.Fprintf(&data, "C%d %d %d %d %d %d", x, middle, toX, middle, toX, toY)
		x, y = toX, toY
	}
	if e.from == e.to {
		const spread = 7
		label := e.via[0]
		x -= spread
		fmt.Fprintf(&data, "M%d %d", x, y)
		backX, backY := x+2*spread, y
		curveTo(label.Centre()-spread, label.Y+LineHeight/2)
		x += 2 * spread
		fmt.Fprintf(&data, "H%d", x)
		curveTo(backX, backY)
		return data.String()
	}
	fmt.Fprintf(&data, "M%d %d", x, y)
	for _, box := range e.via {
		near, far := box.Y, box.Y+box.H
		if e.to.row < e.from.row {
			near, far = far, near
		}
		curveTo(box.Centre(), near)
		y = far
		fmt.Fprintf(&data, "V%d", y)
	}
	curveTo(e.to.port(e.via[len(e.via)-1]))
	return data.String()
}

// port is where a transition meets the state: on the side that faces the other box, leaning its way.
func (b *Box) port(other *Box) (x, y int) {
	reach := max(b.W/2-12, 0)
	lean := other.Centre() - b.Centre()
	x = b.Centre() + lean*reach/(max(lean, -lean)+reach+1)
	if other.row > b.row {
		return x, b.Y + b.H
	}
	return x, b.Y
}
