package tui

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/record"
)

// listing has n findings, alternately high and low, whose every text ends with suffix.
func listing(n int, root, suffix string) Listing {
	results := &record.Results{Root: root, Target: record.TargetInfo{ProjectName: "project" + suffix}}
	section := record.Section{}
	for i := range n {
		id := fmt.Sprint(i, suffix)
		section.Statements = append(section.Statements, record.Statement{ID: id, Spec: "spec.md", Section: id, Quote: "It MUST check " + id})
		results.Properties = append(results.Properties, record.Property{ID: "PROP-" + id, Covers: id, Description: "checks " + id})
		cited := record.Citation{Location: record.Location{File: "f" + id + ".go", Lines: record.LineRange{Start: 2, End: 2}}, Text: "\tuse(input)" + suffix}
		results.Audits = append(results.Audits, record.AuditItem{PropertyID: "PROP-" + id, Verdict: record.Finding, Candidates: []record.Candidate{
			{ID: "FIND-" + id, Title: "title " + id, Gap: "gap " + id, Citations: []record.Citation{cited, cited}},
		}})
		results.Reviews = append(results.Reviews, record.ReviewItem{
			PropertyID: "PROP-" + id, FindingID: "FIND-" + id, Verdict: record.ConfirmedVulnerability, Severity: []record.Severity{record.High, record.Low}[i%2],
			Gates: []record.GateResult{{Gate: record.DeadCode, Passed: true, Reason: "called " + id}},
		})
	}
	results.Spec.Documents = []record.Document{{Sections: []record.Section{section}}}
	var triage finding.Triage
	return Listing{Audit: finding.Collect([]*record.Results{results}, triage), Decide: func(audit *finding.Audit, f finding.Finding, action finding.Action, reason string) (*finding.Audit, error) {
		err := triage.Decide(audit, f, action, reason)
		return finding.Collect([]*record.Results{results}, triage), err
	}}
}

// typeKeys presses each character as a key: \r is Enter and \x1b is Esc.
func typeKeys(b *browser, keys string) string {
	for _, key := range keys {
		press := tea.KeyPressMsg{Code: key}
		if key >= ' ' {
			press.Text = string(key)
		}
		b.Update(press)
	}
	return ansi.Strip(b.View().Content)
}

func TestTheRequirementStandsBesideTheCodeInItsFile(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{"f0.go": "before()\r\n\tuse(input)\r\nafter()\r\n", "f1.go": "rewritten()\nsince()\n"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	b := newBrowser(listing(2, root, ""))
	b.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	wantAll(t, strings.Join(strings.Fields(typeKeys(b, "")), " "), "It MUST check 0 │ 1 before()", "▶ 2 use(input)", "3 after()", "Gap gap 0", "✓ dead code: called 0")
	if view := typeKeys(b, "j"); strings.Contains(view, "since()") || !strings.Contains(view, "use(input)") {
		t.Errorf("a changed file was shown as the evidence:\n%s", view)
	}
}

func TestFiltering(t *testing.T) {
	b := newBrowser(listing(6, "", ""))
	wantAll(t, typeKeys(b, "/severity:low"), "3 of 6 findings", "gap 1")
	wantAll(t, typeKeys(b, "\x1b"), "project · 6 findings")
	wantAll(t, typeKeys(b, "/colour:red\r"), "is not a key")
	wantAll(t, typeKeys(b, "\x1b/absent\r"), "No finding matches")
	wantAll(t, typeKeys(b, "adej\r\x1b"), "project · 6 findings")
}

func TestTriage(t *testing.T) {
	b := newBrowser(listing(3, "", ""))
	wantAll(t, typeKeys(b, "d\r"), "needs a reason")
	wantAll(t, typeKeys(b, "by design\r"), "FIND-0 dismissed", "gap 2")
	wantAll(t, typeKeys(b, "a\r"), "FIND-2 accepted", "gap 2")
	wantAll(t, typeKeys(b, "G"), "dismissed: by design")
	wantAll(t, typeKeys(b, "u"), "FIND-0 reopened", "gap 0")
}

func TestPicking(t *testing.T) {
	b := newBrowser(listing(3, "", ""))
	b.picking = true
	if typeKeys(b, "dj\r"); b.picked == nil || b.picked.ID != "FIND-2" {
		t.Errorf("picked %v", b.picked)
	}
}

func TestNoKeysOrTextBreakTheScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const keys = "jjjkknpgG b\r\r\x1b\x1b/?adue1"
	b := newBrowser(listing(30, "", hostile))
	for range 3000 {
		if random.IntN(20) == 0 {
			b.Update(tea.WindowSizeMsg{Width: 1 + random.IntN(160), Height: 1 + random.IntN(50)})
		}
		typeKeys(b, string(keys[random.IntN(len(keys))]))
		wantFit(t, b.View().Content, b.width, b.height)
	}
}

func TestTheEditorGetsTheFileAsAnArgument(t *testing.T) {
	root := t.TempDir()
	f := listing(1, root, " $(x); '").Audit.Findings[0]
	path := filepath.Join(root, f.Anchor().File)
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	command, err := editorCommand(`printf '%s|'`, f)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := command.Output(); string(got) != "+2|"+path+"|" {
		t.Errorf("the editor got %q (%v)", got, err)
	}
	f.Citations[0].File = "../" + filepath.Base(root) + "/" + f.Anchor().File
	if _, err := editorCommand("vi", f); err == nil {
		t.Error("a path that leaves the target was opened")
	}
}

func TestHighlighting(t *testing.T) {
	for _, test := range []struct{ file, line, want string }{
		{"a.go", `if f("//") { // 1`, ink.Magenta.On("if") + " " + ink.Blue.On("f") + "(" + ink.Green.On(`"//"`) + ") { " + ink.Faint.On("// 1")},
		{"a.py", `x // 2 # half`, "x // " + ink.Cyan.On("2") + " " + ink.Faint.On("# half")},
		{"a.rs", `&'a T, &'a U`, `&'a T, &'a U`},
	} {
		if got := newHighlighter(test.file).line(test.line); got != test.want {
			t.Errorf("%s: got %q, want %q", test.line, got, test.want)
		}
	}
}

func FuzzHighlightingKeepsTheText(f *testing.F) {
	f.Add("a.c", `/* é */ "a\"b" 'c' "open\`)
	f.Fuzz(func(t *testing.T, file, line string) {
		line = ink.Printable(line)
		if got := ansi.Strip(newHighlighter(file).line(line)); got != line {
			t.Errorf("%q became %q", line, got)
		}
	})
}

func BenchmarkOpen10000Findings(b *testing.B) {
	findings := listing(10000, "", "")
	for b.Loop() {
		newBrowser(findings).View()
	}
}
