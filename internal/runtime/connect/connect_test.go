package connect

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"speca/internal/record"
	"speca/internal/task"
)

// newEnv is an environment with an empty home and no programs.
func newEnv(t *testing.T, settings string) Env {
	t.Setenv("PATH", t.TempDir())
	variables := map[string]string{"HOME": t.TempDir()}
	for setting := range strings.SplitSeq(settings, ";") {
		name, value, _ := strings.Cut(setting, "=")
		variables[name] = value
	}
	return func(name string) string { return variables[name] }
}

// Planning contacts nobody, so these cases may name the providers' real addresses.
func TestPlan(t *testing.T) {
	for _, c := range []struct {
		env     string
		options Options
		want    string
	}{
		{"OPENAI_API_KEY=SECRET;GEMINI_API_KEY=SECRET", Options{}, ErrNoModel.Error()},
		{"ANTHROPIC_API_KEY= SECRET\r\n", Options{}, "anthropic (https://api.anthropic.com), with the key in ANTHROPIC_API_KEY: claude-sonnet-5-6 ($2 in, $10 out per million tokens); for 02c, claude-haiku-5-5"},
		{"ANTHROPIC_API_KEY=SECRET", Options{Model: "Opus"}, "claude-opus-5-6 ($4 in, $20 out per million tokens)."},
		{"ANTHROPIC_API_KEY=SECRET", Options{Phases: map[record.Phase]string{record.Audit: "opus"}}, "for 03, claude-opus-5-6"},
		{"ANTHROPIC_API_KEY=SECRET", Options{Price: &task.Price{Input: 7}}, "($7 in, $0 out per million tokens); for 02c, claude-haiku-5-5 ($0.1 in"},
		{"ANTHROPIC_API_KEY=SECRET", Options{Phases: map[record.Phase]string{record.Review: "new"}}, `the price of "new" is not known`},
		{`ANTHROPIC_API_KEY="SECRET"`, Options{}, "quotation mark"},
		{"", Options{Runtime: "anthropic"}, "set ANTHROPIC_API_KEY"},
		{"ANTHROPIC_BASE_URL=http://127.0.0.1:1", Options{Runtime: "anthropic"}, "set ANTHROPIC_API_KEY"},
		{"GEMINI_BASE_URL=http://127.0.0.1:1", Options{Runtime: "gemini"}, "set GEMINI_API_KEY"},
		{"OPENAI_BASE_URL=https://gateway.example/v1", Options{Runtime: "openai"}, "set OPENAI_API_KEY"},
		{"OPENAI_BASE_URL=http://10.0.0.2/v1", Options{Runtime: "openai"}, "with no key"},
		{"", Options{Runtime: "api"}, "set API_RUNNER_API_KEY"},
		{"API_RUNNER_BASE_URL=https://gpu.example/v1", Options{Runtime: "api", Model: "m", Price: &task.Price{}}, "with no key"},
		{"", Options{Runtime: "claude"}, "install Claude Code"},
		{"", Options{Runtime: "copilot"}, "no runtime"},
		{"OPENAI_API_KEY=SECRET", Options{Runtime: "Codex"}, "openai (https://api.openai.com/v1)"},
		{"GEMINI_API_KEY=SECRET", Options{Runtime: "gemini"}, "GEMINI_MODEL"},
		{"API_RUNNER_API_KEY=SECRET;API_RUNNER_MODEL=a/b", Options{Runtime: "api"}, "--price"},
		{"API_RUNNER_BASE_URL=http://me:SECRET@localhost:1/v1/", Options{Runtime: "api", Model: "m"}, "(http://me:xxxxx@localhost:1/v1), with no key: m (counted as free)"},
		{"API_RUNNER_BASE_URL=localhost:1", Options{Runtime: "api"}, "API_RUNNER_BASE_URL must be"},
		{"API_RUNNER_BASE_URL=http://h/?key=SECRET", Options{Runtime: "api"}, "without a query"},
		{"OLLAMA_MODEL=m", Options{Runtime: "ollama"}, "(http://127.0.0.1:11434)"},
		{"OLLAMA_MODEL=m;OLLAMA_HOST=10.0.0.2", Options{Runtime: "ollama"}, "(http://10.0.0.2:11434)"},
		{"OLLAMA_MODEL=m;OLLAMA_HOST=:9", Options{Runtime: "ollama"}, "(http://127.0.0.1:9)"},
		{"OLLAMA_MODEL=m;OLLAMA_BASE_URL=http://[::1]:9/v1", Options{Runtime: "ollama"}, "(http://[::1]:9)"},
		{"OLLAMA_MODEL=m:cloud", Options{Runtime: "ollama"}, "--price"},
	} {
		plan, err := newEnv(t, c.env).Plan(c.options)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s: %s.", plan.Access, plan.Models())
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, "SECRET") {
			t.Errorf("%s %+v:\n got %s\nwant %s", c.env, c.options, got, c.want)
		}
	}
}

func TestTheWindowComesFromTheUserTheServerOrAGuess(t *testing.T) {
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/llama/props":    `{"default_generation_settings":{"n_ctx":5000}}`,
		"/vllm/v1/models": `{"data":[{"id":"other","max_model_len":1},{"id":"m","max_model_len":6000}]}`,
		"/api/show":       `{"model_info":{"general.architecture":"a","a.context_length":100000}}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	server := httptest.NewServer(mux)
	defer server.Close()
	for _, c := range []struct {
		runtime, env string
		window, want int
	}{
		{"api", "API_RUNNER_BASE_URL=%s/llama/v1", 0, 5000},
		{"api", "API_RUNNER_BASE_URL=%s/llama/v1", 4500, 4500},
		{"api", "API_RUNNER_BASE_URL=%s/vllm/v1", 0, 6000},
		{"api", "API_RUNNER_BASE_URL=%s/silent/v1", 0, localWindow},
		{"ollama", "OLLAMA_HOST=%s", 0, localWindow},
		{"ollama", "OLLAMA_HOST=%s;OLLAMA_CONTEXT_LENGTH=200000", 0, 100_000},
	} {
		plan, err := newEnv(t, fmt.Sprintf(c.env, server.URL)).Plan(Options{Runtime: c.runtime, Model: "m", Window: c.window})
		if err != nil {
			t.Fatal(err)
		}
		if got := plan.Open(t.Context()).Model(record.Audit).Context; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestALoginIsPrivateAndLosesNothing(t *testing.T) {
	env := newEnv(t, "XDG_CONFIG_HOME=relative")
	path, foreign := env.LoginFile(), `{"version":1,"accounts":{}}`
	if !filepath.IsAbs(path) {
		t.Fatal("the login would be read from ", path)
	}
	openAI, _ := Find("openai")
	gemini, _ := Find("gemini")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(foreign), 0o644),
		env.SaveLogin(openAI, "first"), env.SaveLogin(gemini, "second")); err != nil {
		t.Fatal(err)
	}
	chosen, _ := env.Choose("")
	named, _ := env.Choose("openai")
	old, _ := os.ReadFile(path + ".old")
	if info, _ := os.Stat(path); chosen.key != "second" || named.key != "first" || string(old) != foreign || info.Mode().Perm() != 0o600 {
		t.Errorf("keys %q and %q, mode %s, old file %q", chosen.key, named.key, info.Mode(), old)
	}
	if err := os.WriteFile(path, []byte(`{"api_keys": SECRET`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := env.Choose(""); err == nil || !strings.Contains(err.Error(), path) || env.SaveLogin(openAI, "third") == nil {
		t.Errorf("a damaged login gives %v", err)
	}
}
