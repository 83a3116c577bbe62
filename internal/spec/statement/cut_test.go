package statement

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"speca/internal/record"
	"speca/internal/spec/format"
)

func cutMarkdown(t *testing.T, text string) []record.Section {
	t.Helper()
	document, err := format.Markdown(strings.ReplaceAll(text, "´", "`"))
	if err != nil {
		t.Fatal(err)
	}
	sections := Cut(document, "a.md", "a")
	checkInvariants(t, sections)
	return sections
}

// checkInvariants holds for any input: quotes stand at their offsets, in order, and ids are unique.
func checkInvariants(t *testing.T, sections []record.Section) {
	t.Helper()
	ids := map[string]bool{}
	for _, section := range sections {
		last := -1
		for _, s := range section.Statements {
			if s.Quote == "" || s.Offset < last || !strings.HasPrefix(section.Text[s.Offset:], s.Quote) || ids[s.ID] {
				t.Fatalf("%+v in %q", s, section.Text)
			}
			ids[s.ID], last = true, s.Offset
		}
		if ids[section.ID] {
			t.Fatalf("two sections are %s", section.ID)
		}
		ids[section.ID] = true
	}
}

func describe(sections []record.Section) []string {
	var lines []string
	for _, section := range sections {
		for _, s := range section.Statements {
			first, _, _ := strings.Cut(s.Quote, "\n")
			line := fmt.Sprintf("%s %s: %s", s.Level, strings.TrimSpace(string(s.Form)+" "+s.Name+" "+s.Value), first)
			if s.LeadIn != "" {
				line += " < " + s.LeadIn
			}
			lines = append(lines, strings.ReplaceAll(line, "`", "´"))
		}
	}
	return lines
}

func TestStatements(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"sentences": {
			"A peer MUST wait, e.g. 1.5 s (no less. Never more). It SHOULD NOT call ´a. B´. See Section 4. It must be quick. It MAY stop.",
			[]string{"MUST prose: A peer MUST wait, e.g. 1.5 s (no less. Never more).", "SHOULD prose: It SHOULD NOT call ´a. B´.", "PLAIN prose: It must be quick.", "MAY prose: It MAY stop."},
		},
		"lower-case keywords where there are no others": {
			"A peer shall wait. It should log. It may stop.",
			[]string{"MUST prose: A peer shall wait.", "SHOULD prose: It should log.", "PLAIN prose: It may stop."},
		},
		"items take the level of their lead-in": {
			"It MUST check:\n\n- The slot is past (it MAY queue).\n- It MAY log.\n  - Twice a day",
			[]string{"MUST prose: It MUST check:", "MUST prose: The slot is past (it MAY queue). < It MUST check:", "MAY prose: It MAY log. < It MUST check:", "PLAIN prose: Twice a day < It MAY log."},
		},
		"pseudo-code": {
			"´´´python\nLIMIT = 2**8  # bytes\n\n@cached\ndef f(\n    x,\n):\n    assert x < LIMIT\n    assert g(\n        x)\n\n    return x\n\nclass T:\n    a: int\n´´´",
			[]string{"PLAIN constant LIMIT 2**8: LIMIT = 2**8  # bytes", "PLAIN function f: @cached", "MUST assertion f: assert x < LIMIT", "MUST assertion f: assert g(", "PLAIN function T: class T:"},
		},
		"an interface is cut into its members": {
			"´´´solidity\ninterface I {\n    /// It MUST revert.\n    function f() external;\n\n    event E(uint a);\n}\n´´´",
			[]string{"MUST function f: /// It MUST revert.", "PLAIN function E: event E(uint a);"},
		},
		"grammar": {
			"´´´abnf\na = \"(\" b\n    / c\nb = 1*DIGIT\n´´´\n\n´´´\nT ::= SEQUENCE { a INTEGER OPTIONAL }\n´´´",
			[]string{"PLAIN grammar a: a = \"(\" b", "PLAIN grammar b: b = 1*DIGIT", "PLAIN grammar T: T ::= SEQUENCE { a INTEGER OPTIONAL }"},
		},
		"tables": {
			"| Name | Value |\n|-|-|\n| ´MAX´ | ´2**3´ (= 8) |\n\n| State | Action |\n|-|-|\n| idle | MUST wait |",
			[]string{"PLAIN constant MAX 2**3: | ´MAX´ | ´2**3´ (= 8) |", "MUST prose: | idle | MUST wait | < | State | Action |"},
		},
		"examples and figures": {
			"For example:\n\n´´´\nx = f(1)\n´´´\n\n´´´\n+---+\n| a |\n+---+\n´´´\n\nFigure 1: A box\n\n´´´json\n{\"a\": 1}\n´´´", nil,
		},
		"features with clerical names": {
			"# Message\n\n## Contents\n\nThey MUST fit.\n\n## License\n\nIt is free. It MUST be signed. IN NO EVENT SHALL WE PAY.\n\n" +
				"# Rationale\n\nThe key register MUST be zeroed.",
			[]string{"MUST prose: They MUST fit.", "MUST prose: It MUST be signed.", "MUST prose: The key register MUST be zeroed."},
		},
		"sections that prescribe little": {
			"# Copyright\n\nIt SHALL be free.\n\n# Examples\n\n## Greeting\n\nIt says hello. It MUST NOT shout.\n\n# IANA Considerations\n\n" +
				"Registrations MUST name a contact.\n\n# Sample rate\n\nIt is fixed.",
			[]string{"MUST prose: It MUST NOT shout.", "PLAIN prose: It is fixed."},
		},
	} {
		if got := describe(cutMarkdown(t, test.text)); !slices.Equal(got, test.want) {
			t.Errorf("%s:\n%s", name, strings.Join(got, "\n"))
		}
	}
}

func TestCapitalKeywordsCountInHeadingsAndUnderAnIndex(t *testing.T) {
	sections := cutMarkdown(t, "# P\n\n## Index\n\nIt is a number. It MUST be below the length.\n\n## REQ-1: Tokens MUST expire\n\n## MUST NOT\n")
	if len(sections) != 2 || len(sections[0].Statements) != 1 || sections[1].Statements[0].Quote != "REQ-1: Tokens MUST expire" {
		t.Errorf("got %+v", sections)
	}
}

func TestLongSectionsAreCutBetweenParagraphs(t *testing.T) {
	sections := cutMarkdown(t, "# A\n\n"+strings.Repeat("A peer MUST wait for the answer.\n\n", 1200))
	if got := len(describe(sections)); len(sections) != 3 || got != 1200 {
		t.Errorf("%d parts with %d statements", len(sections), got)
	}
}

func TestIDsOutliveEditsElsewhere(t *testing.T) {
	before := cutMarkdown(t, "# 1. A\n\nIt MUST wait.")[0]
	after := cutMarkdown(t, "# 1. New\n\nIt is new.\n\n# 2. A\n\nIt is slow. It **MUST** wait.")[1]
	if before.ID != after.ID || before.Statements[0].ID != after.Statements[1].ID {
		t.Errorf("ids changed: %+v, %+v", before, after)
	}
}

func TestDocComments(t *testing.T) {
	symbol := record.Location{File: "V.sol", Symbol: "V.mint"}
	sections := CutComments([]Comment{{symbol, "@author A\n@notice Mints shares.\n@param to It must not be zero\n\n# Panics\n\nIf paused.\n\n# Examples\n\nCall it so.\n```\nx = mint()\n```"}}, "V.sol")
	checkInvariants(t, sections)
	want := []string{"PLAIN prose: @notice Mints shares.", "MUST prose: @param to It must not be zero", "PLAIN prose: If paused. < Panics"}
	if got := describe(sections); !slices.Equal(got, want) || *sections[0].Statements[2].Bound != symbol {
		t.Errorf("got %q", got)
	}
}

func TestSentencesLoseNothing(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "The", "end.", "e.g.", "(", "x).", "`", "Q.", "...", "é!", `"so."`, "1."})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(word).Draw(t, "words"), " ")
		var parts []string
		for _, sentence := range sentences(text) {
			parts = append(parts, sentence)
		}
		if got := strings.Join(parts, " "); got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func FuzzCut(f *testing.F) {
	f.Add("# A\n\nIt MUST:\n\n- a. B\n\n```\ninterface I {\n  // x\n  function f();\n}\ndef f():\n  assert (a,\n b)\nA_B = 1 s\n```\n\n|Name|Value|\n|-|-|\n|A|1|")
	f.Add("1.  A\n\n   ABNF is used:\n\n     a = b\n     struct {\n     } T;\n\n   t:  It is. So\n      it is.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []func(string) (*format.Document, error){format.Markdown, format.Text} {
			if document, err := read(text); err == nil {
				checkInvariants(t, Cut(document, "a", "a"))
			}
		}
		checkInvariants(t, CutComments([]Comment{{Text: text}}, "a"))
	})
}

func BenchmarkRFC9110(b *testing.B) {
	text, err := os.ReadFile("../../../../shared/data/specs/rfc/rfc9110.txt")
	if err != nil {
		b.Skip(err)
	}
	for _, times := range []int{1, 10} {
		data := slices.Repeat(text, times)
		b.Run(fmt.Sprintf("x%d", times), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				document, err := format.Parser{}.Parse(b.Context(), "rfc9110.txt", "", data)
				if err != nil {
					b.Fatal(err)
				}
				Cut(document, "rfc9110.txt", "rfc9110")
			}
		})
	}
}
