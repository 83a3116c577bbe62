package diagram

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"speca/internal/record"
)

func TestAChainRunsStraightDown(t *testing.T) {
	d := Layout(record.Subgraph{Transitions: []record.Transition{{From: "[*]", To: "open", Label: "handshake"}, {From: "open", To: "[*]"}}})
	if len(d.States) != 3 || !d.States[0].Terminal || !d.States[2].Terminal {
		t.Fatal("the start and the end are not states of their own")
	}
	for i, state := range d.States[1:] {
		if above := d.States[i]; state.Y <= above.Y || max(state.Centre()-above.Centre(), above.Centre()-state.Centre()) > 1 {
			t.Errorf("%v is not below %v", state.Lines, above.Lines)
		}
	}
}

// Any graph, with cycles, loops and parallel transitions, is drawn whole and without overlaps.
func TestNothingOverlaps(t *testing.T) {
	name := rapid.SampledFrom([]string{"a", "b", "idle", "waiting_for_the_peer_to_finish_its_handshake", "閉じる", "[*]", "f", "g"})
	transition := rapid.Custom(func(t *rapid.T) record.Transition {
		return record.Transition{From: name.Draw(t, "from"), To: name.Draw(t, "to"), Label: rapid.StringMatching(`[a-z ]{0,70}`).Draw(t, "label")}
	})
	rapid.Check(t, func(t *rapid.T) {
		transitions := rapid.SliceOfN(transition, 0, 25).Draw(t, "transitions")
		d := Layout(record.Subgraph{Transitions: transitions})
		if len(d.Paths) != len(transitions) {
			t.Fatalf("%d paths", len(d.Paths))
		}
		boxes := slices.Concat(d.States, d.Labels)
		for i, a := range boxes {
			if a.X < 0 || a.Y < 0 || a.X+a.W > d.Width || a.Y+a.H > d.Height {
				t.Fatalf("%v is outside the picture", a.Lines)
			}
			for _, b := range boxes[:i] {
				if a.X < b.X+b.W && b.X < a.X+a.W && a.Y < b.Y+b.H && b.Y < a.Y+a.H {
					t.Fatalf("%v overlaps %v", a.Lines, b.Lines)
				}
			}
		}
	})
}
