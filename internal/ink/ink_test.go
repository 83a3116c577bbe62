package ink

import (
	"slices"
	"testing"
)

func TestTailDropsWholeDirectoriesFirst(t *testing.T) {
	for width, want := range map[int]string{30: "server/wire/frame.go:41", 20: "…/wire/frame.go:41", 15: "…/frame.go:41", 8: "…e.go:41"} {
		if got := Tail("server/wire/frame.go:41", width); got != want {
			t.Errorf("in %d cells: %q, want %q", width, got, want)
		}
	}
}

func TestDedentKeepsTheShape(t *testing.T) {
	got := Dedent([]string{"\t\tif a {", "", "\t\t\tb\x1b", "\t\t}"})
	if want := []string{"if a {", "", "    b\uFFFD", "}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
