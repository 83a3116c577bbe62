package cli

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"speca/internal/bench/fake"
	"speca/internal/store"
	"speca/internal/target"
)

func TestInitUsesADraftOnlyOnceItIsAccepted(t *testing.T) {
	const draft = `{"program_name": "Vault", "in_scope_paths": ["src/vault.go"], "roles": [{"name": "owner", "trust_level": "TRUSTED"}], "known_issues": ["Fees round down"]}`
	server := httptest.NewServer(fake.NewServer(func(fake.Request) fake.Reply { return fake.Reply{Text: draft} }))
	defer server.Close()
	t.Chdir(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for name, text := range map[string]string{"src/vault.go": "package vault\n", "contest.md": "Only src/vault.go is in scope. The owner is trusted.\n"} {
		if err := store.WriteFile(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	env := map[string]string{"OPENAI_BASE_URL": server.URL + "/v1", "OPENAI_API_KEY": "test", "SPECA_CLAUDE": "./no-claude"}
	initialise := func(want int, args string) {
		t.Helper()
		var out strings.Builder
		a := &app{getenv: func(name string) string { return env[name] }, stdout: &out, stderr: &out}
		if code := a.execute(t.Context(), strings.Fields("init --non-interactive --runtime openai "+args)); code != want {
			t.Fatalf("%s: exit code %d, want %d\n%s", args, code, want, &out)
		}
	}

	initialise(exitIncomplete, "--scope contest.md")
	if entries, _ := os.ReadDir("outputs"); len(entries) != 1 || entries[0].Name() != draftFile {
		t.Fatalf("before the draft is accepted, the output directory has %v", entries)
	}
	initialise(0, "--scope outputs/"+draftFile)
	initialise(0, "--scope contest.md --yes --output-dir unread")
	for _, dir := range []string{"outputs", "unread"} {
		scope, err := target.ReadScope(filepath.Join(dir, target.ScopeFile))
		if got := fmt.Sprint(scope.InPaths, scope.Trust, scope.KnownIssues); got != "[src/vault.go] [{owner TRUSTED }] [Fees round down]" {
			t.Errorf("%s: got %s, %v", dir, got, err)
		}
	}
}
