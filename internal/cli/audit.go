package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/target"
)

func (a *app) auditCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "audit REPO... --spec SOURCE",
		Short: "Audit repositories against a specification",
		Long: `Audit one or more repositories against a specification, through all six phases.

REPO is a directory or a git URL. Without --spec, the repository's own README,
docs and doc comments are the specification. Run it again to resume: only what
is open, or has changed, is paid for.`,
		Example: `  speca audit . --spec rfc6455
  speca audit server/ client/ --spec docs/protocol.md --budget 10
  speca audit . --spec docs/protocol.md --runtime agent`,
	}
	commit := command.Flags().String("target-commit", "", "audit this commit, branch or `tag` of REPO")
	flags.register(command.Flags())
	a.triageFlag(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.list {
			return a.listRuntimes()
		}
		options, err := a.auditOptions(command.Context(), &flags, flags.takePhases(args), *commit)
		if err != nil {
			return err
		}
		return a.run(command.Context(), &flags, options)
	}
	return command
}

// auditOptions sets up an audit of repos from the flags alone. Its configuration
// is stored only once the input has proved readable, so that a typing mistake loses nothing.
func (a *app) auditOptions(ctx context.Context, flags *runFlags, repos []string, commit string) (pipeline.Options, error) {
	if len(repos) == 0 {
		return pipeline.Options{}, exitf(exitUsage, "name the repository to audit, as in `speca audit . --spec SPEC.md`")
	}
	w, err := a.workspace(ctx)
	if err != nil {
		return pipeline.Options{}, err
	}
	options, err := flags.options(w, pipeline.DefaultSettings(), a.getenv)
	if err != nil {
		return options, err
	}
	options.Specs = flags.sources()
	var names []string
	for _, repo := range repos {
		info, err := target.Describe(repo, commit)
		if err != nil {
			return options, err
		}
		name := ""
		if len(repos) > 1 {
			name = unusedName(info, names)
			info.ProjectName, options.Targets = name, append(options.Targets, name)
		}
		if stored, err := w.Info(name); err == nil && stored.Repo == info.Repo {
			stored.Commit = info.Commit
			info = stored // with whatever its owner has written into it
		} else if err != nil && !errors.Is(err, pipeline.ErrNoAudit) {
			return options, err
		}
		info.Specs = options.Specs
		names, options.Infos = append(names, name), append(options.Infos, info)
	}
	options.Opened = func() (err error) {
		for i, info := range options.Infos {
			err = errors.Join(err, writeInfo(string(w.TargetDir(names[i])), info))
		}
		return errors.Join(err, writeDefaultScope(a.outputDir))
	}
	return options, w.CheckScopeIsFor(options.Infos)
}

// unusedName names a target's folder, also on a file system that ignores case.
func unusedName(info record.TargetInfo, used []string) string {
	base := cmp.Or(strings.TrimLeft(filepath.Base(info.ProjectName), "./"), "target")
	name := base
	for n := 2; slices.ContainsFunc(used, func(other string) bool { return strings.EqualFold(other, name) }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}
