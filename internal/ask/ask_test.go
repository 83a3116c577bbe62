package ask

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"speca/internal/finding"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

// scripted gives one answer to every call, if the call's own check lets it.
type scripted struct {
	answer answer
	calls  []task.Call
}

func (*scripted) Model(record.Phase) task.Model { return task.Model{Context: 1000} }

func (s *scripted) Answer(_ context.Context, call task.Call) (task.Answer, error) {
	s.calls = append(s.calls, call)
	raw, _ := json.Marshal(s.answer)
	if err := call.Check(raw); err != nil {
		return task.Answer{}, errors.Join(task.ErrRefused, err)
	}
	return task.Answer{JSON: raw, Model: "scripted"}, nil
}

var files = map[string]string{"a.go": "one\ntwo\nthree\n", "dos.go": "one\r\ntwo\r\nthree\r\n", "picture.png": "\x00\x01",
	"mixed.go": "one\ntwo\nthree\r\nfour\n", "twice.go": "top\none\ntwo\nthree\nmiddle\none\ntwo\nthree\nend\n"}

func converse(t *testing.T, given answer) (*Conversation, *scripted) {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	tree, err := target.Open(t.Context(), target.Options{Repo: root})
	if err != nil {
		t.Fatal(err)
	}
	session, err := OpenSession(t.TempDir(), "talk")
	if err != nil {
		t.Fatal(err)
	}
	runtime := &scripted{answer: given}
	return &Conversation{Runtime: runtime, Finding: "the finding", Tree: tree, Session: session}, runtime
}

func change(file, hunk string) string {
	return strings.ReplaceAll("diff --git a/F b/F\n--- a/F\n+++ b/F\n", "F", file) + hunk
}

func create(file, mode string) string {
	return strings.ReplaceAll("diff --git a/F b/F\nnew file mode "+mode+"\n--- /dev/null\n+++ b/F\n@@ -0,0 +1 @@\n+new\n", "F", file)
}

const hunk = "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n"

func TestAcceptedDiffsApplyWithGitAndChangeNothing(t *testing.T) {
	for name, test := range map[string]struct{ diff, file, want string }{
		"change":           {change("a.go", hunk), "a.go", "one\n2\nthree\n"},
		"no final newline": {strings.TrimSuffix(change("a.go", hunk), "\n"), "a.go", "one\n2\nthree\n"},
		"fenced":           {"```diff\n" + change("a.go", hunk) + "```", "a.go", "one\n2\nthree\n"},
		"CRLF file":        {change("dos.go", hunk), "dos.go", "one\r\n2\r\nthree\r\n"},
		"mixed line ends":  {change("mixed.go", "@@ -1,4 +1,5 @@\n one\n-two\n+2\n three\n+3\n four\n"), "mixed.go", "one\n2\nthree\r\n3\r\nfour\n"},
		"new file":         {change("a.go", hunk) + create("sub/a_test.go", "100644"), "sub/a_test.go", "new\n"},
		"numbers off":      {change("a.go", strings.Replace(hunk, "-1,3 +1,3", "-40,3 +40,3", 1)), "a.go", "one\n2\nthree\n"},
		"nearest of two": {change("twice.go", strings.Replace(hunk, "-1,3 +1,3", "-5,3 +5,3", 1)), "twice.go",
			"top\none\ntwo\nthree\nmiddle\none\n2\nthree\nend\n"},
		"both, in order": {change("twice.go", "@@ -1,3 +1,4 @@\n one\n+1\n two\n three\n"+hunk), "twice.go",
			"top\none\n1\ntwo\nthree\nmiddle\none\n2\nthree\nend\n"},
		"at the end": {change("a.go", "@@ -2,2 +2,2 @@\n two\n-three\n+3\n"), "a.go", "one\ntwo\n3\n"},
	} {
		t.Run(name, func(t *testing.T) {
			conversation, _ := converse(t, answer{"Here.", test.diff})
			turn, err := conversation.Ask(t.Context(), "Fix it.")
			if err != nil {
				t.Fatal(err)
			}
			root := conversation.Tree.Root
			if entries, _ := os.ReadDir(root); len(entries) != len(files) {
				t.Errorf("the target now has %d entries", len(entries))
			}
			for name, want := range files {
				if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != want {
					t.Errorf("asking changed %s to %q", name, got)
				}
			}
			if output, err := exec.Command("git", "-C", root, "apply", turn.DiffFile).CombinedOutput(); err != nil {
				t.Fatalf("git apply: %s\n%s", output, turn.Diff)
			}
			if got, _ := os.ReadFile(filepath.Join(root, test.file)); string(got) != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestADiffAppliesInASubdirectoryOfARepository(t *testing.T) {
	conversation, _ := converse(t, answer{"Here.", change("a.go", hunk) + create("b.go", "100644")})
	root := conversation.Tree.Root
	if output, err := exec.Command("git", "init", filepath.Dir(root)).CombinedOutput(); err != nil {
		t.Fatalf("git init: %s", output)
	}
	turn, err := conversation.Ask(t.Context(), "Fix it.")
	if err != nil {
		t.Fatal(err)
	}
	output, _ := exec.Command("git", "-C", root, "apply", turn.DiffFile).CombinedOutput()
	for name, want := range map[string]string{"a.go": "one\n2\nthree\n", "b.go": "new\n"} {
		if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != want {
			t.Errorf("%s is %q after:\n%s%s", name, got, turn.Diff, output)
		}
	}
}

func TestBadDiffsAreRefusedWithTheCause(t *testing.T) {
	for diff, want := range map[string]string{
		change("a.go", strings.Replace(hunk, "three", "four", 1)):      "does not apply at line 3",
		change("a.go", strings.Replace(hunk, "-1,3", "-1,9", 1)):       "line counts",
		change("a.go", "@@ -1,2 +1,2 @@\n one\n-two\n+2\n"):            "context after",
		change("a.go", hunk+hunk):                                      "overlaps",
		change("b.go", hunk):                                           "no such file",
		change("a.go", hunk) + change("a.go", hunk):                    "twice",
		"Change two to 2.":                                             "diff --git",
		create("a.go", "100644"):                                       "exists",
		create("picture.png", "100644"):                                "exists",
		create("../out.go", "100644"):                                  "inside the target",
		create(".git/config", "100644"):                                "inside the target",
		create("link", "120000"):                                       "only lines of text",
		"diff --git a/a.go b/b.go\nrename from a.go\nrename to b.go\n": "only lines of text",
	} {
		conversation, _ := converse(t, answer{"Here.", diff})
		_, err := conversation.Ask(t.Context(), "Fix it.")
		if !errors.Is(err, task.ErrRefused) || !strings.Contains(err.Error(), want) || len(conversation.Session.Turns) > 0 {
			t.Errorf("%s: got %v, want a refusal with %q", diff, err, want)
		}
	}
}

func TestWithoutTheCodeThereAreNoToolsAndNoDiff(t *testing.T) {
	conversation, runtime := converse(t, answer{"Here.", change("a.go", hunk)})
	conversation.Tree = nil
	if _, err := conversation.Ask(t.Context(), "Fix it."); !errors.Is(err, task.ErrRefused) {
		t.Errorf("an unchecked diff gave %v", err)
	}
	if kind := runtime.calls[0].Kind; kind.Tools || !strings.HasPrefix(kind.Prompt, "# Task: ask\n") {
		t.Errorf("tools %v, prompt %.20q", kind.Tools, kind.Prompt)
	}
}

func TestASessionResumesWithItsLatestTurns(t *testing.T) {
	conversation, runtime := converse(t, answer{Reply: strings.Repeat("long ", 70)})
	for _, question := range []string{"first?", "second?", "third?", "fourth?"} {
		if _, err := conversation.Ask(t.Context(), question); err != nil {
			t.Fatal(err)
		}
		var err error
		if conversation.Session, err = OpenSession(filepath.Dir(conversation.Session.dir), "talk"); err != nil {
			t.Fatal(err)
		}
	}
	data := runtime.calls[3].Input.Data
	second, third, fourth := strings.Index(data, "second?"), strings.Index(data, "third?"), strings.Index(data, "fourth?")
	if len(conversation.Session.Turns) != 4 || strings.Contains(data, "first?") || second < 0 || third < second || fourth < third {
		t.Errorf("%d turns saved, and the last call carried:\n%s", len(conversation.Session.Turns), data)
	}
	if _, err := conversation.Ask(t.Context(), strings.Repeat("why ", 400)); err == nil || len(runtime.calls) != 4 {
		t.Errorf("a question too long for the model was sent: %v", err)
	}
}

func TestASessionNameIsNotAPath(t *testing.T) {
	for _, name := range []string{"", "..", "../x", "a/b", "/x"} {
		if _, err := OpenSession(t.TempDir(), name); err == nil {
			t.Errorf("%q was taken", name)
		}
	}
}

func TestContextKeepsToItsLimit(t *testing.T) {
	results := &record.Results{Spec: record.Specification{Documents: []record.Document{{Sections: []record.Section{
		{Text: strings.Repeat("é", 500), Statements: []record.Statement{{ID: "S", Quote: "It MUST hold."}}},
	}}}}}
	results.Properties = []record.Property{{ID: "P", Covers: "S"}}
	results.Audits = []record.AuditItem{{PropertyID: "P", Verdict: record.Finding, Candidates: []record.Candidate{{ID: "F", Gap: "the gap"}}}}
	audit := finding.Collect([]*record.Results{results}, finding.Triage{})
	for _, limit := range []int{500, 501, 5000} {
		text := Context(audit, audit.Findings[0], limit)
		if len(text) > limit || !utf8.ValidString(text) || !strings.Contains(text, "the gap") || strings.HasSuffix(text, cutMark) != (limit < 1000) {
			t.Errorf("limit %d gave %d bytes:\n%s", limit, len(text), text)
		}
	}
}
