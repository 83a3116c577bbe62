package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"speca/internal/finding"
	"speca/internal/plain"
)

// reopen takes a decision back. It is never stored.
const reopen = "reopen"

// triageVariable names the triage file for every command.
const triageVariable = "SPECA_TRIAGE_FILE"

func (a *app) triagePath() string {
	return cmp.Or(a.getenv(triageVariable), filepath.Join(a.outputDir, finding.TriageFile))
}

// triageFlag adds --triage-file, which takes the place of triageVariable.
func (a *app) triageFlag(set *pflag.FlagSet) {
	set.Func("triage-file", "`file` of triage decisions (default $"+triageVariable+", or "+finding.TriageFile+" in the output directory)", func(path string) error {
		getenv := a.getenv
		a.getenv = func(name string) string {
			if name == triageVariable {
				return path
			}
			return getenv(name)
		}
		return nil
	})
}

func (a *app) triageCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "triage ID accept|dismiss|reopen",
		Short: "Record your decision on a finding",
		Long: `Record your decision on a finding, in a file fit to commit (--triage-file).

ID is a finding's id or its property's, or the start of one. A dismissed finding
no longer fails --fail-on. A decision follows its finding across runs and moved
lines, and lapses when the cited code changes.`,
		Example: `  speca triage FIND-3f2a dismiss --reason "the proxy enforces this limit"
  speca triage FIND-3f2a reopen`,
		Args: cobra.ExactArgs(2),
	}
	reason := command.Flags().String("reason", "", "why; a dismissal needs one")
	a.triageFlag(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		var action finding.Action
		if !strings.EqualFold(args[1], reopen) && (action.UnmarshalText([]byte(args[1])) != nil || action == "") {
			return exitf(exitUsage, "%q is not accept, dismiss or reopen; write `speca triage ID dismiss --reason TEXT`", args[1])
		}
		if action == finding.Dismiss && strings.TrimSpace(*reason) == "" {
			return exitf(exitUsage, "a dismissal needs a --reason, for whoever reads the file next")
		}
		return a.triage(command.Context(), args[0], action, *reason)
	}
	return command
}

// triage records an action on a finding or, with none, takes the last one back.
func (a *app) triage(ctx context.Context, id string, action finding.Action, reason string) error {
	audit, err := a.audit(ctx)
	if err != nil {
		return err
	}
	f, err := audit.Find(id)
	if err != nil {
		return err
	}
	done := "reopened"
	if action != "" {
		done = action.Past()
	}
	err = finding.UpdateTriage(a.triagePath(), func(triage *finding.Triage) error {
		if action == "" {
			triage.Reopen(f)
			return nil
		}
		return triage.Decide(audit, f, action, reason)
	})
	if err != nil {
		return err
	}
	if a.json {
		return json.NewEncoder(a.stdout).Encode(map[string]string{"type": "triage", "finding_id": f.ID, "decision": done, "file": a.triagePath()})
	}
	for member := range f.Members() {
		fmt.Fprintln(a.stdout, plain.Line(fmt.Sprintf("%s %s %s %s", done, audit.Ref(member), member.Place(), member.Title)))
	}
	fmt.Fprintln(a.stderr, "Recorded in", plain.Line(a.triagePath()))
	return nil
}
