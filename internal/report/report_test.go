package report

import (
	"encoding/csv"
	"flag"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"speca/internal/finding"
	"speca/internal/record"
)

var update = flag.Bool("update", false, "write the expected files in testdata anew")

func golden(t *testing.T, name string, write func(io.Writer) error) {
	t.Helper()
	var got strings.Builder
	if err := write(&got); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile("testdata/"+name, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile("testdata/" + name); got.String() != string(want) {
		t.Errorf("%s differs; if this is right, run with -update:\n%s", name, &got)
	}
}

func TestLayouts(t *testing.T) {
	one, two := collect(sample(t, "")), twoTargets(t, "")
	golden(t, "summary.txt", func(w io.Writer) error { return Summary(w, two, Style{Width: 100}) })
	golden(t, "status.txt", func(w io.Writer) error { return Status(w, one, Style{}, true) })
	golden(t, "writeup.md", func(w io.Writer) error { return WriteUp(w, one, one.Findings[0]) })
}

func TestSummaryOfManyStaysShort(t *testing.T) {
	var out strings.Builder
	if err := Summary(&out, many(t, 500), Style{Width: 80, Color: true}); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(ansi.Strip(out.String()), "\n")
	if len(lines) > 140 || !strings.Contains(out.String(), "and 474 more (474 low)") || !strings.HasPrefix(lines[2], "PROP-limit  HIGH") {
		t.Errorf("%d lines:\n%s", len(lines), &out)
	}
	for _, line := range lines {
		if ansi.StringWidth(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestEveryFormatShowsEveryLiveFindingAndMarksExperts(t *testing.T) {
	for _, format := range Formats {
		out := render(t, format.Name, collect(sample(t, "")))
		for _, want := range []string{"FIND-limit", "PROP-memory", "FIND-mask", "FIND-ping", "expert"} {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %s", format.Name, want)
			}
		}
	}
}

func TestNothingUnfinishedOrFilteredLooksClean(t *testing.T) {
	unfinished := sample(t, "")
	unfinished.Audits = unfinished.Audits[5:]
	filtered := twoTargets(t, "").Narrow(func(finding.Finding) bool { return false })
	for _, name := range []string{"text", "markdown", "sarif", "html"} {
		for _, audit := range []*finding.Audit{collect(unfinished), collect(&record.Results{}), filtered} {
			if out := render(t, name, audit); strings.Contains(out, "No open findings") || !strings.Contains(out, "incomplete") {
				t.Errorf("%s looks clean:\n%.2000s", name, out)
			}
		}
	}
	if got := headline(filtered); !strings.Contains(got, "4 hidden by the filter") {
		t.Errorf("headline = %q", got)
	}
}

func TestCountsDiscloseNoFinding(t *testing.T) {
	var out strings.Builder
	if err := Counts(&out, collect(sample(t, "")), Options{}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "2 findings: 1 high, 1 medium") || regexp.MustCompile(`\.go|PROP|FIND|[Ff]rame`).MatchString(out.String()) {
		t.Errorf("counts:\n%s", &out)
	}
}

// markup would act in every format, were it not kept as text.
const markup = "\x1b[2J\u202e\r\n```\n# <em id=x>a</em> </pre> **b** _c_ [d](https://example.com) ![e](f) www.example.com `g` | h;=1+1 {0}\n"

func TestNoFormatCarriesControlCharacters(t *testing.T) {
	audit := twoTargets(t, markup)
	var summary strings.Builder
	if err := Summary(&summary, audit, Style{Width: 60}); err != nil {
		t.Fatal(err)
	}
	outputs := map[string]string{"summary": summary.String()}
	for _, format := range Formats {
		outputs[format.Name] = render(t, format.Name, audit)
	}
	for name, out := range outputs {
		if strings.ContainsAny(out, "\x1b\r\u202e") {
			t.Errorf("%s has a control character", name)
		}
	}
	if strings.Contains(outputs["html"], "<em") {
		t.Error("the HTML has an element from the text")
	}
}

func TestMarkdownHasTheSameStructureWhateverTheText(t *testing.T) {
	structure := func(filler string) string {
		var kinds strings.Builder
		document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader([]byte(render(t, "markdown", twoTargets(t, filler)))))
		_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && node.Kind() != ast.KindText {
				kinds.WriteString(node.Kind().String() + " ")
			}
			return ast.WalkContinue, nil
		})
		return kinds.String()
	}
	if plain, marked := structure(""), structure(markup); plain != marked || !strings.Contains(plain, "Table") {
		t.Errorf("with plain text: %s\nwith markup: %s", plain, marked)
	}
	for text, want := range map[string]string{"1. a": `1\. a`, "- a_b": `\- a_b`, "@team": "@&#8288;team"} {
		if got := escape(text); got != want {
			t.Errorf("escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCSV(t *testing.T) {
	results := sample(t, "")
	results.Audits[0].Candidates[0].Title = "\t=1+1;@A1"
	rows, err := csv.NewReader(strings.NewReader(render(t, "csv", collect(results)))).ReadAll()
	if err != nil || len(rows) != 6 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	if title, sameAs := rows[1][11], rows[2][len(rows[2])-1]; title != "'=1+1;'@A1" || sameAs != "FIND-limit" {
		t.Errorf("title %q, same fault as %q", title, sameAs)
	}
}

func BenchmarkFormats(b *testing.B) {
	audit := many(b, 10_000)
	for _, format := range Formats {
		b.Run(format.Name, func(b *testing.B) {
			for b.Loop() {
				render(b, format.Name, audit)
			}
		})
	}
}

func TestTheMatrixShowsWhereTargetsDiffer(t *testing.T) {
	target := func(name string, second record.AuditVerdict) *record.Results {
		results := &record.Results{Target: record.TargetInfo{ProjectName: name}}
		results.Properties = []record.Property{{ID: "P-same"}, {ID: "P-differs"}}
		results.Audits = []record.AuditItem{{PropertyID: "P-same", Verdict: record.NoFinding}}
		if second != "" {
			results.Audits = append(results.Audits, record.AuditItem{PropertyID: "P-differs", Verdict: second})
		}
		return results
	}
	var out strings.Builder
	if err := Summary(&out, collect(target("a", record.NoFinding), target("b", "")), Style{}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "holds  not checked  P-differs") || strings.Contains(out.String(), "P-same") {
		t.Errorf("the summary is:\n%s", &out)
	}
}

func TestVerdictsOnCodeThatIsGoneAreMarked(t *testing.T) {
	for _, root := range []string{"", "checkout"} {
		results := sample(t, "")
		results.Root = root
		audit := collect(results)
		var status, writeUp strings.Builder
		if Status(&status, audit, Style{}, false) != nil || WriteUp(&writeUp, audit, audit.Findings[0]) != nil {
			t.Fatal("cannot write")
		}
		texts := map[string]string{"status": status.String(), "write-up": writeUp.String(), "warnings": strings.Join(Warnings(audit), " ")}
		for _, format := range []string{"text", "markdown", "html", "sarif"} {
			texts[format] = render(t, format, audit)
		}
		for name, text := range texts {
			if said := strings.Contains(text, "could not be held against the present code"); said != (root == "") {
				t.Errorf("%s with the root %q: said = %v", name, root, said)
			}
		}
	}
}
