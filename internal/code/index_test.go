package code

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"speca/internal/target"
)

const sample = `
-- conn/conn.go --
package conn

const Limit = 1 << 7

type Conn struct{ size int; seen []int }

// Read reads a frame, as in section 5.2.
func (c *Conn) Read() error {
	c.size += frame.Parse("bad\nmask")
	c.seen[0].at = Limit
	switch c.size {
	case 1, size:
	}
	return c.check()
}

func (c *Conn) check() error { return use(c.closed, c.Read) }

func New() *Conn { return &Conn{size: 1} }
-- conn/conn_test.go --
package conn

// Parse is a stand-in.
func Parse() { New().Read() }
-- frame/frame.go --
package frame

func Parse(string) int { return 0 }

func (Header) check() {}
-- url/url.go --
package url

func Parse(string) int { return Limit }
-- queue.rs --
impl Queue {
    fn add(&mut self, item: u8) {
        self.items.push(item);
        ensure!(convert::<u8>(item));
        swap(&mut self.spare);
        let count = 0;
    }
}
fn convert<T>(item: T) {}
macro_rules! ensure { () => {} }
-- check.nim --
proc verify(x: int) = discard
proc run() =
  verify 1
`

func TestQueries(t *testing.T) {
	x := build(t, open(t, write(t, sample)), Options{})
	read, add := x.Definitions("Read")[0], x.Definitions("Queue::add")[0]
	for _, c := range []struct{ name, got, want string }{
		{"symbols", names(x.Symbols("conn/conn.go")), "Limit Conn Conn.Read Conn.check New"},
		{"tests come last", places(x.Definitions("Parse")), "frame/frame.go:3 url/url.go:3 conn/conn_test.go:4"},
		{"by package", places(x.Definitions("url.Parse")), "url/url.go:3"},
		{"by owner", places(x.Definitions("(*Conn).check()")), "conn/conn.go:17"},
		{"wrong owner", places(x.Definitions("Queue.check")), ""},
		{"no name", places(x.Definitions("")) + sites(x.Callers("")) + sites(x.References("absent")), ""},
		{"callees", places(x.all(x.CalleeIDs(read.ID))), "frame/frame.go:3 conn/conn.go:17"},
		{"macros and type arguments", names(x.all(x.CalleeIDs(add.ID))), "ensure convert"},
		{"command syntax", sites(x.Callers("verify")), "run:3"},
		{"callers", sites(x.Callers("Read")), "Parse:4"},
		{"callers of one namesake", sites(x.Callers("frame.Parse")), "Conn.Read:9"},
		{"callers of another", sites(x.Callers("url.Parse")), ""},
		{"callers by id", names(x.all(x.CallerIDs(x.Definitions("Conn.check")[0].ID))), "Conn.Read"},
		{"references", sites(x.References("Read")), "Conn.check:17 Parse:4"},
		{"references to a constant", sites(x.References("Limit")), "Conn.Read:10 Parse:3"},
		{"writers", sites(x.Writers("Conn.size")), "Conn.Read:9 New:19"},
		{"writers of a part", sites(x.Writers("seen")), "Conn.Read:10"},
		{"a declaration is no write", sites(x.Writers("count")), ""},
		{"fields", strings.Join(x.Fields(read.ID), " "), "size seen at"},
		{"fields changed in place", strings.Join(x.Fields(add.ID), " "), "items spare"},
		{"constants", x.Constants()[0].Value, "1 << 7"},
		{"documentation", fmt.Sprint(len(x.DocComments()), x.DocComments()[0].Text), "1Read reads a frame, as in section 5.2."},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestEnclosing(t *testing.T) {
	x := build(t, open(t, write(t, "-- a.py --\nimport b\nclass A:\n  def f(self):\n    pass\n  'text'\n")), Options{})
	for line, want := range []string{"", "", "A", "A.f", "A.f", "A", ""} {
		if s, ok := x.Enclosing("a.py", line); s.Qualified() != want || ok != (want != "") {
			t.Errorf("line %d is in %q, want %q", line, s.Qualified(), want)
		}
	}
}

func TestPostings(t *testing.T) {
	x := build(t, open(t, write(t, sample)), Options{})
	read := x.Definitions("Read")[0].ID
	for word, want := range map[string][3]uint8{"Read": {1, 1, 0}, "5.2": {0, 1, 0}, "mask": {0, 0, 1}, "size": {3, 0, 0}} {
		id, _ := x.Lookup(word)
		i := slices.IndexFunc(x.Postings(id), func(p Posting) bool { return p.Symbol == read })
		if i < 0 {
			t.Fatalf("Read lacks %q", word)
		}
		if p := x.Postings(id)[i]; [3]uint8{p.Code, p.Comments, p.Strings} != want {
			t.Errorf("%q: got %+v, want %v", word, p, want)
		}
	}

	lengths := make([]int, x.Len())
	for word := range WordID(x.Words()) {
		for i, p := range x.Postings(word) {
			lengths[p.Symbol] += int(p.Code) + int(p.Comments) + int(p.Strings)
			if i > 0 && p.Symbol <= x.Postings(word)[i-1].Symbol {
				t.Errorf("the postings of %q do not rise", x.Word(word))
			}
		}
	}
	for id, length := range lengths {
		if x.Length(ID(id)) != length {
			t.Errorf("%v has length %d but %d words", x.Symbol(ID(id)), x.Length(ID(id)), length)
		}
	}
}

func TestBuildStopsWhenCanceled(t *testing.T) {
	tree := open(t, write(t, sample))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Build(ctx, tree, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOversizedFileIsNamed(t *testing.T) {
	x := build(t, open(t, write(t, "-- a.js --\nfunction first(){}"+strings.Repeat("a;", 1<<20)+"\n")), Options{})
	if warnings := x.Warnings(); len(warnings) != 1 || !strings.HasPrefix(warnings[0], "a.js is too large") || x.Definitions("first") == nil {
		t.Errorf("got %q", warnings)
	}
}

// FuzzBuild checks that the queries agree with each other on any file.
func TestCodeThatIsLeftOutForItsSizeIsNamed(t *testing.T) {
	dir := write(t, sample)
	put(t, filepath.Join(dir, "huge.js"), make([]byte, 17<<20))
	if got := build(t, open(t, dir), Options{}).Warnings(); len(got) != 1 || !strings.HasPrefix(got[0], "huge.js is left out") {
		t.Errorf("got %q", got)
	}
}

func FuzzBuild(f *testing.F) {
	for _, file := range txtar.Parse([]byte(sample + contracts)).Files {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, source string) {
		dir := write(t, "-- plain.go --\npackage a\n")
		for _, name := range []string{"a.go", "a.rs", "a.cc", "a.py", "a.ts", "a.sol", "a.nim", "a.cs"} {
			put(t, filepath.Join(dir, name), []byte(source))
		}
		x := build(t, open(t, dir), Options{})
		x.DocComments()
		x.Warnings()
		for id := range ID(x.Len()) {
			s := x.Symbol(id)
			x.Fields(s.ID)
			x.References(s.Name)
			for _, callee := range x.CalleeIDs(id) {
				if !slices.Contains(x.CallerIDs(callee), id) {
					t.Errorf("%v calls %v, but is not among its callers", s, x.Symbol(callee))
				}
			}
		}
	})
}

func write(t testing.TB, archive string) string {
	dir := t.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		put(t, filepath.Join(dir, file.Name), file.Data)
	}
	return dir
}

func put(t testing.TB, path string, data []byte) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *target.Tree {
	tree, err := target.Open(t.Context(), target.Options{Repo: dir})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func build(t testing.TB, tree *target.Tree, options Options) *Index {
	x, err := Build(t.Context(), tree, options)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func names(symbols []Symbol) string { return join(symbols, Symbol.Qualified) }

func places(symbols []Symbol) string {
	return join(symbols, func(s Symbol) string { return s.Location("").String() })
}

func sites(sites []Site) string {
	return join(sites, func(s Site) string { return fmt.Sprintf("%s:%d", s.In.Qualified(), s.Line) })
}

func join[T any](items []T, show func(T) string) string {
	var parts []string
	for _, item := range items {
		parts = append(parts, show(item))
	}
	return strings.Join(parts, " ")
}
