package discover

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"speca/internal/record"
)

const corpus = "../../../../shared/data"

func readCorpus(t *testing.T, name string) record.Specification {
	t.Helper()
	if _, err := os.Stat(corpus); err != nil {
		t.Skip(err)
	}
	return run(t, Options{Sources: []string{filepath.Join(corpus, "specs", name)}}, nil)
}

// requirement is a labelled quotation, or the name of a function.
type requirement struct{ Spec, Requirement, Name string }

func TestLabelledRequirementsHaveStatements(t *testing.T) {
	specs := map[string]record.Specification{}
	for _, set := range []string{"rfc-bugs", "links-s2n-tls", "links-prysm", "fusaka"} {
		data, err := os.ReadFile(filepath.Join(corpus, "cases", set+".jsonl"))
		if err != nil {
			t.Skip(err)
		}
		found, total := 0, 0
		for line := range strings.Lines(string(data)) {
			var r requirement
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				t.Fatal(err)
			}
			if r.Requirement+r.Name == "" {
				continue
			}
			if _, ok := specs[r.Spec]; !ok {
				specs[r.Spec] = readCorpus(t, r.Spec)
			}
			if total++; r.isCovered(specs[r.Spec]) {
				found++
			} else {
				t.Logf("missed %+v", r)
			}
		}
		if t.Logf("%s: %d of %d", set, found, total); 100*found < 97*total {
			t.Errorf("%s is below 97%%", set)
		}
	}
	var lengths []int
	for _, spec := range specs {
		for _, statement := range spec.Statements() {
			lengths = append(lengths, len(statement.Quote))
		}
	}
	slices.Sort(lengths)
	median := lengths[len(lengths)/2]
	if t.Logf("median of %d statements in %d documents: %d bytes", len(lengths), len(specs), median); median >= 400 {
		t.Error("statements are too long")
	}
}

// isCovered reports whether the statements of one section, end to end, hold all of the quotation.
func (r requirement) isCovered(spec record.Specification) bool {
	for _, section := range spec.Sections() {
		var quotes strings.Builder
		for _, statement := range section.Statements {
			if r.Name != "" && statement.Name == r.Name {
				return true
			}
			quotes.WriteString(bare(statement.Quote))
		}
		missing := func(part string) bool { return !strings.Contains(quotes.String(), bare(part)) }
		if r.Name == "" && !slices.ContainsFunc(strings.Split(r.Requirement, "..."), missing) {
			return true
		}
	}
	return false
}

// bare drops spaces, hyphens and bullets, in which a label differs from the text.
func bare(text string) string {
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return word == "o" || word == "*" })
	return strings.ReplaceAll(strings.Join(words, ""), "-", "")
}

func TestRenderingsOfAnRFCAgree(t *testing.T) {
	for _, pair := range []struct{ a, b string }{{"rfc6455.txt", "rfc6455.html"}, {"rfc9112.html", "rfc9112.xml"}, {"rfc9112.txt", "rfc9112.html"}} {
		counts := map[string]int{}
		for name, sign := range map[string]int{pair.a: 1, pair.b: -1} {
			spec := readCorpus(t, "rfc/"+name)
			for section, s := range spec.Statements() {
				if !strings.HasPrefix(section.Text[s.Offset:], s.Quote) {
					t.Errorf("%s: %q is not at its offset", name, s.Quote)
				}
				counts[strings.Join([]string{s.ID, s.Section, string(s.Level), s.Name}, " ")] += sign
			}
		}
		for statement, count := range counts {
			if count != 0 {
				t.Errorf("%s and %s differ in %s", pair.a, pair.b, statement)
			}
		}
		t.Logf("%s and %s: %d statements", pair.a, pair.b, len(counts))
	}
}
