package cli

import (
	"encoding/json"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/task"
)

func (a *app) estimateCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "estimate [REPO...]",
		Short: "Estimate tasks, tokens and dollars, and spend nothing",
		Long: `Estimate what 'speca audit REPO...' would cost with the same flags or, without
REPO, what is left of the audit in the output directory.`,
	}
	flags.register(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		var options pipeline.Options
		var err error
		if args = flags.takePhases(args); len(args) > 0 {
			options, err = a.auditOptions(ctx, &flags, args, "")
		} else {
			options, err = a.resumeOptions(ctx, &flags)
		}
		if err != nil {
			return err
		}
		if err := a.chooseRuntime(ctx, &flags, &options); err != nil {
			return err
		}
		estimate, err := pipeline.Forecast(ctx, options)
		if err != nil {
			return err
		}
		return a.printEstimate(estimate, options.Runtime.Model(record.Audit))
	}
	return command
}

func (a *app) printEstimate(estimate *pipeline.Estimate, model task.Model) error {
	total := estimate.Sum()
	if a.json {
		return json.NewEncoder(a.stdout).Encode(pipeline.Event{Type: pipeline.Estimated, Estimate: estimate})
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "phase\ttasks\ttokens in\ttokens out\tdollars\t")
	row := func(name string, line pipeline.PhaseEstimate) {
		about := ""
		if line.Projected {
			about = "~"
		}
		fmt.Fprintf(table, "%s\t%s%d\t%d\t%d\t%.2f\t\n", name, about, line.Tasks, line.InputTokens, line.OutputTokens, line.USD)
	}
	for _, line := range estimate.ByPhase {
		row(string(line.Phase)+" "+line.Phase.Name(), line)
	}
	row("total", total)
	if err := table.Flush(); err != nil {
		return err
	}
	if total.Projected {
		fmt.Fprintln(a.stdout, "\n~ depends on answers that have not been given yet.")
	}
	if model.Price == (task.Price{}) {
		fmt.Fprintf(a.stdout, "Runtime %s has no price; choose a --runtime and --model that have one to see dollars.\n", model.Runtime)
	}
	return nil
}
