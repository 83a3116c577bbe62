package cli

import (
	"github.com/spf13/cobra"

	"speca/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve tasks, code tools and findings to an MCP client",
		Long:  "Mcp speaks the Model Context Protocol on standard input and output, about the audit in --output-dir.\nAn MCP client starts it.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			workspace, err := a.workspace(command.Context())
			if err != nil {
				return err
			}
			server := mcp.Server{Workspace: workspace, Audit: a.audit, Version: currentVersion()}
			return server.Serve(command.Context(), a.stdin, a.stdout)
		},
	}
	a.triageFlag(command.Flags())
	return command
}
