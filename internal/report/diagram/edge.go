package diagram

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

type edge struct {
	from, to *Box
	label    string
	via      []*Box
	// startX and endX are where it leaves and meets its states.
	startX, endX int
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

// straighten lines up the points of a long transition, in runs as long as their rows have room for.
func (e *edge) straighten() {
	x := e.via[0].Centre()
	for points := e.via[1:]; len(points) > 0; {
		low, high, n := math.MinInt, math.MaxInt, 0
		for _, point := range points {
			from, to := low, high
			if point.left != nil {
				from = max(low, min(point.X, point.left.X+point.left.W+gapX))
			}
			if point.right != nil {
				to = min(high, max(point.X, point.right.X-gapX))
			}
			if from > to {
				break
			}
			low, high, n = from, to, n+1
		}
		x = min(max(x, low), high)
		for _, point := range points[:n] {
			point.X = x
		}
		points = points[n:]
	}
}

// assignPorts spreads the transitions along the top and the bottom of each state, in the order they come in.
func assignPorts(edges []*edge) {
	type side struct {
		state *Box
		row   int // that it faces
	}
	type port struct {
		x       *int
		towards int
	}
	ports := map[side][]port{}
	for _, e := range edges {
		first, last := e.via[0], e.via[len(e.via)-1]
		leaves, meets := side{e.from, first.row}, side{e.to, last.row}
		ports[leaves] = append(ports[leaves], port{&e.startX, first.Centre()})
		ports[meets] = append(ports[meets], port{&e.endX, last.Centre()})
	}
	for side, all := range ports {
		slices.SortStableFunc(all, func(a, b port) int { return a.towards - b.towards })
		for i, port := range all {
			*port.x = side.state.X + side.state.W*(i+1)/(len(all)+1)
		}
	}
}

// path joins the edge's boxes with curves that leave and arrive upright.
func (e *edge) path() string {
	var data strings.Builder
	x, y := e.startX, e.from.facing(e.via[0])
	fmt.Fprintf(&data, "M%d %d", x, y)
	curveTo := func(toX, toY int) {
		middle := (y + toY) / 2
		fmt.Fprintf(&data, "C%d %d %d %d %d %d", x, middle, toX, middle, toX, toY)
		x, y = toX, toY
	}
	if label := e.via[0]; e.from == e.to {
		curveTo(label.Centre()-portGap/2, label.Y)
		x += portGap
		fmt.Fprintf(&data, "H%d", x)
	} else {
		for _, box := range e.via {
			curveTo(box.Centre(), box.facing(e.from))
			y = box.facing(e.to)
			fmt.Fprintf(&data, "V%d", y)
		}
	}
	curveTo(e.endX, e.to.facing(e.via[len(e.via)-1]))
	return data.String()
}

// facing is the Y of the box's top or bottom, whichever is towards the other.
func (b *Box) facing(other *Box) int {
	if other.row > b.row {
		return b.Y + b.H
	}
	return b.Y
}
