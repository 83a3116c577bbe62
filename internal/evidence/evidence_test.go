package evidence

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

const source = `package ws

// Check refuses a frame without a mask.
func (c *Conn) Check(masked bool) error {
	if !masked {
		return errMask
	}

	return nil
}

func serve(flags int) error {
	flags =
		1| flags
	i++
	return nil
}
`

func newChecker(t *testing.T, text string) *Checker {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "conn.go"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	tree, err := target.Open(t.Context(), target.Options{Repo: dir})
	if err != nil {
		t.Fatal(err)
	}
	index, err := code.Build(t.Context(), tree, code.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return New(tree, index)
}

func TestCheckGivesTheFilesOwnLines(t *testing.T) {
	checker, lines := newChecker(t, source), strings.Split(source, "\n")
	for _, c := range []struct {
		line       int
		quote      string
		start, end int
		symbol     string
	}{
		{5, "if !masked {", 5, 5, "Conn.Check"},
		{900, "!masked", 5, 5, "Conn.Check"},
		{5, "if !masked { return errMask }", 5, 7, "Conn.Check"},
		{7, "7| \t}\n8|\n9| \treturn nil", 7, 9, "Conn.Check"},
		{5, "conn.go:5 in Conn.Check| if !masked {", 5, 5, "Conn.Check"},
		{3, "without a mask.\nfunc (c *Conn)", 3, 4, "Conn.Check"},
		{10, "return nil", 9, 9, "Conn.Check"},
		{15, "return nil", 16, 16, "serve"},
		{14, "1| flags", 14, 14, "serve"},
		{15, "i++", 15, 15, "serve"},
		{15, "15| i++", 15, 15, "serve"},
		{0, "package ws", 1, 1, ""},
	} {
		got, err := checker.Check(Claim{"./conn.go", c.line, c.quote})
		want := record.Citation{
			Location: record.Location{File: "conn.go", Symbol: c.symbol, Lines: record.LineRange{Start: c.start, End: c.end}},
			Text:     strings.Join(lines[c.start-1:c.end], "\n"),
		}
		if got != want {
			t.Errorf("%q: %v\n got %#v\nwant %#v", c.quote, err, got, want)
		}
	}
}

func TestCheckSaysWhyItRefuses(t *testing.T) {
	checker := newChecker(t, source)
	for claim, want := range map[Claim]string{
		{"conn.go", 5, "if masked {"}:              `does not contain "if masked {"`,
		{"conn.go", 6, "return errSize"}:           `that line is "return errMask"`,
		{"conn.go", 5, "if !masked {\n...\n}"}:     `does not contain "..."`,
		{"conn.go", 5, "if !masked {\nreturn nil"}: "do not follow one another",
		{"conn.go", 99, "something else"}:          "ends at line 17",
		{"conn.go", 7, "}"}:                        "too short",
		{"conn.go", 9, "nil"}:                      "too short",
		{"conn.go", 8, " "}:                        "too short",
		{"conn.go", 1, "return nil"}:               "lines 9, 16",
		{"conn.go", math.MinInt, "return nil"}:     "lines 9, 16",
		{"src/conn.go", 5, "if !masked {"}:         "did you mean conn.go?",
		{"../../../../conn.go", 5, "if !masked {"}: "does not exist",
		{"", 5, "if !masked {"}:                    "names no file",
	} {
		if _, err := checker.Check(claim); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got error %v, want %q", claim, err, want)
		}
	}
}

func TestReanchor(t *testing.T) {
	checker := newChecker(t, source)
	repeated, _ := checker.Check(Claim{"conn.go", 9, "return nil"})
	unique, _ := checker.Check(Claim{"conn.go", 6, "return errMask"})
	for _, c := range []struct {
		change   string
		citation record.Citation
		old, new string
		want     int
	}{
		{"moved", repeated, "package ws\n", "package ws\n\n\n\n\n\n\n\nfunc f() error { \nreturn nil\n}\n", 19},
		{"gone from its function", repeated, "\n\n\treturn nil", "\n\n\treturn errMask", 0},
		{"part of a longer line", unique, "return errMask", "return errMask2", 0},
		{"function renamed", unique, ") Check(", ") Verify(", 6},
		{"function renamed, and ambiguous", repeated, ") Check(", ") Verify(", 0},
	} {
		got, ok := newChecker(t, strings.Replace(source, c.old, c.new, 1)).Reanchor(c.citation)
		if ok != (c.want > 0) || ok && got.Lines.Start != c.want {
			t.Errorf("%s: got %v, %v; want line %d", c.change, got, ok, c.want)
		}
	}
}

func TestQuoted(t *testing.T) {
	for quote, want := range map[string]bool{"MUST close\u00a0the connection": true, "must close": false, "MUST": false, "": false, "MUST the": false,
		"MUSTclose the": false, "the connect ion": false} {
		if Quoted("A server MUST\n   close the connection.", quote) != want {
			t.Errorf("Quoted(%q) is not %v", quote, want)
		}
	}
}

func TestAnyRunOfLinesIsFoundWhereItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"return é", "\treturn  é", "", "x := 1 + 2;"}), 1, 12).Draw(t, "lines")
		start := rapid.IntRange(1, len(lines)).Draw(t, "start")
		end := rapid.IntRange(start, len(lines)).Draw(t, "end")
		if lines[start-1] == "" || lines[end-1] == "" {
			return
		}
		got, err := newFile(strings.Join(lines, "\n")).locate(Claim{Line: start, Quote: strings.Join(lines[start-1:end], " ")})
		if got != (record.LineRange{Start: start, End: end}) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func FuzzLocate(f *testing.F) {
	f.Add(source, "5| if !masked {", 5)
	f.Fuzz(func(t *testing.T, text, quote string, line int) {
		file := newFile(strings.ToValidUTF8(text, "?"))
		if lines, err := file.locate(Claim{Line: line, Quote: quote}); err == nil {
			if cited := squeeze(file.textAt(lines)); !strings.Contains(cited, squeeze(quote)) && !strings.Contains(cited, squeeze(withoutNumbers(quote))) {
				t.Errorf("%q does not hold the quote", cited)
			}
		}
	})
}
