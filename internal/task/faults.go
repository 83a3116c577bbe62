package task

import (
	"errors"
	"fmt"
	"strings"
)

// Faults collects every reason for refusing an answer, so that one retry can mend them all.
type Faults struct{ reasons []error }

// Addf notes a reason.
func (f *Faults) Addf(format string, args ...any) {
	f.reasons = append(f.reasons, fmt.Errorf(format, args...))
}

// Require notes a field of item id that was left blank.
func (f *Faults) Require(id, field, value string) {
	if strings.TrimSpace(value) == "" {
		f.Addf("%s: %s is missing", id, field)
	}
}

// Err joins the reasons; it is nil if there are none.
func (f *Faults) Err() error { return errors.Join(f.reasons...) }

// Match pairs each of ids with its one entry, in the order of ids. Entries that
// are missing, repeated or invented are faults, and then it returns nothing.
func Match[E any](faults *Faults, ids []string, entries []E, id func(E) string) []E {
	before := len(faults.reasons)
	position := make(map[string]int, len(ids))
	for i, id := range ids {
		position[id] = i
	}
	matched, seen := make([]E, len(ids)), make([]bool, len(ids))
	for _, entry := range entries {
		switch i, known := position[id(entry)]; {
		case !known:
			faults.Addf("%q is not an id of this task", id(entry))
		case seen[i]:
			faults.Addf("%s is answered twice", ids[i])
		default:
			matched[i], seen[i] = entry, true
		}
	}
	for i, id := range ids {
		if !seen[i] {
			faults.Addf("%s is not answered", id)
		}
	}
	if len(faults.reasons) > before {
		return nil
	}
	return matched
}
