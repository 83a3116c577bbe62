package extract

import (
	"bytes"
	"encoding/json"
	"math/rand"
	"os"
	"os/exec"
	"strings"
	"testing"

	"speca/internal/record"
)

// SPECA_TEST_MERMAID names a directory in which npm has installed mermaid and jsdom.
func TestMermaidParsesWhateverTheLabelsContain(t *testing.T) {
	modules := os.Getenv("SPECA_TEST_MERMAID")
	if modules == "" {
		t.Skip("SPECA_TEST_MERMAID is not set")
	}
	pieces := []string{
		`"`, ":", ";", "-->", "[*]", "{", "}", "%%", "%%{init: {}}%%", "\n", "<script>", "<<fork>>", "--", "#", "#35;", ":::", "`",
		"note left of s0", "end note", "state ", " as ", "direction LR", "direction  TB", "classDef", "style", "click", "accTitle", "é", "状態", " ", "ok", "",
	}
	random := rand.New(rand.NewSource(1))
	text := func() string {
		var out strings.Builder
		for range random.Intn(4) {
			out.WriteString(pieces[random.Intn(len(pieces))])
		}
		return out.String()
	}
	diagrams := []string{"stateDiagram-v2\n    state \"a\" b\" as {\n"} // shows that the parser can refuse
	for range 300 {
		from, to := text(), text()
		entry := Entry{
			States: []string{text()}, Invariants: []string{text(), text()},
			Transitions: []record.Transition{{From: terminal, To: from, Label: text()}, {From: from, To: to, Label: text()}},
		}
		diagrams = append(diagrams, Mermaid(behaviour(&record.Section{}, entry).Subgraph))
	}

	input, _ := json.Marshal(diagrams)
	node := exec.Command("node", "testdata/parse.mjs", modules)
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	var results []string
	if err != nil || json.Unmarshal(output, &results) != nil || len(results) != len(diagrams) {
		t.Fatalf("node: %v: %s", err, output)
	}
	if !strings.Contains(results[0], "error") {
		t.Errorf("a broken diagram gave %q", results[0])
	}
	for i := 1; i < len(results); i++ {
		if results[i] != "2" {
			t.Errorf("want 2 transitions, got %s in\n%s", results[i], diagrams[i])
		}
	}
}
