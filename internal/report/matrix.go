package report

import (
	"fmt"

	"speca/internal/finding"
	"speca/internal/ink"
)

const matrixHeading = "Properties by target, where violated or different"

// matrix shows, for several targets, the properties that any violates or on which they differ.
func (p *page) matrix(audit *finding.Audit, limit int) {
	telling := tellingRows(audit)
	if len(telling) == 0 {
		return
	}
	p.prose(0, "", ink.Bold, matrixHeading)
	p.line()
	rows := matrixCells(audit, telling[:min(limit, len(telling))])
	for r, row := range rows {
		for c, text := range row {
			var with ink.Ink
			if r == 0 {
				with = ink.Bold
			} else if c < len(audit.Targets) {
				with = cellInk(telling[r-1].Cells[c])
			}
			row[c] = p.paint(with, text)
		}
	}
	p.table(rows)
	if len(telling) > limit {
		p.prose(0, "", ink.Faint, fmt.Sprintf("and %d more: see `speca report`", len(telling)-limit))
	}
	p.line()
}

// tellingRows is the part of the matrix worth printing; one target has none.
func tellingRows(audit *finding.Audit) (rows []finding.Row) {
	if len(audit.Targets) < 2 {
		return nil
	}
	for _, row := range audit.Matrix() {
		if row.Count(finding.Violated) > 0 || row.Differs() {
			rows = append(rows, row)
		}
	}
	return rows
}

// matrixCells spells out rows of the matrix, under a row of headings.
func matrixCells(audit *finding.Audit, rows []finding.Row) [][]string {
	var header []string
	for _, t := range audit.Targets {
		header = append(header, t.Name)
	}
	all := [][]string{append(header, "property")}
	for _, row := range rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cellText(cell))
		}
		all = append(all, append(cells, propertyText(row.Property)))
	}
	return all
}

func cellText(cell *finding.Check) string {
	if cell == nil {
		return "not asked"
	}
	return cell.Outcome.String()
}

func cellInk(cell *finding.Check) ink.Ink {
	if cell == nil {
		return ink.Faint
	}
	return [...]ink.Ink{finding.Violated: ink.Red, finding.NotChecked: ink.Yellow, finding.Uncertain: ink.Yellow, finding.Holds: ink.Green, finding.SetAside: ink.Faint}[cell.Outcome]
}
