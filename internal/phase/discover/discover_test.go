package discover

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

// inDirectory writes files into a new working directory.
func inDirectory(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func run(t *testing.T, options Options, index *code.Index) record.Specification {
	t.Helper()
	spec, err := Run(t.Context(), options, index)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func expect(t *testing.T, spec record.Specification, want ...string) {
	t.Helper()
	var got []string
	for _, statement := range spec.Statements() {
		first, _, _ := strings.Cut(statement.Quote, "\n")
		got = append(got, statement.Spec+": "+first)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestLaterDefinitionsHold(t *testing.T) {
	function := func(signature string) string { return "\n\n```python\ndef " + signature + ":\n    assert x\n```\n" }
	inDirectory(t, map[string]string{
		"s/zeta/core.md":  "# Zeta" + function("f(zeta)") + function("g(zeta)") + function("h(zeta)"),
		"s/mu/core.md":    "# Mu, after\n\nSee [the last](../zeta/core.md)." + function("g(mu)"),
		"s/alpha/core.md": "# Alpha\n\nSee Mu." + function("f(alpha)"),
		"one.md":          function("f(one)"),
		"two.md":          function("f(two)"),
	})
	expect(t, run(t, Options{Sources: []string{"s"}}, nil),
		"alpha/core.md: def f(alpha):", "alpha/core.md: assert x", "mu/core.md: def g(mu):", "mu/core.md: assert x", "zeta/core.md: def h(zeta):", "zeta/core.md: assert x")
	expect(t, run(t, Options{Sources: []string{"two.md", "one.md"}}, nil), "one.md: def f(one):", "one.md: assert x")

	linked := run(t, Options{Sources: []string{"s/mu/core.md"}}, nil)
	expect(t, linked, "core.md: def g(mu):", "core.md: assert x")
	if context := linked.Documents[1]; context.Name != "zeta/core.md" || !strings.Contains(context.Sections[0].Text, "def h") {
		t.Errorf("the linked document is %+v", context)
	}
}

func TestSections(t *testing.T) {
	inDirectory(t, map[string]string{
		"a.md": "# 4. Frames\n\n## 4.2 Masks, keys\n\nIt masks.\n\n### `unmask`\n\nIt unmasks.\n\n# 40. Other\n\nIt waits.\n\n# Appendix A. Notes\n\nIt notes.\n\n# References\n\nA book.",
		"b.md": "# 4. Closing\n\nIt closes.",
	})
	masks, unmasks := "a.md: It masks.", "a.md: It unmasks."
	for selector, want := range map[string][]string{
		"4": {masks, unmasks, "b.md: It closes."}, "a.md#4": {masks, unmasks}, "Section 4.2.": {masks, unmasks}, "masks, keys": {masks, unmasks},
		"4.2 Masks, keys": {masks, unmasks}, "a#unmask": {unmasks}, "b.md#": {"b.md: It closes."}, "40, A": {"a.md: It waits.", "a.md: It notes."},
	} {
		t.Run(selector, func(t *testing.T) {
			expect(t, run(t, Options{Sources: []string{"a.md,b.md"}, Sections: []string{selector}}, nil), want...)
		})
	}
	for _, selector := range []string{"4.3", "b.md#4.2", "References", "4,5"} {
		_, err := Run(t.Context(), Options{Sources: []string{"a.md", "b.md"}, Sections: []string{selector}}, nil)
		if err == nil || !strings.Contains(err.Error(), "a.md#4.2. Masks, keys") {
			t.Errorf("%s: %v", selector, err)
		}
	}
}

func TestNoSourceFailsQuietly(t *testing.T) {
	inDirectory(t, map[string]string{"good.md": "It waits.", "empty.md": "# Title\n", "bad/a.md": "\x00"})
	for source, want := range map[string]string{"gone.md": "no such file", "empty.md": "no statement", "bad": "binary", "bad/a.md": "binary"} {
		_, err := Run(t.Context(), Options{Sources: []string{"good.md", source}}, nil)
		if err == nil || !strings.Contains(err.Error(), source) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", source, err)
		}
	}
	expect(t, run(t, Options{Sources: []string{"good.md", "./good.md"}}, nil), "good.md: It waits.")
}

func TestIDsDoNotDependOnThePlace(t *testing.T) {
	var sections [][]record.Section
	for range 2 {
		inDirectory(t, map[string]string{"a.md": "It waits."})
		name, _ := filepath.Abs("a.md")
		sections = append(sections, run(t, Options{Sources: []string{name}}, nil).Documents[0].Sections)
	}
	if !reflect.DeepEqual(sections[0], sections[1]) {
		t.Error(sections)
	}
}

func TestTheTargetDocumentsItself(t *testing.T) {
	inDirectory(t, map[string]string{
		"README.md": "It follows RFC 6455.", "CHANGELOG.md": "It was slow.", "docs/api.md": "It is quick.", "words.txt": "Some data here.",
		"pkg/a.go":      "package a\n\n// Open must not block.\nfunc Open() {}\n",
		"pkg/a_test.go": "package a\n\n// TestOpen tests it.\nfunc TestOpen() {}\n",
		"examples/a.go": "package a\n\n// Show shows it.\nfunc Show() {}\n", "examples/README.md": "Run it so.",
		"vendor/a.go": "package a\n\n// Lend is theirs.\nfunc Lend() {}\n", "doc/conf.py": "# The title of it.\nTITLE = 1\n",
		"SECURITY.md": "Write to us.", "changelog/fix.md": "It was wrong.",
	})
	tree, err := target.Open(t.Context(), target.Options{Repo: ".", CacheDir: t.TempDir(), Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	index, err := code.Build(t.Context(), tree, code.Options{CacheDir: t.TempDir(), Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	const comment = "pkg/a.go: Open must not block."
	spec := run(t, Options{}, index)
	expect(t, spec, "README.md: It follows RFC 6455.", "docs/api.md: It is quick.", comment)
	if bound := spec.Documents[2].Sections[0].Statements[0].Bound; !spec.FromTarget || !slices.Equal(spec.Suggested, []string{"rfc6455"}) || bound.Symbol != "Open" {
		t.Errorf("%+v is bound to %+v", spec, bound)
	}
	expect(t, run(t, Options{Sources: []string{"pkg"}}, index), comment)
	expect(t, run(t, Options{Sources: []string{"examples"}}, index), "README.md: Run it so.", "examples/a.go: Show shows it.")
	expect(t, run(t, Options{Sources: []string{"docs", "pkg/a.go"}}, index), "api.md: It is quick.", comment)
}
