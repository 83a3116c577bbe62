package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"speca/internal/report"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status",
		Short: "Say where the audit stands, and what was not checked",
		Args:  cobra.NoArgs,
	}
	all := command.Flags().Bool("all", false, "list every property, statement and file that was not checked")
	a.triageFlag(command.Flags())
	command.RunE = func(command *cobra.Command, _ []string) error {
		audit, err := a.audit(command.Context())
		if err != nil {
			return err
		}
		if !a.json {
			return report.Status(a.stdout, audit, a.style(), *all)
		}
		for _, target := range audit.Targets {
			if err := json.NewEncoder(a.stdout).Encode(report.StandingOf(audit, target)); err != nil {
				return err
			}
		}
		return nil
	}
	return command
}
