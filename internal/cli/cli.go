// Package cli is speca's command line: one file a command, and no logic of its own.
package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// app is what every command shares.
type app struct {
	getenv         func(string) string
	stdin          io.Reader
	stdout, stderr io.Writer

	outputDir   string
	namedOutput bool // by the flag, and not by default
	json, noTUI bool
	triageFile  string
}

// Main runs speca as the current process and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	a := &app{getenv: os.Getenv, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.execute(ctx, os.Args[1:])
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "speca",
		Short:         "Audit source code against its written specification",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.outputDir, "output-dir", cmp.Or(a.getenv("SPECA_OUTPUT_DIR"), "outputs"), "`directory` that holds the audit")
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	flags.BoolVar(&a.noTUI, "no-tui", false, "print plain lines, even on a terminal")
	a.addCommands(root)
	return root
}

// interactive reports whether a command may take over the terminal.
func (a *app) interactive() bool {
	in, _ := a.stdin.(*os.File)
	out, _ := a.stdout.(*os.File)
	return !a.json && !a.noTUI && term.IsTerminal(int(in.Fd())) && term.IsTerminal(int(out.Fd()))
}

// cacheDir is where snapshots, clones, indexes and reusable answers are kept.
func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "speca"), err
}
