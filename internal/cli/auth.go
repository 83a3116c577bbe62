package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"speca/internal/plain"
	"speca/internal/runtime/connect"
)

func (a *app) authCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "auth",
		Short: "Save or show the credential for a model",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.authLoginCommand(), &cobra.Command{
		Use:   "status",
		Short: "Show which credential a run would use",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.authStatus(command.Context()) },
	})
	return command
}

type loginFlags struct{ key, mode, runtime string }

func (a *app) authLoginCommand() *cobra.Command {
	var f loginFlags
	command := &cobra.Command{
		Use:   "login",
		Short: "Save an API key, or choose the login of Claude Code",
		Long: "Save an API key, or choose the login of Claude Code. Runs without --runtime then use it.\n" +
			"Without --api-key, the key is asked for, or read from standard input.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.authLogin(command.Context(), f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.key, "api-key", "", "the `key` to save")
	flags.StringVar(&f.mode, "mode", "", "`max` for the login of Claude Code, console for a key from Anthropic")
	flags.StringVar(&f.runtime, "runtime", "", "`name` of the runtime that the key is for (default anthropic)")
	command.MarkFlagsMutuallyExclusive("mode", "runtime")
	return command
}

func (a *app) authLogin(ctx context.Context, f loginFlags) error {
	name, known := map[string]string{"": f.runtime, "max": "claude", "console": "anthropic"}[strings.ToLower(f.mode)]
	if !known {
		return exitf(exitUsage, "--mode is max or console")
	}
	undecided := name == ""
	if undecided {
		name = "anthropic"
	}
	service, known := connect.Find(name)
	if !known {
		return exitf(exitUsage, "%q is not a runtime with a login; see `speca run --list-runtimes`", name)
	}
	key := strings.TrimSpace(f.key)
	if key != "" && service.Program != "" {
		return exitf(exitUsage, "Claude Code keeps its own login; to save the key, give --api-key alone")
	}
	if key == "" && service.Program == "" {
		var err error
		if key, err = a.readKey(ctx, service.Name, undecided); err != nil {
			return err
		}
	}
	env := connect.Env(a.getenv)
	if key == "" { // this needs a service that works without one
		if undecided {
			service, _ = connect.Find("claude")
		}
		access, err := env.Reach(service)
		if err == nil {
			err = access.CheckLogin(ctx)
		}
		if err != nil {
			return fmt.Errorf("no key was given, and %w", err)
		}
	}
	if err := env.SaveLogin(service, key); err != nil {
		return err
	}
	fmt.Fprintln(a.stderr, "Saved in", plain.Line(env.LoginFile()))
	return a.authStatus(ctx)
}

// readKey reads a line from standard input, without showing it on a terminal.
func (a *app) readKey(ctx context.Context, service string, offerClaude bool) (string, error) {
	read := func() ([]byte, error) { return bufio.NewReader(io.LimitReader(a.stdin, 1<<16)).ReadBytes('\n') }
	if in, _ := a.stdin.(*os.File); term.IsTerminal(int(in.Fd())) {
		fd := int(in.Fd())
		state, err := term.GetState(fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(fd, state); fmt.Fprintln(a.stderr) }() // an interrupt leaves the echo off
		if offerClaude {
			service += " (or Enter, to use the login of Claude Code)"
		}
		fmt.Fprintf(a.stderr, "API key for %s: ", service)
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	return awaitText(ctx, read)
}

func (a *app) authStatus(ctx context.Context) error {
	access, err := a.access(ctx, &runtimeFlags{})
	if err != nil {
		return err
	}
	if a.json {
		return json.NewEncoder(a.stdout).Encode(struct {
			Type       string `json:"type"`
			Runtime    string `json:"runtime"`
			Address    string `json:"address"`
			Credential string `json:"credential"`
		}{"auth", access.Name, access.Destination(), access.Credential})
	}
	_, err = fmt.Fprintf(a.stdout, "Runs use %s.\n", plain.Line(access.String()))
	return err
}

// access finds the credential that a run would use. Its error says how to get one.
func (a *app) access(ctx context.Context, f *runtimeFlags) (connect.Access, error) {
	access, err := connect.Env(a.getenv).Choose(a.runtimeName(f))
	switch {
	case err == nil:
		return access, access.CheckLogin(ctx)
	case !errors.Is(err, errNoModel):
		return access, err
	}
	err = fmt.Errorf("%w; run `speca auth login`, set ANTHROPIC_API_KEY, or use --runtime agent, which needs no key", err)
	if found := a.suggestedRuntimes(); len(found) > 0 {
		err = fmt.Errorf("%w. Also at hand: --runtime %s", err, strings.Join(found, ", --runtime "))
	}
	return access, err
}
