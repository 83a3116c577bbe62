package cli

import (
	"bytes"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"speca/internal/bench/fake"
)

// These commands look for programs, so the test has a PATH of its own.
func TestSettingUpAModel(t *testing.T) {
	const key = "dummy-key-0123456789"
	server := httptest.NewServer(fake.NewServer(func(request fake.Request) fake.Reply {
		if request.Key != key {
			return fake.Reply{Fault: fake.BadKey}
		}
		return fake.Respond(request)
	}))
	defer server.Close()
	home, bin := t.TempDir(), t.TempDir()
	t.Setenv("PATH", bin)
	t.Chdir(home)
	env := map[string]string{"HOME": home, "ANTHROPIC_BASE_URL": server.URL, "OPENAI_BASE_URL": server.URL + "/v1"}
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(command, stdin string, code int, words ...string) {
		t.Helper()
		var output bytes.Buffer
		a := &app{getenv: func(name string) string { return env[name] }, stdin: strings.NewReader(stdin), stdout: &output, stderr: &output}
		got := a.execute(t.Context(), strings.Fields(command))
		for _, want := range words {
			if got != code || !strings.Contains(output.String(), want) || strings.Contains(output.String(), "dummy-key") {
				t.Errorf("speca %s: want exit code %d and %q, got %d and\n%s", command, code, want, got, &output)
			}
		}
	}

	expect("doctor", "", 1, "[fail] git", "[fail] credential", "speca auth login", "--runtime openai", "[skip] model", "[skip] configuration", "[ok] output")
	write(filepath.Join(bin, "git"), "#!/bin/sh\necho git version 2\n")
	expect("doctor --runtime agent --json", "", 0, `{"type":"check","name":"git","status":"ok"`)
	expect("doctor --list-runtimes", "", 0, "claude     not set up", "set GEMINI_API_KEY", "agent      usable")
	expect("auth status", "", 1, "no model is configured")
	expect("auth login", "", 1, "no key was given")

	expect("auth login --api-key dummy-key-that-is-wrong", "", 0, "Runs use anthropic")
	expect("doctor --ping", "", 1, "[ok] credential", "[ok] model: ", "[fail] ping", "HTTP 401", "auth.json")
	expect("auth login --runtime codex", "\ufeff"+key+"\r\n", 0, "Runs use openai")
	expect("doctor --ping --model 02C=small,04=large --price 1,2", "", 0, "for 02c, small ($1 in", "for 04, large", "answered")
	expect("auth status --json", "", 0, `"runtime":"openai"`)

	write(filepath.Join(bin, "claude"), "#!/bin/sh\nexit 1\n")
	expect("auth login --mode max", "", 1, "claude auth login")
	write(filepath.Join(bin, "claude"), "#!/bin/sh\n")
	expect("auth login --mode max", "", 0, "Runs use claude", "its own login")

	write("TARGET_INFO.json", "{")
	write("03_PARTIAL_1.json", "{")
	expect("doctor --output-dir .", "", 1, "[fail] configuration: TARGET_INFO.json", "[fail] output directory: 03_PARTIAL_1.json")
	expect("doctor --output-dir TARGET_INFO.json/x", "", 1, "cannot write")
	for _, flag := range []string{"--budget -1", "--budget NaN", "--max-concurrent 0", "--price 3", "--model 05=x", "--model 03=", "--runtime copilot"} {
		expect("doctor "+flag, "", 2, strings.Fields(flag)[0])
	}
}
