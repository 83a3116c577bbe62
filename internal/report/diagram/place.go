package diagram

import (
	"math"
	"slices"
)

// assignRows puts each state below those that lead to it, leaving aside the
// transitions that close a cycle.
func assignRows(states []*Box, edges []*edge) {
	next := map[*Box][]*Box{}
	for _, e := range edges {
		next[e.from] = append(next[e.from], e.to)
	}
	var done []*Box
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
		done = append(done, state)
		finished[state] = len(done)
	}
	for _, state := range states {
		visit(state)
	}
	for _, state := range slices.Backward(done) {
		for _, to := range next[state] {
			if finished[to] < finished[state] {
				to.row = max(to.row, state.row+2)
			}
		}
	}
}

// order sorts the boxes into rows and gives each its X.
func order(boxes []*Box) (rows [][]*Box) {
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
	for _, row := range rows {
		for i := 1; i < len(row); i++ {
			row[i-1].right, row[i].left = row[i], row[i-1]
		}
	}
	return rows
}

// stack gives the boxes their Y, moves them inside the margin and returns the size of the whole.
func stack(rows [][]*Box) (width, height int) {
	left := math.MaxInt
	for _, box := range slices.Concat(rows...) {
		left = min(left, box.X)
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
