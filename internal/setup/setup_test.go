package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

func read(t *testing.T, name, content string) (Source, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), file, "")
}

func TestListOfPaths(t *testing.T) {
	for _, content := range []string{
		"./src/A.sol\nlib\nmy code/B.sol",
		"\uFEFF# in scope\r\n\r\nsrc\\A.sol  # 120 lines\r\n lib \r\n\"my code/B.sol\",\r\n",
		"- `src/A.sol`\n- lib\n- my code/B.sol\n",
		`{"in_scope": ["src/A.sol", "./lib", "./my code/B.sol"]}`,
	} {
		source, err := read(t, "scope.txt", content)
		stored, _ := target.ParseScope(target.EncodeScope(source.Scope))
		if got := strings.Join(stored.InPaths, ","); got != "src/A.sol,lib,my code/B.sol" || len(source.Scope.Rubric) == 0 {
			t.Errorf("%q: got %s, %v", content, got, err)
		}
	}
	for content, want := range map[string]string{"# nothing\n": "lists no path", "a.go\nsrc/[a\n": "line 2", "{\n oops": "line 2, column 2"} {
		if _, err := read(t, "scope.txt", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", content, err, want)
		}
	}
}

func TestPageFromAServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "# Contest\n\nThe owner is trusted.\n\n| File | Lines |\n|-|-|\n| src/A.sol | 12 |\n")
	}))
	defer server.Close()
	source, err := Read(t.Context(), server.URL+"/README.md", "")
	if !strings.Contains(source.Page, "The owner is trusted.") || !strings.Contains(source.Page, "src/A.sol") {
		t.Errorf("got %q, %v", source.Page, err)
	}
}

// scripted gives the first of its answers that passes the check, and keeps the reasons for refusing the others.
type scripted struct {
	answers []string
	refused []string
}

func (*scripted) Model(record.Phase) task.Model { return task.Model{Name: "scripted", Context: 1000} }

func (s *scripted) Answer(_ context.Context, call task.Call) (task.Answer, error) {
	for _, answer := range s.answers {
		err := call.Check(json.RawMessage(answer))
		if err == nil {
			return task.Answer{JSON: json.RawMessage(answer)}, nil
		}
		s.refused = append(s.refused, err.Error())
	}
	return task.Answer{}, task.ErrRefused
}

func TestDraftTakesOnlyPathsThatThePageHas(t *testing.T) {
	runtime := &scripted{answers: []string{
		`{"in_scope_paths": ["src/Invented.sol"]}`,
		`{"roles": [{"name": "owner", "trust_level": "mostly"}]}`,
		`{"in_scope_paths": ["./src/my_vault.sol"], "roles": [{"name": "owner", "trust_level": "trusted"}], "known_issues": ["rounding"]}`,
	}}
	scope, _, err := Draft(t.Context(), runtime, `In scope: src/my\_vault.sol`)
	if got := fmt.Sprint(scope.InPaths, scope.Trust, scope.KnownIssues, len(scope.Rubric)); got != "[src/my_vault.sol] [{owner TRUSTED }] [rounding] 5" {
		t.Errorf("got %s, %v", got, err)
	}
	if len(runtime.refused) != 2 || !strings.Contains(runtime.refused[0], "is not on the page") {
		t.Errorf("refused: %q", runtime.refused)
	}
	if _, _, err := Draft(t.Context(), runtime, strings.Repeat("long ", 1000)); err == nil || !strings.Contains(err.Error(), "too long") {
		t.Errorf("a long page gave %v", err)
	}
}

func TestSpecsHoldFromAnyDirectory(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.WriteFile("my spec.md", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	got, err := Specs([]string{"my spec.md", "rfc6455, https://example.com/a"})
	if want := filepath.Join(dir, "my spec.md") + " rfc6455 https://example.com/a"; strings.Join(got, " ") != want {
		t.Errorf("got %q, %v", got, err)
	}
	for _, wrong := range []string{"docs", "rfc6455.txt", "https://me:secret@example.com/a"} {
		if _, err := Specs([]string{wrong}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", wrong, err)
		}
	}
}

func FuzzParseList(f *testing.F) {
	f.Add("# c\n- `a/b.go` # d\n./e\n")
	f.Fuzz(func(t *testing.T, text string) {
		if scope, isList, err := parseList(text); isList && err == nil && len(scope.InPaths) == 0 {
			t.Error("an empty list would put everything in scope")
		}
	})
}
