package plain

import (
	"io"
	"strings"
	"testing"
)

func TestNothingActsOnATerminal(t *testing.T) {
	const text, want = "a\x1b[2J\u009b1m\u202e\té\n", "a\ufffd[2J\ufffd1m\ufffd\té\n"
	var out strings.Builder
	w := Writer(&out)
	for i := range len(text) { // also when a character comes in pieces
		_, _ = io.WriteString(w, text[i:i+1])
	}
	if got := Text(text + "\r"); got != want || out.String() != want {
		t.Errorf("Text gave %q, and Writer %q", got, out.String())
	}
}

func TestDecodeGoesByTheByteOrderMark(t *testing.T) {
	for _, saved := range []string{"é", "\ufeffé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if got := string(Decode([]byte(saved))); got != "é" {
			t.Errorf("%q gave %q", saved, got)
		}
	}
}
