package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"speca/internal/demo"
	"speca/internal/runtime/replay"
)

func (a *app) demoCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Audit a small bundled example; needs no key",
		Long: `Audit a small door-lock protocol that has a few planted faults, in a temporary directory.

Without --runtime, the answers are replayed from a recording of a real model.`,
		Args: cobra.NoArgs,
	}
	flags.register(command.Flags())
	command.RunE = func(command *cobra.Command, _ []string) error {
		dir, err := os.MkdirTemp("", "speca-demo-")
		if err != nil {
			return err
		}
		repo, spec, err := demo.Unpack(dir)
		if err != nil {
			return err
		}
		if !a.namedOutput {
			a.outputDir, a.namedOutput = filepath.Join(dir, "outputs"), true
		}
		flags.specs = []string{spec}
		options, err := a.auditOptions(command.Context(), &flags, []string{repo}, "")
		if err != nil {
			return err
		}
		if stored, err := options.Info(""); err == nil && stored.ProjectName != options.Infos[0].ProjectName {
			return fmt.Errorf("%s holds the audit of %s; give the demo a directory of its own", a.outputDir, stored.ProjectName)
		}
		if flags.name == "" || flags.name == replay.Name && flags.replayFrom == "" {
			fmt.Fprintln(a.stderr, "This demo replays answers that a real model gave through the agent runtime. No model is called; all else runs as in any audit.")
			if options.Runtime, err = replay.Open(demo.Recording()); err != nil {
				return err
			}
		}
		if err := a.run(command.Context(), &flags, options); err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "\nThe example is in %s. Next, try:\n  %s\n  %s --format html -o report.html\n", repo, a.typed("browse"), a.typed("report"))
		return nil
	}
	return command
}
