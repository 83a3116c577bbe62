package tools

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"speca/internal/code"
	"speca/internal/record"
	"speca/internal/target"
)

const conn = `package ws

// Check refuses a frame without a mask.
func (c *Conn) Check(masked bool) bool {
	if !masked {
		return false
	}

	return true
}

func serve(c *Conn) {
	c.Check(true)
}
`

const connTest = "package ws\n\nfunc TestCheck() {\n\tnew(Conn).Check(false)\n}\n"

// newBox makes the tools for a target, from pairs of name and content.
func newBox(t testing.TB, pairs ...string) *Box {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(pairs); i += 2 {
		file := filepath.Join(dir, pairs[i])
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		must(t, os.WriteFile(file, []byte(pairs[i+1]), 0o644))
	}
	tree, err := target.Open(t.Context(), target.Options{Repo: dir})
	must(t, err)
	index, err := code.Build(t.Context(), tree, code.Options{})
	must(t, err)
	return New(tree, index)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestResults(t *testing.T) {
	session := newBox(t, "ws/conn.go", conn, "ws/a_test.go", connTest, "testdata/frame.json", `{"masked": 1}`, ".env", "masked=1").Session()
	testCalls := "In test files:\nws/a_test.go:4 in TestCheck| new(Conn).Check(false)\n"
	calls := "ws/conn.go:13 in serve| c.Check(true)\n" + testCalls
	for call, want := range map[string]string{
		`read {"path": "./ws/conn.go", "start": 7, "end": 9}`:        "ws/conn.go:7-9 of 14 lines\n7| \t}\n8|\n9| \treturn true\n",
		`read {"path": "ws/conn.go", "start": 14, "end": 99}`:        "ws/conn.go:14-14 of 14 lines\n14| }\n",
		`search {"pattern": "!masked"}`:                              "ws/conn.go:5 in Conn.Check| if !masked {\n",
		`search {"pattern": ".check("}`:                              calls,
		`search {"pattern": "Ch\\w+\\((true|false)", "regex": true}`: calls,
		`search {"pattern": "masked", "path": "*.json"}`:             "In test files:\ntestdata/frame.json:1| {\"masked\": 1}\n",
		`search {"pattern": "Masked", "path": "ws"}`:                 "No line matches.\n",
		`callers {"name": "Check"}`:                                  calls,
		`references {"name": "Check", "path": "*_test.go"}`:          testCalls,
		`definition {"name": "Conn::Check()"}`: "ws/conn.go:4-10 Conn.Check\n3| // Check refuses a frame without a mask.\n" +
			"4| func (c *Conn) Check(masked bool) bool {\n5| \tif !masked {\n6| \t\treturn false\n7| \t}\n8|\n9| \treturn true\n10| }\n",
		`files `: "testdata/: frame.json\nws/: a_test.go, conn.go\n",
	} {
		name, arguments, _ := strings.Cut(call, " ")
		if got, err := session.Call(name, json.RawMessage(arguments)); got != want {
			t.Errorf("%s: %v\n got %q\nwant %q", call, err, got, want)
		}
	}
	for call, want := range map[string]string{
		`read {"path": "conn.go"}`:                 "did you mean ws/conn.go?",
		`read {"path": ".env"}`:                    "may hold secrets",
		`read {"path": "../conn.go"}`:              "does not exist",
		`read {"path": "ws"}`:                      "is a directory",
		`read {"path": "ws/conn.go", "start": 15}`: "has 14 lines",
		`read {"path": "ws/conn.go", "end": -1}`:   "has 14 lines",
		`read {"file": "ws/conn.go"}`:              `unknown field "file"`,
		`search {"pattern": "(", "regex": true}`:   "missing closing )",
		`search {"pattern": "a", "path": "src"}`:   "src: file does not exist",
		`callers {}`:                               "give a name",
		`outline {}`:                               "no tool",
	} {
		name, arguments, _ := strings.Cut(call, " ")
		if _, err := session.Call(name, json.RawMessage(arguments)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", call, err, want)
		}
	}
}

func TestAQualifierPutsNamesakesLast(t *testing.T) {
	session := newBox(t,
		"core/peer/info.go", "package peer\nfunc Info() {}\nfunc own() { Info() }\n",
		"a/few.go", "package a\nfunc few() {\n\tlog.Info()\n\tpeer.Info()\n}\n",
		"b/many.go", "package b\nfunc many() {\n"+strings.Repeat("\tlog.Info()\n", 30)+"}\n",
	).Session()
	const call = "a/few.go:4 in few| peer.Info()\n"
	for _, tool := range []string{Callers, References} {
		for query, want := range map[record.Query]string{
			{Text: "peer.Info"}:            call + "core/peer/info.go:3 in own| func own() { Info() }\nLeft off: 31 lines that may mean another",
			{Text: "peer.Info", Path: "a"}: call + "These may mean another of that name:\na/few.go:3 ",
			{Text: "peer.Info", Path: "b"}: "These may mean another of that name:\nb/many.go:3 ",
			{Text: "Info"}:                 "a/few.go:3 in few| log.Info()\n" + call,
		} {
			query.Tool = tool
			if got, err := session.Do(query); !strings.HasPrefix(got, want) {
				t.Errorf("%v: %v\n got %q\nwant %q", query, err, got, want)
			}
		}
	}
	if got, err := session.Do(record.Query{Tool: Definition, Text: "core::Info"}); !strings.HasPrefix(got, "core/peer/info.go:2-2 ") {
		t.Errorf("by an outer package: %q, %v", got, err)
	}
}

func TestResultsAreBoundedAndSaySo(t *testing.T) {
	pairs := []string{"long.go", "package a\n" + strings.Repeat("func again() { again() }\n", 9000), "min.js", strings.Repeat("é;", 1<<16) + "needle;"}
	for i := range 200 {
		pairs = append(pairs, fmt.Sprintf("wide/d%d/%s.go", i, strings.Repeat("n", 100)), "package a")
	}
	session := newBox(t, pairs...).Session()
	for query, want := range map[record.Query]string{
		{Tool: Read, Path: "long.go"}:     "-9001. Read that range",
		{Tool: Read, Path: "min.js"}:      "[cut: bytes 1-",
		{Tool: Search, Text: "needle"}:    "needle; [cut",
		{Tool: Search, Text: "again"}:     "Left off: 8920 lines in 1 file: long.go (8920)",
		{Tool: Callers, Text: "again"}:    "Left off: 8920 lines",
		{Tool: Definition, Text: "again"}: "Left off: the code of 8960 definitions",
		{Tool: Files}:                     "wide/d7/: 1 file\n",
	} {
		if got, err := session.Do(query); !strings.Contains(got, want) || len(got) > maxRead+maxLine || !utf8.ValidString(got) {
			t.Errorf("%v: %v, %d bytes without %q: %.300q", query, err, len(got), want, got)
		}
	}
	if shown, err := session.Show("long.go"); !strings.HasSuffix(shown, "9001| func again() { again() }\n") {
		t.Errorf("Show cut the file: %v", err)
	}
}

func TestShowMergesSpansAndReadsAreOrdered(t *testing.T) {
	box := newBox(t, "conn.go", conn, "empty.go", "")
	first, second := box.Session(), box.Session()
	got, err := first.Show("conn.go", record.LineRange{Start: 14, End: 40}, record.LineRange{Start: 7, End: 8}, record.LineRange{Start: 6, End: 7}, record.LineRange{Start: 50, End: 60})
	if want := "6| \t\treturn false\n7| \t}\n8|\n…\n14| }\n"; got != want {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := first.Show("empty.go"); got != "" || err != nil {
		t.Errorf("an empty file gave %q, %v", got, err)
	}
	for _, query := range []record.Query{{Path: "empty.go"}, {Path: "conn.go", Start: 14}, {Path: "./conn.go", Start: 6, End: 8}, {Path: "conn.go", Start: 14, End: 14}} {
		query.Tool = Read
		_, err := second.Do(query)
		must(t, err)
	}
	if !slices.Equal(first.Reads(), second.Reads()) || len(first.Reads()) != 3 {
		t.Errorf("reads differ:\n%v\n%v", first.Reads(), second.Reads())
	}
}

func BenchmarkShow(b *testing.B) {
	box := newBox(b, "conn.go", strings.Repeat(conn, 200))
	b.ReportAllocs()
	for b.Loop() {
		session := box.Session()
		_, err := session.Show("conn.go")
		must(b, err)
		session.Reads()
	}
}

// BenchmarkSearch searches 21 MB in 5,000 files.
func BenchmarkSearch(b *testing.B) {
	pairs := []string{"conn.go", conn}
	for i := range 5000 {
		pairs = append(pairs, fmt.Sprintf("p%d/f%d.txt", i%100, i), strings.Repeat(conn, 24))
	}
	session := newBox(b, pairs...).Session()
	for b.Loop() {
		_, err := session.Do(record.Query{Tool: Search, Text: `max_?size|limit\w+`, Regex: true})
		must(b, err)
	}
}
