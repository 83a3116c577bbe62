package main

import "github.com/spf13/cobra"

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.scoreCommand(),
		a.rq1Command(),
		a.rq2aCommand(),
		a.rq2bCommand(),
		a.artifactCommand(),
		a.datasetCommand(),
		a.locateCommand(),
		a.fakeModelCommand(),
	}
}

// group makes a command that only holds others. It can run, so that a mistyped one is an error.
func group(name, short string) *cobra.Command {
	return &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
}
