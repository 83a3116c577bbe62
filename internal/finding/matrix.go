package finding

import (
	"cmp"
	"slices"

	"speca/internal/record"
)

// Row is one property across the targets.
type Row struct {
	Property *record.Property
	// Cells follows Audit.Targets. A cell is nil where the property was never
	// asked of that target, as when a survey of another one implied it.
	Cells []*Check
}

// Matrix lays out the properties by target, those violated most widely first.
func (a *Audit) Matrix() []Row {
	var rows []Row
	position := map[string]int{}
	for column, target := range a.Targets {
		for i := range target.Checks {
			check := &target.Checks[i]
			row, ok := position[check.Property.ID]
			if !ok {
				row = len(rows)
				position[check.Property.ID] = row
				rows = append(rows, Row{check.Property, make([]*Check, len(a.Targets))})
			}
			rows[row].Cells[column] = check
		}
	}
	slices.SortStableFunc(rows, func(x, y Row) int {
		return cmp.Or(y.Count(Violated)-x.Count(Violated), y.Property.Severity.Rank()-x.Property.Severity.Rank())
	})
	return rows
}

// Count says in how many targets the property has the outcome.
func (r Row) Count(outcome Outcome) (n int) {
	for _, cell := range r.Cells {
		if cell != nil && cell.Outcome == outcome {
			n++
		}
	}
	return n
}

// Differs reports whether the targets that were asked have different outcomes.
func (r Row) Differs() bool {
	asked := slices.DeleteFunc(slices.Clone(r.Cells), func(cell *Check) bool { return cell == nil })
	return slices.ContainsFunc(asked, func(cell *Check) bool { return cell.Outcome != asked[0].Outcome })
}
