// Package claudecli answers through Claude Code, for users whose subscription
// pays for it. The program runs in an empty directory with none of its own
// tools or settings, and reads the target only through ours.
package claudecli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"speca/internal/runtime/loop"
)

// maxSession bounds one run of the program.
const maxSession = time.Hour

// Provider implements loop.Provider. One turn is one run of the program.
type Provider struct {
	Program string
	// Env is the program's environment; nil means that of this process.
	Env []string
}

// Turn implements loop.Provider.
func (p Provider) Turn(ctx context.Context, turn *loop.Turn) (loop.Reply, error) {
	dir, err := os.MkdirTemp("", "speca-claude-")
	if err != nil {
		return loop.Reply{}, loop.Faultf(loop.Fatal, "%v", err)
	}
	defer os.RemoveAll(dir)
	servers, stop, err := serveTools(turn)
	if err != nil {
		return loop.Reply{}, loop.Faultf(loop.Fatal, "serving the tools: %v", err)
	}
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, maxSession)
	defer cancel()
	command, err := p.command(ctx, dir, turn, servers)
	if err != nil {
		return loop.Reply{}, loop.Faultf(loop.Fatal, "%v", err)
	}
	return run(command, turn, cancel)
}

func (p Provider) command(ctx context.Context, dir string, turn *loop.Turn, servers []byte) (*exec.Cmd, error) {
	// The token stays in a file, because anyone can read a command line.
	promptFile, serversFile, empty := filepath.Join(dir, "prompt.md"), filepath.Join(dir, "mcp.json"), filepath.Join(dir, "empty")
	if err := errors.Join(os.WriteFile(promptFile, []byte(turn.Kind.Prompt), 0o600), os.WriteFile(serversFile, servers, 0o600), os.Mkdir(empty, 0o700)); err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, p.Program, "-p", "--verbose", "--output-format", "stream-json",
		"--model="+turn.Model.Name, "--system-prompt-file", promptFile, "--json-schema", string(turn.Kind.Schema()),
		"--tools", "", "--setting-sources", "", "--restricted", "--disable-slash-commands", "--no-session-persistence",
		"--strict-mcp-config", "--mcp-config", serversFile, "--allowedTools", "mcp__"+serverName, "--permission-mode", "dontAsk",
		"--max-turns", "60")
	if turn.Allowance > 0 {
		command.Args = append(command.Args, "--max-budget-usd", strconv.FormatFloat(turn.Allowance, 'f', 6, 64))
	}
	command.Dir, command.Env = empty, p.Env
	command.Env = append(command.Environ(),
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", // or "@path" in the target's text would pull in that file
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		"DISABLE_AUTO_COMPACT=1", // input is never cut silently
		"ENABLE_TOOL_SEARCH=false",
		"MAX_MCP_OUTPUT_TOKENS=200000",
		fmt.Sprint("CLAUDE_CODE_MAX_OUTPUT_TOKENS=", turn.MaxOutput))
	command.Stdin = strings.NewReader(prompt(turn))
	command.WaitDelay = time.Second
	tieToParent(command)
	return command, nil
}

// CheckLogin asks the program whether it has a credential. It calls no model.
func (p Provider) CheckLogin(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	empty, err := os.MkdirTemp("", "speca-claude-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(empty)
	command := exec.CommandContext(ctx, p.Program, "auth", "status")
	command.Dir, command.Env = empty, p.Env
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s is not logged in (%w); run `claude auth login`", p.Program, err)
	}
	return nil
}

// prompt is the whole conversation, since the program keeps none between runs.
func prompt(turn *loop.Turn) string {
	parts := []string{turn.Input.Shared + turn.Input.Data}
	for _, exchange := range turn.History {
		parts = append(parts, "You answered:\n"+exchange.Reply.Text, exchange.Note)
	}
	return strings.Join(parts, "\n\n")
}

func run(command *exec.Cmd, turn *loop.Turn, kill func()) (loop.Reply, error) {
	// Linux ties a child to the thread that started it, so that thread must outlive it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return loop.Reply{}, loop.Faultf(loop.Fatal, "starting Claude Code: %v", err)
	}
	var s session
	if err := s.read(stdout, turn); err != nil {
		kill()
		_ = command.Wait() // err says why it was killed
		return loop.Reply{}, err
	}
	exit := command.Wait()
	switch {
	case s.result != nil:
		return s.reply()
	case !s.started && command.ProcessState.Exited():
		return loop.Reply{}, loop.Faultf(loop.Fatal, "Claude Code did not start (it may need `claude update`): %s", &stderr)
	}
	return loop.Reply{}, loop.Faultf(loop.Cut, "Claude Code ended without a result (%v): %s", exit, &stderr)
}
