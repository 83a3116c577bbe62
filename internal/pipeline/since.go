package pipeline

import (
	"fmt"
	"slices"

	"speca/internal/record"
	"speca/internal/target"
)

// narrowToChange sets aside the properties that --since leaves untouched: those
// with no location in a changed file, and no stored proof that read one.
func (s *session) narrowToChange(resolutions []record.Resolution) {
	sawChange := map[string]bool{}
	for _, a := range s.answers {
		if slices.ContainsFunc(a.Metadata.Reads, func(read record.Read) bool { return s.changed(read.Path) }) {
			for _, item := range a.Audits {
				sawChange[item.PropertyID] = true
			}
		}
	}
	for i := range resolutions {
		scope := &resolutions[i].CodeScope
		touched := sawChange[resolutions[i].PropertyID] || slices.ContainsFunc(scope.Locations, func(l record.Location) bool { return s.changed(l.File) })
		if scope.Status == record.Resolved && !touched {
			scope.Status, scope.Reason = record.OutOfScope, fmt.Sprintf("the change since %s does not touch its code", s.Since)
		}
	}
}

func (s *session) changed(file string) bool {
	return slices.ContainsFunc(s.changes, func(change target.Change) bool { return change.Path == file })
}
