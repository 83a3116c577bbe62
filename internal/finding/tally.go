package finding

import (
	"encoding/json"
	"strings"
)

// Tally counts properties or statements.
type Tally struct {
	// Of has a count for each Outcome.
	Of [SetAside + 1]int
	// Harmful counts those of the violated ones that bear on security, or may.
	Harmful int
}

// PropertyTally counts the target's properties by outcome.
func (t *Target) PropertyTally() (tally Tally) {
	for i := range t.Checks {
		tally.add(t.Checks[i].Outcome, t.Checks[i].Harmful)
	}
	return tally
}

// StatementTally counts the statements by their outcome in the target.
func (t *Target) StatementTally() (tally Tally) {
	for i := range t.Coverage {
		tally.add(t.Coverage[i].Outcome, t.Coverage[i].Harmful)
	}
	return tally
}

func (t *Tally) add(outcome Outcome, harmful bool) {
	t.Of[outcome]++
	if harmful {
		t.Harmful++
	}
}

// Total counts them all.
func (t Tally) Total() (n int) {
	for _, count := range t.Of {
		n += count
	}
	return n
}

// MarshalJSON writes an object with a count for each outcome, such as "not_checked".
func (t Tally) MarshalJSON() ([]byte, error) {
	counts := map[string]int{"bear_on_security": t.Harmful}
	for _, outcome := range Outcomes {
		counts[strings.ReplaceAll(outcome.String(), " ", "_")] = t.Of[outcome]
	}
	return json.Marshal(counts)
}
