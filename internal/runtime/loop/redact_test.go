package loop

import "testing"

func TestRedact(t *testing.T) {
	for key, want := range map[string]string{
		"sk-1234": "Invalid key [key] for example", "x": "Invalid key sk-1234 for example", "": "Invalid key sk-1234 for example",
	} {
		if got := Redact("Invalid key sk-1234 for example", key); got != want {
			t.Errorf("key %q gave %q", key, got)
		}
	}
}
