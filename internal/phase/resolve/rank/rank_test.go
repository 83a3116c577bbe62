package rank

import (
	"fmt"
	"math/rand"
	"reflect"
	"slices"
	"strings"
	"testing"

	"speca/internal/fixture"
	"speca/internal/record"
)

func TestSplit(t *testing.T) {
	for token, want := range map[string]string{
		"maxAge": "max age", "MAX_AGE": "max age", "HTTPServer": "http server", "utf8": "utf 8", "URLs": "urls",
		"__init__": "init", "0x2000": "8192", "1_000": "1000", "4.2.1": "4.2.1", "größe": "größe", "": "",
	} {
		if got := strings.Join(Split(token), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", token, got, want)
		}
	}
}

func FuzzPiece(f *testing.F) {
	f.Add("A |Sec-Key| of 0x10 bytes (see 4.2.1) in max_frame_size __ \xff")
	f.Fuzz(func(t *testing.T, text string) {
		v := newVocabulary()
		seen := map[term]bool{}
		for _, w := range v.piece(text) {
			if seen[w.term] || w.term < 0 || int(w.term) >= v.size || !(w.weight > 0) {
				t.Fatalf("bad or repeated term %v", w)
			}
			seen[w.term] = true
		}
	})
}

// Each case has a decoy that comes first in the index, and so wins unless the signal works.
func TestSignals(t *testing.T) {
	for name, c := range map[string]struct{ spec, code, want string }{
		"stems": {
			"Peers MUST validate signatures.",
			"-- a.py --\ndef decoy(peer): pass\ndef right(peer): validation(signature)", "right",
		},
		"word order": {
			"It MUST limit the window size.",
			"-- a.py --\ndef decoy(): size_window()\ndef right(): windowSize()", "right",
		},
		"initials": {
			"It MUST honour max_fragment_length.",
			"-- a.py --\ndef decoy(): pass\ndef right(): mfl()", "right",
		},
		"a number behind a name": {
			"It MUST refuse more than 8192.",
			"-- a.go --\npackage a\nconst ceiling = 0x2000\nfunc decoy() { refuse(floor) }\nfunc right() { refuse(ceiling) }", "right",
		},
		"heading": {
			"## Cookies\n\nIt MUST have a length.",
			"-- a.py --\ndef decoy(): length(ticket)\ndef right(): length(cookie)", "right",
		},
		"path": {
			"A cookie MUST have a length.",
			"-- a.py --\ndef decoy(): length()\n-- cookie.py --\ndef right(): length()", "right",
		},
		"cited section": {
			"## 4.2 Rules\n\nIt MUST have a length.",
			"-- a.py --\n# See section 9.9.\ndef decoy(): length()\n\n# See section 4.2.\ndef right(): length()", "right",
		},
		"defined name": {
			"```python\ndef get_churn_limit(state):\n    return quotient * balance\n```",
			"-- a.go --\npackage a\nfunc decoy(state int) int { return churnLimit(state) * quotient * balance }\nfunc ChurnLimit() {}", "ChurnLimit",
		},
		"functions before declarations": {
			"A nonce MUST be fresh.",
			"-- a.go --\npackage a\ntype decoy struct{ nonce, fresh int }\nfunc right() { use(nonce, fresh) }", "right",
		},
		"examples, tests and vendored code last": {
			"A nonce MUST be fresh.",
			"-- examples/a.py --\ndef decoy(): fresh(nonce)\n-- tests/a.py --\ndef fresh_nonce(): fresh(nonce)\n" +
				"-- vendor/a.py --\ndef fresh_nonce(): fresh(nonce)\n-- z.py --\ndef right(): fresh(nonce)", "right",
		},
		"vendored code if nothing else": {
			"A nonce MUST be fresh.",
			"-- a.py --\ndef decoy(): pass\n-- vendor/a.py --\ndef right(): fresh(nonce)", "right",
		},
	} {
		t.Run(name, func(t *testing.T) {
			hits := Rank(fixture.Index(t, c.code), record.Scope{}, queriesOf(fixture.Spec(t, c.spec)), 5)[0].Hits
			if len(hits) == 0 || hits[0].Name != c.want {
				t.Errorf("got %v, want %s first", hits, c.want)
			}
		})
	}
}

func TestACalleeOfTheBestMatchIsListed(t *testing.T) {
	index := fixture.Index(t, "-- a.py --\ndef other(): pass\ndef helper(): pass\ndef check(nonce): helper()")
	var names []string
	for _, hit := range Rank(index, record.Scope{}, []Query{{Words: "nonce"}}, 5)[0].Hits {
		names = append(names, hit.Name)
	}
	if !slices.Equal(names, []string{"check", "helper"}) {
		t.Errorf("got %v", names)
	}
}

func TestAResultDependsOnNeitherTheBatchNorTheTop(t *testing.T) {
	source, document := project(200)
	index, queries := fixture.Index(t, source), queriesOf(fixture.Spec(t, document))
	together := Rank(index, record.Scope{}, queries, 20)
	for i := 0; i < len(queries); i += 7 {
		alone := Rank(index, record.Scope{}, queries[i:i+1], 3)[0]
		if together[i].Hits = together[i].Hits[:3]; !reflect.DeepEqual(alone, together[i]) {
			t.Fatalf("query %d:\nalone    %v\ntogether %v", i, alone, together[i])
		}
	}
}

func BenchmarkRank(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n, " functions"), func(b *testing.B) {
			source, document := project(n)
			index, queries := fixture.Index(b, source), queriesOf(fixture.Spec(b, document))[:1000]
			for b.Loop() {
				Rank(index, record.Scope{}, queries, 10)
			}
		})
	}
}

// project makes n functions and n statements from one set of random words.
func project(n int) (source, document string) {
	random := rand.New(rand.NewSource(1))
	word := func() string {
		k := int(random.ExpFloat64() * 60)
		return string([]byte{'k', 'a' + byte(k%26), 'o', 'a' + byte(k/26%26), 'x'})
	}
	var code, spec strings.Builder
	for i := range n {
		if i%20 == 0 {
			fmt.Fprintf(&code, "-- %s%d.py --\n", word(), i)
			fmt.Fprintf(&spec, "## %s %d\n\n", word(), i)
		}
		fmt.Fprintf(&code, "def %s_%s(%s):\n    if %s_%s(%s): %s()\n", word(), word(), word(), word(), word(), word(), word())
		fmt.Fprintf(&spec, "A %s MUST have the %s_%s of its %s.\n\n", word(), word(), word(), word())
	}
	return code.String(), spec.String()
}

func queriesOf(spec *record.Specification) (queries []Query) {
	for section, statement := range spec.Statements() {
		queries = append(queries, Query{Passage: record.Passage{Section: section, Statement: statement}})
	}
	return queries
}
