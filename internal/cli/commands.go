package cli

import "github.com/spf13/cobra"

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.statusCommand(),
		a.reportCommand(),
		a.triageCommand(),
		a.initCommand(),
		a.auditCommand(),
		a.demoCommand(),
		a.runCommand(),
		a.estimateCommand(),
		a.taskCommand(),
		a.codeCommand(),
		a.traceCommand(),
		a.browseCommand(),
		a.askCommand(),
		a.mcpCommand(),
		a.authCommand(),
		a.doctorCommand(),
		a.versionCommand(),
	}
}
