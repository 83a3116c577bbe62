package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"speca/internal/plain"
)

// app is what every command shares.
type app struct {
	getenv         func(string) string
	stdout, stderr io.Writer
}

// execute runs the command that args name and returns the exit code: 1 for a
// failure, 2 for wrong usage and 130 for an interruption.
func (a *app) execute(ctx context.Context, args []string) int {
	started := false
	root := &cobra.Command{
		Use:           "speca-bench",
		Short:         "Measure speca, and publish the results",
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			started = err == nil
			return err
		},
	}
	root.AddCommand(a.commands()...)
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		a.progress("speca-bench: interrupted")
		return 130
	}
	fmt.Fprintln(a.stderr, "speca-bench:", plain.Text(err.Error()))
	if !started {
		a.progress("Run '%s --help' for usage.", command.CommandPath())
		return 2
	}
	return 1
}

// progress prints one line on standard error.
func (a *app) progress(format string, args ...any) {
	fmt.Fprintln(a.stderr, plain.Line(fmt.Sprintf(format, args...)))
}
