package locate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"speca/internal/bench/cases"
	"speca/internal/fixture"
	"speca/internal/record"
)

const material = `-- specs/spec.md --
# 1 Frames

A server MUST refuse an unmasked frame.

# 2 Lights

A teleporter MUST glow brightly.
-- mirrors/owner/name/frame.c --
void check(int frame) { refuse(unmasked(frame)); }

/*= A teleporter MUST glow brightly.
 *# A teleporter MUST glow brightly. */
void lamp(void) {
  //# A teleporter MUST glow brightly.
}
`

func TestMeasure(t *testing.T) {
	dir := fixture.Dir(t, material)
	command := exec.CommandContext(t.Context(), "sh", "-c",
		"git init -q && git add . && git -c user.name=n -c user.email=n@example.com commit -qm m && git rev-parse HEAD")
	command.Dir, command.Env = filepath.Join(dir, "mirrors/owner/name"), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	commit, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var lines string
	link := func(repo, requirement, symbol string, line int) {
		lines += fmt.Sprintf(`{"repo":%q,"commit":%q,"spec":"spec.md","requirement":%q,"path":"frame.c","line":%d,"symbol":%q}`+"\n",
			repo, strings.TrimSpace(string(commit)), requirement, line, symbol)
	}
	link("owner/name", "MUST refuse an unmasked frame", "check", 1)
	link("owner/name", "A teleporter MUST glow brightly.", "lamp", 3) // only the blanked comments say so
	link("owner/name", "Nobody wrote this down.", "check", 1)
	commit = []byte(strings.Repeat("0", 40)) // in no mirror
	link("owner/name", "MUST refuse an unmasked frame", "check", 1)
	file := filepath.Join(dir, "links.jsonl")
	if err := os.WriteFile(file, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	labels, err := ReadLabels(file)
	if err != nil {
		t.Fatal(err)
	}
	outcomes, lengths := Measure(t.Context(), labels, Options{
		Specs: filepath.Join(dir, "specs"), Mirrors: filepath.Join(dir, "mirrors"), CacheDir: t.TempDir(),
	})
	want := Summary{Set: "s", Unmeasured: 1, Labels: 3, WithStatement: 2, MedianLength: 39, Speca: Hits{1, 1, 1}, BM25: Hits{1, 1, 1}}
	if got := Summarize("s", outcomes, lengths); got != want {
		t.Errorf("got %+v, want %+v\n%+v", got, want, outcomes)
	}
}

func TestOnlyTheFunctionItselfCounts(t *testing.T) {
	label := Label{Places: []cases.Location{{Path: "a", Symbol: "parse", Start: 100, End: 120}}}
	at := func(file, symbol string, start, end int) record.Location {
		return record.Location{File: file, Symbol: symbol, Lines: record.LineRange{Start: start, End: end}}
	}
	wrong := []record.Location{at("a", "Server", 1, 300), at("a", "Client.parse", 200, 220), at("b", "parse", 100, 120)}
	if got := label.RankIn(wrong); got != 0 {
		t.Errorf("got rank %d among wrong places", got)
	}
	if got := label.RankIn(append(wrong, at("a", "Server.parse", 99, 120))); got != 4 {
		t.Errorf("got rank %d, want 4", got)
	}
}
