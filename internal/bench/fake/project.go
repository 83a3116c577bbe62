package fake

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// WriteProject writes spec.md and repo/ under dir: a specification of n
// requirements, ten to a section, and about 1.2 KB of Go for each, a file to
// a section. Every fifth file has a line marked with Fault.
func WriteProject(dir string, n int) (repo, spec string, err error) {
	files := fstest.MapFS{}
	var text, source strings.Builder
	text.WriteString("# Generated protocol\n")
	for i := range n {
		section, subject, field := i/10, word(i/10), word(n+i)
		if i%10 == 0 {
			fmt.Fprintf(&text, "\n## %d. The %s message\n\n", section+1, subject)
			source.Reset()
			fmt.Fprintf(&source, "package part%d\n", section/20)
		}
		fmt.Fprintf(&text, "A receiver MUST reject a %s message whose %s is above %d.\n", subject, field, 100+i)
		fmt.Fprintf(&source, "\nfunc check_%s_%s(%[2]s int, table []int) bool {\n", subject, field)
		for step := range 20 {
			fmt.Fprintf(&source, "\ttable[%d] = table[%d]*%d + len(table) - cap(table)/%d\n", step, step+1, i+3, step+2)
		}
		if i%50 == 0 {
			fmt.Fprintf(&source, "\ttable[0] = %s // %s\n", field, Fault)
		}
		fmt.Fprintf(&source, "\treturn %s <= %d\n}\n", field, 100+i)
		files[fmt.Sprintf("repo/part%d/%s.go", section/20, subject)] = &fstest.MapFile{Data: []byte(source.String())}
	}
	files["spec.md"] = &fstest.MapFile{Data: []byte(text.String())}
	return filepath.Join(dir, "repo"), filepath.Join(dir, "spec.md"), os.CopyFS(dir, files)
}

// word makes a pronounceable word that no other number gives.
func word(n int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var out []byte
	for range 3 {
		out = append(out, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
		n /= len(consonants) * len(vowels)
	}
	return string(out) + "k"
}
