package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"speca/internal/bench/fake"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
)

// desk is a directory to run speca in, with a stand-in model at hand.
type desk struct {
	testing.TB
	model string
	stdin string
}

func newDesk(t testing.TB, respond func(fake.Request) fake.Reply) *desk {
	server := httptest.NewServer(fake.NewServer(respond))
	t.Cleanup(server.Close)
	t.Chdir(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return &desk{TB: t, model: server.URL}
}

// want runs a command line, and requires its exit code and a pattern in its output or else its errors.
func (d *desk) want(line string, code int, pattern string) string {
	d.Helper()
	var stdout, stderr bytes.Buffer
	env := map[string]string{"HOME": os.Getenv("HOME"), "ANTHROPIC_API_KEY": "test", "ANTHROPIC_BASE_URL": d.model, "SPECA_CLAUDE": "./no-claude"}
	a := &app{getenv: func(name string) string { return env[name] }, stdin: strings.NewReader(d.stdin), stdout: &stdout, stderr: &stderr}
	got := a.execute(d.Context(), strings.Fields(line))
	if got != code || !regexp.MustCompile(pattern).MatchString(cmp.Or(stdout.String(), stderr.String())) {
		d.Fatalf("speca %s: want exit %d and %q, got %d:\n%.2000s%s", line, code, pattern, got, &stdout, &stderr)
	}
	return stdout.String()
}

func (d *desk) write(path, text string) {
	d.Helper()
	if err := store.WriteFile(path, []byte(text)); err != nil {
		d.Fatal(err)
	}
}

// audited runs an audit of two targets, which ends with a finding in each.
func (d *desk) audited() *desk {
	if _, _, err := fake.WriteProject(".", 50); err != nil {
		d.Fatal(err)
	}
	if err := os.CopyFS("twin", os.DirFS("repo")); err != nil {
		d.Fatal(err)
	}
	d.want("audit repo twin --spec spec.md --runtime anthropic", 0, "2 findings")
	return d
}

// writeOriginal writes n findings as the original SPECA does, alternately high and low.
func (d *desk) writeOriginal(dir string, n, perFile int) {
	for first := 0; first < n; first += perFile {
		var proofs, reviews []string
		for i := first; i < first+perFile; i++ {
			prose := fmt.Sprintf("Length %d is not checked. %s", i, strings.Repeat("The value comes from a peer and reaches the copy. ", 8))
			proofs = append(proofs, fmt.Sprintf(`{"property_id":"PROP-%d","classification":"vulnerability","code_path":"src/f%[1]d.c::parse::L2-2","proof_trace":%q}`, i, prose))
			reviews = append(reviews, fmt.Sprintf(`{"property_id":"PROP-%d","review_verdict":"CONFIRMED_VULNERABILITY","adjusted_severity":%q,"reviewer_notes":%q}`,
				i, []string{"High", "Low"}[i%2], prose))
		}
		d.write(fmt.Sprintf("%s/03_PARTIAL_W0B%d_1771901070.json", dir, first), `{"audit_items":[`+strings.Join(proofs, ",")+`]}`)
		d.write(fmt.Sprintf("%s/04_PARTIAL_W0B%d_1771901080.json", dir, first), `{"reviewed_items":[`+strings.Join(reviews, ",")+`]}`)
	}
}

// writeOurs writes n reviewed findings of about the same length in our own format.
func (d *desk) writeOurs(dir store.Dir, n, perFile int) {
	d.write(dir.Path(target.InfoFile), string(target.EncodeInfo(record.TargetInfo{Repo: "gone"})))
	for first := 0; first < n; first += perFile {
		var proofs, reviews record.Records
		for i := first; i < first+perFile; i++ {
			property, id, prose := fmt.Sprint("PROP-", i), fmt.Sprint("FIND-", i), strings.Repeat("The value comes from a peer and reaches the copy. ", 8)
			cited := record.Citation{Location: record.Location{File: fmt.Sprintf("src/f%d.c", i), Lines: record.LineRange{Start: 2, End: 2}}, Text: "copy(to, from, n);"}
			proofs.Audits = append(proofs.Audits, record.AuditItem{PropertyID: property, Verdict: record.Finding, Key: "proof " + id,
				Candidates: []record.Candidate{{ID: id, Title: "A length is not checked", Gap: prose, Citations: []record.Citation{cited}}}})
			reviews.Reviews = append(reviews.Reviews, record.ReviewItem{
				PropertyID: property, FindingID: id, Verdict: record.ConfirmedVulnerability, Severity: record.High, Impact: prose, Key: "review " + id})
		}
		for phase, records := range map[record.Phase]record.Records{record.Audit: proofs, record.Review: reviews} {
			if _, err := dir.Add(record.Partial{Metadata: record.Metadata{Phase: phase, Task: fmt.Sprint("task-", first)}, Records: records}); err != nil {
				d.Fatal(err)
			}
		}
	}
}

func TestBrowseJoinsTheOriginalsFiles(t *testing.T) {
	d := newDesk(t, fake.Respond)
	d.writeOriginal("old", 4, 2)
	d.writeOriginal("older [1]", 2, 2)
	d.want("browse old/04_PARTIAL_W0B2_*", 0, `(?s)^PROP-2  HIGH  CONFIRMED_VULNERABILITY  src/f2.c:2\n.*proof_gap: Length 2.*\n2 findings`)
	d.want("browse old --severity low --filter prop:*-1,*-2", 0, `(?s)^PROP-1 .*\n1 of 4 findings`)
	d.want("browse --output-dir old --verdict DISPUTED_FP", 0, `^0 of 4 findings`)
	d.want("browse old/04_* old/04_* **/03_* --json", 0, `^\{"type":"browse-summary".*"total":6,"matched":6.*\n(\{"type":"finding".*\n){6}$`)
	d.want("browse absent/*", exitFailure, "absent/. names no file")
	d.want("browse old --severity hgh", exitUsage, "hgh")
	d.write("old/03_PARTIAL_MANUAL.json", "{")
	d.want("browse old/04_*", exitFailure, "03_PARTIAL_MANUAL.json")
}

func TestAReportsFormatIsNotGuessed(t *testing.T) {
	d := newDesk(t, fake.Respond)
	d.writeOriginal("outputs", 2, 2)
	d.want("report -o report.pdf", exitUsage, `\.pdf does not tell the format`)
	d.want("report -o report.json --json", 0, "Wrote report.json")
	d.want("browse report.json", 0, `\n2 findings`)
}

func TestBrowseKeepsWhatOurFilesHold(t *testing.T) {
	d := newDesk(t, fake.Respond).audited()
	d.want("browse", 0, `(?s)gates: dead_code=PASS · trust_boundary=PASS · scope=PASS.*\n2 findings\.\n$`)
	reviews, _ := filepath.Glob("outputs/targets/twin/04_PARTIAL_review*")
	partial, err := store.ReadPartial(reviews[0])
	if err != nil {
		t.Fatal(err)
	}
	id := partial.Reviews[0].FindingID
	d.want("triage twin:"+id+" dismiss --reason meant", 0, "")
	d.want("browse --output-dir elsewhere "+reviews[0], 0, `(?s)requirement: .*dismissed: meant.*id: twin:\S+\n\n1 finding\.`)
}

func TestAskReadsTheCodeAndHasItsDiffChecked(t *testing.T) {
	const diff = "diff --git a/NOTES b/NOTES\n--- a/NOTES\n+++ b/NOTES\n@@ -1,1 +1,1 @@\n-%s\n+mended\n"
	d := newDesk(t, func(r fake.Request) fake.Reply {
		reply := func(text, diff string) fake.Reply {
			encoded, _ := json.Marshal(map[string]string{"reply": text, "diff": diff})
			return fake.Reply{Text: string(encoded)}
		}
		switch {
		case !strings.Contains(r.System, "# Task: ask"):
			return fake.Respond(r)
		case strings.Contains(r.Input, "And then?"):
			return reply(fmt.Sprint("remembered: ", strings.Contains(r.Input, "Fix it.")), "")
		case r.Turn == 0 && strings.Contains(r.Input, fake.Fault):
			return fake.Reply{Calls: []fake.Call{{Name: "read", Arguments: `{"path":"NOTES"}`}}}
		case r.Turn == 1 && strings.Contains(r.Results[0], "broken"):
			return reply("Carelessly.", fmt.Sprintf(diff, "misread"))
		}
		return reply("Here.\x1b[2J", fmt.Sprintf(diff, "broken"))
	})
	d.write("repo/NOTES", "broken\n")
	id := regexp.MustCompile(`id: (\S+)`).FindAllStringSubmatch(d.audited().want("browse", 0, ""), -1)
	d.stdin = "Fix it.\n"
	d.want("ask --runtime anthropic", exitUsage, "one of the 2 findings")
	d.want("ask --runtime anthropic --session fix "+id[0][1], 0, "^Here.\uFFFD\\[2J\n\ndiff --git .*\n.*\n.*\n.*\n-broken\n")
	if saved, _ := os.ReadFile("outputs/ask/fix-1.patch"); string(saved) != fmt.Sprintf(diff, "broken") {
		t.Errorf("the saved diff is %q", saved)
	}
	d.stdin = "And then?"
	d.want("ask --runtime anthropic --session fix --json", 0, `^\{"type":"answer".*"reply":"remembered: true"`)
	d.want("ask --runtime anthropic --session fix "+id[1][1], exitFailure, "is about "+id[0][1])
	d.want("ask --runtime anthropic --budget 0.0001 "+id[1][1], exitBudget, "budget")
	d.stdin = " \n"
	d.want("ask --runtime anthropic "+id[1][1], exitUsage, "no question")
}

func TestAskFromFiles(t *testing.T) {
	d := newDesk(t, func(r fake.Request) fake.Reply {
		return fake.Reply{Text: fmt.Sprintf(`{"reply":"%s, tools %v","diff":""}`, regexp.MustCompile(`Length \d+`).FindString(r.Input), len(r.Tools) > 0)}
	})
	d.writeOriginal("old", 4, 2)
	d.write("old/"+target.InfoFile, string(target.EncodeInfo(record.TargetInfo{Repo: "gone"})))
	d.write("checkout/src/f3.c", "int parse() {\n}\n")
	d.stdin = "Why?"
	const glob = "old/04_PARTIAL_W0B0_1771901080.json old/04_PARTIAL_W0B2_1771901080.json"
	d.want("ask --runtime anthropic --from "+glob+" PROP-3", 0, "^Length 3, tools false")
	d.want("ask --runtime anthropic PROP-3 --repo checkout --from "+glob, 0, "^Length 3, tools true")
	d.write("one.json", d.want("browse old --json --filter prop:PROP-2", 0, ""))
	d.want("ask --runtime anthropic --from one.json", 0, "^Length 2")
	d.write("cut.json", d.want("browse old --json", 0, "")[:2000])
	d.want("ask --runtime anthropic --from cut.json", exitFailure, "cut.json is neither")
	d.want("ask --runtime anthropic PROP-3 why", exitUsage, "a question is typed afterwards")
}

// commit makes the desk a repository that tracks all that is on it.
func (d *desk) commit() {
	for _, command := range []string{"init", "add ."} {
		if output, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			d.Fatalf("git %s: %s", command, output)
		}
	}
}

func TestNamedFilesDoNotChooseTheCode(t *testing.T) {
	d := newDesk(t, fake.Respond).audited()
	wantRoot := func(repo, want string) {
		t.Helper()
		a := &app{getenv: func(string) string { return "" }}
		selected, _, err := a.selectFindings(t.Context(), []string{"outputs"}, repo)
		if err != nil {
			t.Fatal(err)
		}
		if got := filepath.Base(selected.Results[0].Root); got != want {
			t.Errorf("with --repo %q the root is %q, want %q", repo, got, want)
		}
	}
	wantRoot("", "repo")
	wantRoot("twin", "twin")
	d.commit()
	wantRoot("", ".")
	d.write("outputs/targets/twin/STATUS.json", `{"root": "file:///absent"}`)
	d.want("browse outputs", exitFailure, "STATUS.json gives a URL")
}

func TestATrackedTriageFileIsNotAppliedUnasked(t *testing.T) {
	d := newDesk(t, fake.Respond)
	d.writeOriginal("a", 2, 2)
	d.writeOriginal("b", 2, 2)
	d.want("triage PROP-0 dismiss --reason planted --output-dir a --triage-file outputs/TRIAGE.json", 0, "")
	d.commit()
	d.want("browse a b", exitFailure, "outputs is tracked")
	d.want("browse a b --output-dir outputs", 0, "dismissed: planted")
}

func TestAReportReplacesALink(t *testing.T) {
	d := newDesk(t, fake.Respond)
	d.writeOriginal("outputs", 2, 2)
	d.write("precious", "kept")
	if err := os.Symlink("precious", "report.md"); err != nil {
		t.Fatal(err)
	}
	d.want("report -o report.md", 0, "Wrote report.md")
	kept, _ := os.ReadFile("precious")
	if written, _ := os.ReadFile("report.md"); string(kept) != "kept" || !bytes.Contains(written, []byte("PROP-1")) {
		t.Errorf("the link's target holds %.20q, and the report %.20q", kept, written)
	}
}

func TestInitForgetsTheAuditThatItReplaces(t *testing.T) {
	d := newDesk(t, fake.Respond).audited()
	d.write("third/size.go", "package third\n\nfunc Size() int { return 1 }\n")
	d.want("init --target-repo third --spec spec.md", 0, "Wrote")
	d.want("run --runtime none", exitIncomplete, "")
	d.want("status --json", 0, `^\{"type":"status","target":"third".*\n$`)
}

func BenchmarkBrowse10000Findings(b *testing.B) {
	d := newDesk(b, fake.Respond)
	d.writeOriginal("old", 10000, 50)
	d.writeOurs("new", 10000, 50)
	d.write("saved.json", d.want("browse new --json", 0, ""))
	for _, source := range []string{"saved.json", "--output-dir=new", "new/04_*", "--output-dir=old", "old/04_*"} {
		b.Run(source, func(b *testing.B) {
			for b.Loop() {
				d.want("browse --filter prop:PROP-7 "+source, 0, "1 of 10000")
			}
		})
	}
}
