package extract

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"speca/internal/plain"
	"speca/internal/record"
)

// terminal is Mermaid's name for the start and the end.
const terminal = "[*]"

// GraphFile is where the diagram of a section goes, relative to the output directory.
func GraphFile(sectionID string) string { return "graphs/" + path.Base(sectionID) + ".mmd" }

// Mermaid draws a subgraph as a stateDiagram-v2.
func Mermaid(graph record.Subgraph) string {
	node := func(state string) string {
		if i := slices.Index(graph.States, state); i >= 0 {
			return fmt.Sprint("s", i)
		}
		return terminal
	}
	var out strings.Builder
	out.WriteString("stateDiagram-v2\n")
	for _, state := range graph.States {
		fmt.Fprintf(&out, "    state \"%s\" as %s\n", label(state), node(state))
	}
	for _, edge := range graph.Transitions {
		fmt.Fprintf(&out, "    %s --> %s : %s\n", node(edge.From), node(edge.To), label(edge.Label))
	}
	if len(graph.Invariants) > 0 {
		out.WriteString("    state \"Invariants\" as invariants\n")
	}
	for _, invariant := range graph.Invariants {
		fmt.Fprintf(&out, "    invariants : %s\n", label(invariant))
	}
	return out.String()
}

// label writes as an entity code every character that Mermaid might read as syntax.
func label(text string) string {
	text = plain.Line(text)
	if text == "" {
		return "#32;"
	}
	var out strings.Builder
	for i, r := range text {
		// Mermaid takes any line with "direction LR" in it for a layout order.
		keyword := r == ' ' && strings.HasSuffix(strings.ToLower(text[max(0, i-len("direction")):i]), "direction")
		if !keyword && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-/()'=+?!", r)) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
