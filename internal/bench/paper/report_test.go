package paper

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"speca/internal/bench/metric"
)

func TestTextStaysTextInEveryFormat(t *testing.T) {
	const name = "a|b <i> & 5% \\x_y\x1b"
	table, chart := Table{Title: "T", Header: []string{"Name", "Share"}}, Chart{Name: "c", Title: "T"}
	AddToBoth(&table, &chart, name, Share(metric.Fraction{Count: 19, Of: 72}))
	var report Report
	report.Add(table, chart)
	report.Add(Table{Title: "Empty"})
	dir := t.TempDir()
	var terminal strings.Builder
	if err := report.Save(dir); err != nil {
		t.Fatal(err)
	}
	if err := report.Print(&terminal); err != nil || strings.Contains(terminal.String(), "\x1b") || strings.Contains(terminal.String(), "Empty") {
		t.Errorf("printed %q, %v", terminal.String(), err)
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for file, want := range map[string]string{
		"report.md":  `| a\|b \<i> \& 5% \\x\_y� | 19/72 (26.4%) |`,
		"tables.tex": `a\textbar{}b \textless{}i\textgreater{} \& 5\% \textbackslash{}x\_y� & 19/72 (26.4\%) \\`,
	} {
		if got := string(read(file)); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", file, want, got)
		}
	}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(read("c.svg"), &svg); err != nil || len(svg.Texts) != 3 || !strings.HasPrefix(svg.Texts[1], "a|b <i> &") {
		t.Errorf("the SVG has %q, %v", svg.Texts, err)
	}
	if _, err := png.Decode(bytes.NewReader(read("c.png"))); err != nil {
		t.Error(err)
	}
}
