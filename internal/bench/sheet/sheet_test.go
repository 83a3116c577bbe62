package sheet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSavedFormsReadAlike(t *testing.T) {
	utf16 := []byte{0xff, 0xfe}
	for _, b := range []byte("id\ttitle\n7\ta, b; c\n") {
		utf16 = append(utf16, b, 0)
	}
	for name, text := range map[string]string{
		"plain":        "id,title\n7,\"a, b; c\"\n",
		"semicolons":   "sep=;\r\nid;title\r\n7;\"a, b; c\"\r\n",
		"old Mac":      "id,title\r7,\"a, b; c\"\r",
		"mark":         "\ufeffid,title\n7,\"a, b; c\"",
		"header case":  " Title , ID \n\"a, b; c\", 7\n",
		"empty rows":   "\n,\nid,title,\n\n,,\n7,\"a, b; c\",,\n \n",
		"title above":  "The \"issues\"\nid,title\n7,\"a, b; c\"\n",
		"UTF-16, tabs": string(utf16),
	} {
		path := filepath.Join(t.TempDir(), "in.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		rows, err := Read(path, "id", "title")
		if err != nil || len(rows) != 1 || rows[0].Get("id") != "7" || rows[0].Get("title") != "a, b; c" {
			t.Errorf("%s: got %v, %v", name, rows, err)
		}
	}
}

func TestAmbiguousFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"id,name\n":                 "no header line names the columns id, title; the closest lacks title",
		"id,title,ID\n":             `in.csv:1: two columns are named "id"`,
		"x\nid,title\n1,a\n2,a,b\n": "in.csv:4: 3 cells under 2 columns",
		"id,title\n1,\"open\n":      "in.csv:2: extraneous or missing",
	} {
		if _, err := parse("in.csv", []byte(text), []string{"id", "title"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSerial(t *testing.T) {
	for want, cells := range map[string][]string{
		"1200": {"1200", "#1200", "1200.0", "1200,00", "1.2E+03", "1,200", "1.200", "1 200", "1\u00a0200"},
		"H-01": {"H-01"}, "1.10": {"1.10"}, "12e3": {"12e3"}, "inf": {"inf"}, "12345678901234567891": {"12345678901234567891"},
	} {
		for _, cell := range cells {
			if got := Serial(cell); got != want {
				t.Errorf("%q is read as %q, want %q", cell, got, want)
			}
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	if got := string(Encode([]string{"a", "b"}, [][]string{{"=1+1", " @x"}})); got != "a,b\n'=1+1,'@x\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "-1", "'=x", "'", "a\"b\nc", "id,title"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		header := []string{"id", "title"}
		_, _ = parse("", []byte(cell), header) // must not panic
		cell = strings.TrimSpace(strings.ReplaceAll(cell, "\r", ""))
		rows, err := parse("", Encode(header, [][]string{{cell, "x"}}), header)
		if err != nil || len(rows) != 1 || !slices.Equal(rows[0].cells, []string{cell, "x"}) {
			t.Fatalf("%q came back as %v, %v", cell, rows, err)
		}
	})
}
