package tools

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"speca/internal/record"
	"speca/internal/target"
)

func TestHold(t *testing.T) {
	queries := map[string]record.Query{
		"whole":      {Tool: Read, Path: "conn.go"},
		"range":      {Tool: Read, Path: "conn.go", Start: 5, End: 9},
		"absent":     {Tool: Read, Path: "new.go"},
		"search":     {Tool: Search, Text: "masked"},
		"nothing":    {Tool: Search, Text: "limit"},
		"definition": {Tool: Definition, Text: "Check"},
		"callers":    {Tool: Callers, Text: "Check"},
		"files":      {Tool: Files},
		"outline":    {Tool: outline},
	}
	before := newBox(t, "conn.go", conn)
	for _, c := range []struct {
		change string
		files  []string
		lapsed string
	}{
		{"none", []string{"conn.go", conn}, ""},
		{"blank lines and line ends", []string{"conn.go", "\n" + strings.ReplaceAll(conn, "{\n", "{ \r\n\r\n")}, ""},
		{"a report saved beside it", []string{"conn.go", conn, "report.md", "Check: masked, with no limit\n", "report.csv", "masked"}, ""},
		{"code above", []string{"conn.go", strings.Replace(conn, "\n\n", "\n\nvar x = 1\n\n", 1)}, "whole"},
		{"code below", []string{"conn.go", conn + "var x = 1\n"}, "whole"},
		{"an edit", []string{"conn.go", strings.Replace(conn, "!masked", "masked", 1)}, "definition range search whole"},
		{"a line within", []string{"conn.go", strings.Replace(conn, "\t}\n", "\t}\n\tlimit()\n", 1)}, "definition nothing range whole"},
		{"lines swapped", []string{"conn.go", strings.NewReplacer("\t\treturn false", "\treturn true", "\treturn true", "\t\treturn false").Replace(conn)}, "definition range whole"},
		{"a new caller", []string{"conn.go", conn, "new.go", "package ws\nfunc f(c *Conn) { c.Check(false) }\n"}, "absent callers files outline"},
		{"a new test", []string{"conn.go", conn, "a_test.go", "package ws\n"}, "files"},
		{"a new name", []string{"other.go", conn}, "callers definition files outline range search whole"},
	} {
		after := newBox(t, c.files...)
		var lapsed []string
		for name, query := range queries {
			session := before.Session()
			if _, err := session.Do(query); (err != nil) != (name == "absent") || len(session.Reads()) != 1 {
				t.Fatalf("%s: %v, %v", name, err, session.Reads())
			}
			if !after.Hold(session.Reads()) {
				lapsed = append(lapsed, name)
			}
		}
		if slices.Sort(lapsed); strings.Join(lapsed, " ") != c.lapsed {
			t.Errorf("after %s: %v lapsed, want %s", c.change, lapsed, c.lapsed)
		}
	}
}

func TestARangeHoldsJustWhenEveryCopyOfItsLinesIsThere(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", " a\n", "\n"}), 2, 12)
	solid := func(lines []string) string {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "\n" })
		return strings.NewReplacer(" a\n", "c", "\n", "").Replace(strings.Join(lines, "")) // a letter for a line
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		start := rapid.IntRange(2, len(before)).Draw(t, "start")
		end := rapid.IntRange(start, len(before)).Draw(t, "end")
		read := newSource(strings.Join(before, "")).readOf("f", record.LineRange{Start: start, End: end})
		run := solid(before[start-1 : end])
		want := run == "" || strings.Count(solid(after), run) >= strings.Count(solid(before), run)
		if got := newSource(strings.Join(after, "")).holds(read); got != want {
			t.Fatalf("holds = %v", got)
		}
	})
}

func TestASearchPassesOverALogButNotOverCodeThatChanged(t *testing.T) {
	for name, fails := range map[string]bool{"log.md": false, "conn.go": true} {
		box := newBox(t, "conn.go", conn, "log.md", "")
		must(t, os.WriteFile(filepath.Join(box.tree.Root, name), []byte("new\n"), 0o600))
		if _, err := box.Session().Do(record.Query{Tool: Search, Text: "masked"}); errors.Is(err, target.ErrChanged) != fails {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzSearch checks that clues never hide a line that the expression matches.
func FuzzSearch(f *testing.F) {
	for _, expression := range []string{`masked`, `Conn|serve\(`, `^$`, `(re)+turn\s\S+`, `x?`, `[A-Z]\w+\(`, `(?i)CHECK|é`, `(a|)b*`, `É`} {
		f.Add(expression, conn+"@AZ[`az{ É é")
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		pattern, err := compile(record.Query{Text: expression, Regex: true})
		if err != nil || strings.ContainsAny(text, "\u017f\u212a") { // the two letters that fold to ASCII
			return
		}
		want, plain := 0, regexp.MustCompile(pattern.String())
		for line := range strings.Lines(text) {
			if plain.MatchString(strings.TrimSuffix(line, "\n")) {
				want++
			}
		}
		if got := pattern.find(text, appendLower(nil, text)).count; got != want {
			t.Errorf("found %d lines, want %d", got, want)
		}
	})
}
