package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/finding"
	"speca/internal/plain"
)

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
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give a finding's id, then accept, dismiss or reopen; put a --reason in quotes")
			}
			return nil
		},
	}
	reason := command.Flags().String("reason", "", "why; a dismissal needs one")
	a.triageFlag(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		action := finding.Action(strings.ToLower(args[1]))
		if !slices.Contains([]finding.Action{finding.Accept, finding.Dismiss, finding.Reopen}, action) {
			return exitf(exitUsage, "%q is not accept, dismiss or reopen; write `speca triage ID dismiss --reason TEXT`", args[1])
		}
		if action == finding.Dismiss && strings.TrimSpace(*reason) == "" {
			return exitf(exitUsage, "a dismissal needs a --reason, for whoever reads the file next")
		}
		return a.triage(command.Context(), args[0], action, *reason)
	}
	return command
}

func (a *app) triage(ctx context.Context, id string, action finding.Action, reason string) error {
	selected, audit, err := a.selectFindings(ctx, nil, "")
	if err != nil {
		return err
	}
	f, err := audit.Find(id)
	if err != nil {
		return err
	}
	if _, err := selected.Decide(audit, f, action, reason); err != nil {
		return err
	}
	if a.json {
		return json.NewEncoder(a.stdout).Encode(map[string]string{"type": "triage", "finding_id": f.ID, "decision": action.Past(), "file": selected.TriagePath})
	}
	for member := range f.Members() {
		fmt.Fprintln(a.stdout, plain.Line(fmt.Sprintf("%s %s %s %s", action.Past(), audit.Ref(member), member.Place(), member.Title)))
	}
	fmt.Fprintln(a.stderr, "Recorded in", plain.Line(selected.TriagePath))
	return nil
}
