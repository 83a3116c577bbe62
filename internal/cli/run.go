package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/report"
	"speca/internal/runtime/agent"
	"speca/internal/runtime/replay"
	"speca/internal/task"
)

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run [--target PHASE | --phase PHASE...]",
		Short: "Run or resume the audit in the output directory",
		Long: `Run the audit that 'speca init' or 'speca audit' has set up.

Only open tasks are done. --section, --effort, --min-severity, --properties and
--since stay as in the last run unless they are given.`,
		Example: `  speca run
  speca run --target 02c
  speca run --phase 01a 01b 01e`,
	}
	flags.register(command.Flags())
	a.triageFlag(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.list {
			return a.listRuntimes()
		}
		if args = flags.takePhases(args); len(args) > 0 {
			return exitf(exitUsage, "run takes no argument %q; to audit a repository, use `speca audit %[1]s`", args[0])
		}
		options, err := a.resumeOptions(command.Context(), &flags)
		if err != nil {
			return err
		}
		return a.run(command.Context(), &flags, options)
	}
	return command
}

func (a *app) resumeOptions(ctx context.Context, flags *runFlags) (pipeline.Options, error) {
	w, err := a.workspace(ctx)
	if err != nil {
		return pipeline.Options{}, err
	}
	settings, err := pipeline.ReadSettings(w.Dir)
	if err != nil {
		return pipeline.Options{}, err
	}
	return flags.options(w, settings, a.getenv)
}

// run does an audit, shows its results and gives its exit code.
func (a *app) run(ctx context.Context, flags *runFlags, options pipeline.Options) error {
	if err := a.chooseRuntime(ctx, flags, &options); err != nil {
		return err
	}
	// A run mostly waits for the model, so processor time is well spent on a small heap.
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	var summary pipeline.Summary
	err := a.watch(ctx, func(ctx context.Context, emit func(pipeline.Event)) (err error) {
		options.Emit = emit
		summary, err = pipeline.Run(ctx, options)
		return err
	})
	if err != nil {
		return err
	}
	show := options.Phases[len(options.Phases)-1] >= record.Audit && !a.json
	if show && summary.Open > 0 && options.Runtime == agent.Runtime(agent.None) {
		if err := a.printMaps(ctx, options.Workspace); err != nil {
			return err
		}
	}
	failing, stale, err := a.summarise(ctx, show, flags.failOn)
	if err != nil {
		return err
	}
	summary.Open += stale
	ending := a.verdict(flags, options, summary)
	if failing > 0 {
		return exitError{exitFindings, errors.Join(fmt.Errorf("%s at or above %s", plain.Count(failing, "finding"), flags.failOn), ending)}
	}
	return ending
}

// chooseRuntime sets the runtime and its budget. With no model configured, it is none.
func (a *app) chooseRuntime(ctx context.Context, flags *runFlags, options *pipeline.Options) (err error) {
	flags.name = a.runtimeName(&flags.runtimeFlags)
	flags.budget /= float64(max(1, flags.shard.Count))
	switch {
	case options.Runtime != nil:
	case flags.name == agent.Name || flags.name == agent.None:
		options.Runtime = agent.Runtime(flags.name)
	case flags.name == replay.Name && flags.replayFrom == "":
		return exitf(exitUsage, "--runtime replay needs --replay-from, the output directory of an earlier run")
	case flags.name == replay.Name:
		if options.Runtime, err = replay.Open(os.DirFS(flags.replayFrom)); err != nil {
			return fmt.Errorf("cannot replay %s: %w", flags.replayFrom, err)
		}
	default:
		options.BudgetUSD = flags.budget
		if options.Runtime, err = a.liveRuntime(ctx, &flags.runtimeFlags); errors.Is(err, errNoModel) {
			options.Runtime, options.BudgetUSD, err = agent.Runtime(agent.None), 0, nil
		}
	}
	return err
}

// summarise prints the findings if asked to. It counts those that --fail-on objects
// to, and the answers that an edit during the run has made stale.
func (a *app) summarise(ctx context.Context, show bool, failOn record.Severity) (failing, stale int, err error) {
	if !show && failOn == "" {
		return 0, 0, nil
	}
	audit, err := a.audit(ctx)
	if err != nil {
		return 0, 0, err
	}
	if failOn != "" {
		failing = len(audit.Failing(failOn))
	}
	for _, audited := range audit.Targets {
		stale += audited.Status.Stale
	}
	if show {
		err = report.Summary(a.stdout, audit, a.style())
	}
	return failing, stale, err
}

// verdict turns how a run ended into its exit code, and says how to go on.
func (a *app) verdict(flags *runFlags, options pipeline.Options, summary pipeline.Summary) error {
	open := plain.Count(summary.Open, "task") + " left open"
	_, unanswered := options.Runtime.(agent.Runtime)
	var message string
	switch {
	case errors.Is(summary.Stop, task.ErrBreaker):
		return exitf(exitBreaker, "%w\n%s; `%s` goes on from here", summary.Stop, open, a.typed("run"))
	case summary.Stop != nil:
		return exitf(exitBudget, "%w\n%s; `%s` goes on from here with a new --budget", summary.Stop, open, a.typed("run"))
	case summary.Open > 0 && flags.name == agent.Name:
		message = fmt.Sprintf("%s for a coding agent. Paste this into one:\n\n%s", open, a.agentInstruction())
	case summary.Open > 0 && unanswered:
		message = fmt.Sprintf(noModelAdvice, open, a.typed("run"), a.agentInstruction())
		if found := a.suggestedRuntimes(); len(found) > 0 {
			message += "\n\nAlready set up here, and used only if you name it with --runtime: " + strings.Join(found, ", ")
		}
	case summary.Open > 0:
		message = fmt.Sprintf("%s; `%s` says why, and `%s` tries again", open, a.typed("status"), a.typed("run"))
	case summary.NothingAudited:
		message = "nothing was audited: no property is both in scope and severe enough; see `" + a.typed("status") + "`"
	default:
		return nil
	}
	if flags.allowIncomplete {
		fmt.Fprintln(a.stderr, "speca:", plain.Text(message))
		return nil
	}
	return exitError{exitIncomplete, errors.New(message)}
}

const noModelAdvice = `all that needs no model is done, with %s. To go on, supply a model:

  an Anthropic key     set ANTHROPIC_API_KEY or use 'speca auth login', then: %[2]s
  a Claude Code login  %[2]s --runtime claude
  another provider     speca run --list-runtimes
  your coding agent    paste this into it:

%[3]s`

// typed gives a command as the user would have to type it to reach this output directory.
func (a *app) typed(command string) string {
	if !a.namedOutput {
		return "speca " + command
	}
	dir := a.outputDir
	if strings.ContainsFunc(dir, func(r rune) bool { return r < 0x80 && !strings.ContainsRune(shellSafe, r) }) {
		dir = "'" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
	}
	return "speca " + command + " --output-dir " + dir
}

const shellSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@"
