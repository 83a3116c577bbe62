package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"speca/internal/bench/fake"
	"speca/internal/runtime/claudecli"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/openai"
	"speca/internal/task"
)

// installed gives the path of something that .ci/install-model-programs installs.
func installed(t *testing.T, variable string) string {
	path := os.Getenv(variable)
	if path == "" {
		t.Skip(variable, "is not set")
	}
	return path
}

// claudeEnv is a clean environment in which Claude Code can reach nothing but url.
func claudeEnv(t *testing.T, home, url string) []string {
	deadEnd := serve(t, http.NotFoundHandler())
	return []string{
		"HOME=" + home, "PATH=" + t.TempDir(), "ANTHROPIC_BASE_URL=" + url, "HTTPS_PROXY=" + deadEnd, "HTTP_PROXY=" + deadEnd, "NO_PROXY=127.0.0.1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=0",
		"ANTHROPIC_API_KEY=" + key,
	}
}

func claudeRuntime(provider claudecli.Provider) *loop.Runtime {
	return loop.New(loop.Config{Provider: provider, RunsTools: true, Model: model, Budget: 25, Key: key, Backoff: time.Millisecond})
}

func claude(t *testing.T, home string, s *script) claudecli.Provider {
	return claudecli.Provider{Program: installed(t, "SPECA_TEST_CLAUDE"), Env: claudeEnv(t, home, serve(t, fake.NewServer(s.respond)))}
}

func TestClaudeCodeHasOurToolsAndNothingElse(t *testing.T) {
	home := t.TempDir()
	private := filepath.Join(home, ".claude", "CLAUDE.md")
	if err := errors.Join(os.Mkdir(filepath.Dir(private), 0o700), os.WriteFile(private, []byte("PRIVATE-WORDS"), 0o600)); err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("x", 60_000)
	s := replies(fake.Reply{Calls: []fake.Call{{Name: "mcp__speca__echo", Arguments: `{"text":"` + long + `"}`}}}, fake.Reply{Text: wrong}, fake.Reply{Text: right})
	answer, err := claudeRuntime(claude(t, home, s)).Answer(t.Context(), newCall("see @"+private+" ", "data"))
	if err != nil || string(answer.JSON) != right || answer.Usage.USD == 0 || answer.Usage.Output < 15_000 {
		t.Fatalf("got %s for %+v, %v", answer.JSON, answer.Usage, err)
	}
	seen := s.seen()
	if tools := slices.Sorted(slices.Values(seen[0].Tools)); !slices.Equal(tools, []string{"StructuredOutput", "mcp__speca__echo"}) {
		t.Errorf("tools %q", tools)
	}
	if strings.Contains(string(seen[0].Body), "PRIVATE-WORDS") || !strings.Contains(seen[0].System, kind.Prompt) || seen[0].MaxOutput != 16_800 {
		t.Errorf("first request: %s", seen[0].Body)
	}
	if !strings.Contains(fmt.Sprint(seen[1].Results), "echo: "+long) {
		t.Errorf("the result was not passed on whole: %.400q", seen[1].Results)
	}
	if len(seen) != 3 || !strings.Contains(seen[2].Input, complaint) {
		t.Errorf("%d requests, the last with %q", len(seen), seen[len(seen)-1].Input)
	}
}

func TestClaudeCodeFaults(t *testing.T) {
	for fault, want := range map[fake.Failure]error{fake.BadKey: task.ErrFatal, fake.TooLong: task.ErrTooLong, fake.Truncated: task.ErrTooLong} {
		_, err := claudeRuntime(claude(t, t.TempDir(), replies(fake.Reply{Fault: fault, Text: "{"}))).Answer(t.Context(), newCall("", "data"))
		if !errors.Is(err, want) || strings.Contains(err.Error(), key) {
			t.Errorf("%s: got %v, want %v", fault, err, want)
		}
	}
	_, err := claudeRuntime(claude(t, t.TempDir(), replies(fake.Reply{Fault: fake.Refusal}))).Answer(t.Context(), newCall("", "data"))
	if !strings.Contains(fmt.Sprint(err), "declined") {
		t.Errorf("a refusal gave %v", err)
	}
	for _, fault := range []fake.Failure{fake.RateLimit, fake.Cut} {
		s := replies(fake.Reply{Fault: fault}, fake.Reply{Text: right})
		if _, err := claudeRuntime(claude(t, t.TempDir(), s)).Answer(t.Context(), newCall("", "data")); err != nil {
			t.Errorf("%s: %v", fault, err)
		}
	}
}

func TestClaudeCodeStaysWithinTheBudget(t *testing.T) {
	const budget = 1
	s := replies(fake.Reply{Text: source(8000), Calls: []fake.Call{{Name: "mcp__speca__echo", Arguments: `{"text":"more"}`}}})
	runtime := loop.New(loop.Config{Provider: claude(t, t.TempDir(), s), RunsTools: true, Model: model, Budget: budget})
	answer, err := runtime.Answer(t.Context(), newCall(source(50_000), "data"))
	if !errors.Is(err, task.ErrBudget) || answer.Usage.USD == 0 || answer.Usage.USD > budget || answer.Usage.Output < 1900*len(s.seen()) {
		t.Errorf("%d requests, %+v, %v", len(s.seen()), answer.Usage, err)
	}
}

func TestClaudeCodeWithoutALogin(t *testing.T) {
	provider := claude(t, t.TempDir(), replies(fake.Reply{Text: right}))
	if err := provider.CheckLogin(t.Context()); err != nil {
		t.Error(err)
	}
	provider.Env = provider.Env[:len(provider.Env)-1]
	if provider.CheckLogin(t.Context()) == nil {
		t.Error("logged in without a key")
	}
	if _, err := claudeRuntime(provider).Answer(t.Context(), newCall("", "data")); !errors.Is(err, task.ErrFatal) {
		t.Error(err)
	}
}

// The test runs itself as the parent, kills that while the child awaits a reply, and sees the child hang up.
func TestClaudeCodeDiesWithItsParent(t *testing.T) {
	program := installed(t, "SPECA_TEST_CLAUDE")
	if os.Getenv("SPECA_TEST_PARENT") != "" {
		_, err := claudeRuntime(claudecli.Provider{Program: program}).Answer(t.Context(), newCall("", "data"))
		t.Fatal("the call ended: ", err)
	}
	if _, err := os.Stat("/proc/self"); err != nil {
		t.Skip("only Linux ties a child to its parent")
	}
	asked := make(chan context.Context, 10)
	url := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && json.NewDecoder(r.Body).Decode(new(json.RawMessage)) == nil && r.Body.Close() == nil {
			asked <- r.Context()
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		}
	}))
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
	parent.Env = append(claudeEnv(t, t.TempDir(), url), "SPECA_TEST_PARENT=1", "SPECA_TEST_CLAUDE="+program, "TMPDIR="+t.TempDir())
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	var request context.Context
	select {
	case request = <-asked:
	case <-time.After(2 * time.Minute):
		t.Fatal("no request came")
	}
	_, _ = parent.Process.Kill(), parent.Wait()
	select {
	case <-request.Done():
	case <-time.After(30 * time.Second):
		t.Error("the child outlived its parent")
	}
}

func llamaServer(t *testing.T) (url string) {
	program, weights := installed(t, "SPECA_TEST_LLAMA_SERVER"), installed(t, "SPECA_TEST_LLAMA_MODEL")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	server := exec.CommandContext(t.Context(), program, "-m", weights, "--host", host, "--port", port, "-c", "8192", "-np", "1", "-t", "1", "--top-k", "10", "--seed", "1", "--api-key", key)
	server.Env = []string{"HOME=" + t.TempDir()}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	return "http://" + listener.Addr().String()
}

func TestLlamaCpp(t *testing.T) {
	c := config("chat", llamaServer(t))
	chat := c.Provider.(*openai.Chat)
	for deadline := time.Now().Add(time.Minute); chat.Window(t.Context(), "") != 8192; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the server did not give its window")
		}
	}
	c.Model.Context, c.Model.MaxOutput = 8192, 400
	call := newCall("", "data")
	call.Check = func(answer json.RawMessage) error { return json.Unmarshal(answer, new(verdict)) }

	// With tools on offer no schema holds the model, so its noise ends at the limit or is sent back.
	if answer, err := loop.New(c).Answer(t.Context(), call); err != nil && !errors.Is(err, task.ErrTooLong) || answer.Usage.Output == 0 {
		t.Errorf("with tools: %+v, %v", answer.Usage, err)
	}
	call.Tools = nil
	answer, err := loop.New(c).Answer(t.Context(), call)
	if err != nil || !strings.Contains(string(answer.JSON), `"evidence"`) || answer.Usage.Input+answer.Usage.CacheRead < len(kind.Prompt) {
		t.Errorf("with a schema: %s for %+v, %v", answer.JSON, answer.Usage, err)
	}
	call.Input.Data = source(12_000) // fits by our estimate, but this model takes a token for each byte
	if _, err := loop.New(c).Answer(t.Context(), call); !errors.Is(err, task.ErrTooLong) || !strings.Contains(err.Error(), "HTTP 400") {
		t.Errorf("too long: %v", err)
	}
	chat.Key = "another"
	if _, err := loop.New(c).Answer(t.Context(), call); !errors.Is(err, task.ErrFatal) {
		t.Errorf("with a wrong key: %v", err)
	}
}
