package syntax

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"speca/internal/target"
)

var rewrite = flag.Bool("update", false, "rewrite the outlines in testdata")

// Each archive holds source files and, last, their outline.
func TestOutline(t *testing.T) {
	var parser Parser
	defer parser.Close()
	for path, archive := range archives(t) {
		t.Run(path, func(t *testing.T) {
			sources, want := archive.Files[:len(archive.Files)-1], &archive.Files[len(archive.Files)-1]
			var parsed, scanned string
			for _, source := range sources {
				f := scan(source.Name, source.Data)
				scanned += source.Name + "\n" + show(f.Outline(source.Name, nil))
				parsed += source.Name + "\n" + show(f.Outline(source.Name, &parser))
				if should := f.language.grammar != nil && source.Name != "unparsed.h"; f.Parsed != should {
					t.Errorf("%s: parsed = %v", source.Name, f.Parsed)
				}
			}
			if *rewrite {
				want.Data = []byte(parsed)
				if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if parsed != string(want.Data) {
				t.Errorf("got\n%s\nwant\n%s", parsed, want.Data)
			}
			if scanned != parsed && !strings.HasPrefix(string(archive.Comment), "Only the grammar") {
				t.Errorf("the tokens disagree with the grammar:\n%s", scanned)
			}
		})
	}
}

// Some of these files stop the parser while it balances the finished tree, after
// which tree-sitter cannot use it again.
func TestParserSurvivesBeingStopped(t *testing.T) {
	var parser Parser
	defer parser.Close()
	for n := range 200 {
		broken := scan("a.c", []byte(strings.Repeat("int a;\n", n)+"int b @ @"))
		broken.Outline("a.c", &parser)
		sound := scan("b.c", []byte("int f(void) {}"))
		if got := sound.Outline("b.c", &parser); !sound.Parsed || got[1].Name != "f" {
			t.Fatalf("after a broken file of %d lines: %v", n, got)
		}
	}
}

func TestTooManyTokens(t *testing.T) {
	f := scan("a.js", []byte("function first() {}\n"+strings.Repeat("a;", maxTokens)))
	if got := f.Outline("a.js", nil); f.StoppedAt != 2 || got[1].Name != "first" {
		t.Errorf("stopped at line %d with %d definitions", f.StoppedAt, len(got))
	}
}

var extensions = []string{".go", ".rs", ".c", ".hpp", ".java", ".py", ".js", ".ts", ".cs", ".sol", ".nim", ".kt", ".rb", ".sh"}

// patterns, repeated, are what would make a careless scanner recurse or rescan.
var patterns = []string{
	"(", "{", "[", ")", "<", "a<", "{a:", "a.", "a[", "a(", "a=", "a,", "/*", "=/[", "`${", "\"", "'", "#", "#[", "@a\n", "\xff", "\x00",
	"struct a ", "class a{", "mod a{", "namespace a{", "fn a()", "func(", "def a():\n ", "function a(){", "a=>", "#if a\n{\n#else\n",
	"A(a)\n", "operator ", "public:", "const a=1;", "export ", "!", "- ", "a::", "/// a\n", "#[a]", "import ", "type\n ", "a:1,",
}

func TestRepeatedPatterns(t *testing.T) {
	var parser Parser
	defer parser.Close()
	for _, extension := range extensions {
		for _, pattern := range patterns {
			checkOutline(t, "a"+extension, []byte(strings.Repeat(pattern, 300)), &parser)
		}
	}
}

func FuzzOutline(f *testing.F) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files[:len(archive.Files)-1] {
			f.Add(file.Data)
		}
	}
	var parser Parser
	defer parser.Close()
	f.Fuzz(func(t *testing.T, source []byte) {
		for _, extension := range extensions {
			checkOutline(t, "a"+extension, source, &parser)
		}
	})
}

// Every prefix and suffix of a file is what an editor may have saved halfway.
func TestCutFiles(t *testing.T) {
	for _, archive := range archives(t) {
		for _, file := range archive.Files[:len(archive.Files)-1] {
			for n := range file.Data {
				checkOutline(t, file.Name, file.Data[:n], nil)
				checkOutline(t, file.Name, file.Data[n:], nil)
			}
		}
	}
}

func checkOutline(t *testing.T, path string, source []byte, parser *Parser) {
	t.Helper()
	f := scan(path, source)
	for _, definitions := range [][]Definition{f.Outline(path, nil), f.Outline(path, parser)} {
		for _, d := range definitions {
			if d.Span.Start > d.Span.End || int(d.Span.End) > len(source) || d.FirstLine < 1 || d.FirstLine > d.LastLine {
				t.Fatalf("%s: %+v lies outside %q", path, d, source)
			}
		}
	}
}

// BenchmarkRepeatedPatterns shows any pattern whose cost is out of line with its size.
func BenchmarkRepeatedPatterns(b *testing.B) {
	var parser Parser
	defer parser.Close()
	for _, pattern := range patterns {
		b.Run(fmt.Sprintf("%q", pattern), func(b *testing.B) {
			source := []byte(strings.Repeat(pattern, 50_000))
			b.SetBytes(int64(len(source) * len(extensions)))
			for b.Loop() {
				for _, extension := range extensions {
					scan("a"+extension, source).Outline("a"+extension, &parser)
				}
			}
		})
	}
}

func archives(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no test data")
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = archive
	}
	return all
}

func scan(path string, source []byte) *File {
	f := new(File)
	f.Scan(For(target.Language(path)), source)
	return f
}

func show(definitions []Definition) string {
	var text strings.Builder
	note := func(when bool, format string, args ...any) {
		if when {
			fmt.Fprintf(&text, format, args...)
		}
	}
	for _, d := range definitions {
		if d.Kind == TopLevel && d.Doc == "" {
			continue
		}
		note(true, "  %d-%d %s ", d.FirstLine, d.LastLine, d.Kind)
		note(d.Owner != "", "%s.", d.Owner)
		note(true, "%s", d.Name)
		note(d.Value != "", " = %s", d.Value)
		note(d.Bases != nil, " %v", d.Bases)
		note(d.Exported, " exported")
		note(d.Test, " test")
		note(d.Doc != "", " %q", d.Doc)
		note(true, "\n")
	}
	return text.String()
}
