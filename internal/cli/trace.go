package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"speca/internal/phase/discover"
	"speca/internal/phase/resolve"
	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/trace"
)

// How many places a statement gets: by default, by default as text, and at most.
const (
	traceTop     = 10
	traceTextTop = 3
	traceMaxTop  = 1000
)

func (a *app) traceCommand() *cobra.Command {
	var (
		info    record.TargetInfo
		spec    specFlags
		refresh bool
		w       pipeline.Workspace
		top     int
	)
	command := &cobra.Command{
		Use:   "trace REPO --spec SOURCE...",
		Short: "Map each statement of a specification to code, without a model",
		Long: "Trace ranks the code of REPO, a directory or a git URL, for each statement of the\n" +
			"specification. It also compares named constants, and lists the specification's\n" +
			"functions that the code does not define. It needs no key and writes no results.",
		Example: "  speca trace . --spec docs/protocol.md\n  speca trace . --spec rfc6455.txt --section 5.1 --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if top < 1 || top > traceMaxTop {
				return exitf(exitUsage, "--top must be from 1 to %d", traceMaxTop)
			}
			if !a.json && !command.Flags().Changed("top") {
				top = traceTextTop
			}
			info.Repo = args[0]
			if err := spec.complete(a.getenv); err != nil {
				return err
			}
			options := discover.Options{Sources: spec.sources(), Sections: spec.sections, Keywords: spec.keywords, Scope: spec.specScope, Refresh: refresh}
			links, err := a.trace(command.Context(), w, info, options, top)
			if err != nil {
				return err
			}
			if a.json {
				return trace.WriteJSON(a.stdout, links)
			}
			return trace.WriteText(a.stdout, links)
		},
	}
	flags := command.Flags()
	spec.register(flags)
	flags.BoolVar(&refresh, "force", false, "fetch the specification again, even if there is a snapshot")
	flags.StringVar(&info.Commit, "target-commit", "", "the commit, branch or `tag` to trace (default: the files as they stand)")
	flags.Func("workers", "`number` of threads that index the code (default one for each processor)", atLeast(1, &w.Workers))
	flags.IntVar(&top, "top", traceTop, fmt.Sprintf("places for each statement; text shows %d unless this is given", traceTextTop))
	return command
}

func (a *app) trace(ctx context.Context, w pipeline.Workspace, info record.TargetInfo, options discover.Options, top int) ([]resolve.Link, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	w.Dir, w.CacheDir, options.CacheDir = store.Dir(a.outputDir), cache, cache
	index, err := w.OpenIndex(ctx, info)
	if err != nil {
		return nil, err
	}
	spec, err := discover.Run(ctx, options, index)
	if err != nil {
		return nil, err
	}
	notes := index.Warnings()
	if spec.FromTarget {
		notes = append(notes, "no --spec was given, so the target's own documentation is the specification")
	}
	for _, failure := range spec.Failures {
		notes = append(notes, fmt.Sprintf("%s was not read: %s", failure.Name, failure.Reason))
	}
	for _, note := range notes {
		fmt.Fprintln(a.stderr, "speca:", plain.Line(note))
	}
	return resolve.New(index, &spec, record.Scope{}).Trace(top), nil
}

// printMaps shows what an audit can tell without a model, for each of its targets.
func (a *app) printMaps(ctx context.Context, w pipeline.Workspace) error {
	all, err := a.results(ctx)
	for _, results := range all {
		index, err := w.OpenIndex(ctx, record.TargetInfo{Repo: results.Root})
		if err != nil {
			return err
		}
		if err := trace.WriteOverview(a.stdout, resolve.New(index, &results.Spec, record.Scope{}).Trace(1)); err != nil {
			return err
		}
	}
	return err
}
