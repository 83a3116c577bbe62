package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"speca/internal/plain"
)

// The exit codes, as docs/commands.md lists them.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitFindings    = 3
	exitIncomplete  = 4
	exitBudget      = 64
	exitBreaker     = 65
	exitInterrupted = 130
)

// exitError is an error with an exit code other than exitFailure.
type exitError struct {
	code int
	error
}

func exitf(code int, format string, args ...any) error {
	return exitError{code, fmt.Errorf(format, args...)}
}

// execute runs the command that args name, reports its error and returns the exit code.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.root()
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		started, a.namedOutput = err == nil, command.Flags().Changed("output-dir")
		if out, _ := a.stdout.(*os.File); a.json && term.IsTerminal(int(out.Fd())) {
			a.stdout = plain.Writer(out) // JSON leaves some control characters as they are
		}
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		fmt.Fprintln(a.stderr, "speca: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(a.stderr, "speca:", plain.Text(err.Error()))
	if !started {
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	return exitFailure
}
