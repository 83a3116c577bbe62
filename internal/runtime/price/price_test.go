package price

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"speca/internal/record"
	"speca/internal/task"
)

func load(t *testing.T, text string) (Table, error) {
	path := filepath.Join(t.TempDir(), "prices.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestAUsersFileReplacesAndAdds(t *testing.T) {
	const clean = "{\n\"Claude-Opus-5-5\": {\"input\": 4, \"output\": 1},\n\"mine\": {\"Input\": 0, \"output\": 0, \"context\": 9000}\n}\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), wide} {
		table, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		opus, _ := table.Find("claude-opus-5-5")
		mine, _ := table.Find("MINE")
		if _, kept := table.Find("claude-haiku-5-5"); !kept || mine.Context != 9000 ||
			opus.Price != (task.Price{Input: 4, Output: 1, CacheRead: 4, CacheWrite: 5}) || opus.Context != 1_000_000 {
			t.Errorf("%q gives %+v and %+v", text, opus, mine)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"m\": {\"input\": 1, \"output\": 2},\n}": "line 3",
		`{"m": {"input": 1}}`:                         "both",
		`{"m": {"input": 1, "outptu": 2}}`:            "outptu",
		`{"m": {"input": -1, "output": 2}}`:           "negative",
		`{"m": {"input": "1", "output": 2}}`:          "input",
		`{"m": {"input": 1`:                           "EOF",
		`{} {}`:                                       "after",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), "prices.json") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	for text, valid := range map[string]bool{"3,15": true, "$0.5, $2": true, "0,0": true, "3": false, "1,5,7,5": false, "NaN,1": false, "1,Inf": false, "-1,1": false} {
		if _, err := Parse(text); (err == nil) != valid {
			t.Errorf("--price %s: %v", text, err)
		}
	}
}

func TestWorstBoundsEveryCost(t *testing.T) {
	table, err := load(t, "")
	if err != nil {
		t.Fatal(err)
	}
	if got := table["claude-haiku-5-5"].Cost(record.Usage{Input: 200_000, Output: 10_000}); math.Abs(got-0.125) > 1e-9 {
		t.Errorf("a long request costs $%g", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		count := func() int { return rapid.IntRange(0, 200_000).Draw(t, "tokens") }
		u, spare := record.Usage{Input: count(), CacheRead: count(), CacheWrite: count(), Output: count()}, count()
		for name, terms := range table {
			if worst := terms.Worst(u.Input+u.CacheRead+u.CacheWrite+spare, u.Output); terms.Cost(u) > worst+1e-9 {
				t.Fatalf("%s: $%g is above the worst case of $%g", name, terms.Cost(u), worst)
			}
		}
	})
}
