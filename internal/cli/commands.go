package cli

import "github.com/spf13/cobra"

// addCommands adds every command, under the heading that the help lists it by.
func (a *app) addCommands(root *cobra.Command) {
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Audit", a.auditCommand(), a.demoCommand(), a.estimateCommand(), a.runCommand(), a.traceCommand())
	group("Read the results", a.askCommand(), a.browseCommand(), a.reportCommand(), a.statusCommand(), a.triageCommand())
	group("Work with a coding agent", a.codeCommand(), a.mcpCommand(), a.taskCommand())
	group("Set up", a.authCommand(), a.doctorCommand(), a.initCommand())
	root.AddCommand(a.versionCommand())
}
