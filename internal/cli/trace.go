package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"speca/internal/code"
	"speca/internal/phase/discover"
	"speca/internal/phase/resolve"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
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
		tree target.Options
		spec discover.Options
		top  int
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
			tree.Repo = args[0]
			links, err := a.trace(command.Context(), tree, spec, top)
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
	flags.StringArrayVar(&spec.Sources, "spec", nil, "specification `source`: a file, directory, URL or name such as rfc6455 (repeatable)")
	flags.StringArrayVar(&spec.Sections, "section", nil, "trace only this `section`: a number or a heading (repeatable)")
	flags.StringSliceVar(&spec.Keywords, "keywords", nil, "`words` that rank the links to further documents")
	flags.StringVar(&spec.Scope, "01a-scope", "", "which linked `documents` to read: all, primary, primary+1hop or a number")
	flags.StringVar(&tree.Commit, "commit", "", "the commit, branch or `tag` to trace (default: the files as they stand)")
	flags.Func("workers", "`number` of threads that index the code (default one for each processor)", atLeast(1, &tree.Workers))
	flags.IntVar(&top, "top", traceTop, fmt.Sprintf("places for each statement; text shows %d unless this is given", traceTextTop))
	return command
}

func (a *app) trace(ctx context.Context, tree target.Options, options discover.Options, top int) ([]resolve.Link, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	output, err := filepath.Abs(a.outputDir)
	if err != nil {
		return nil, err
	}
	tree.CacheDir, tree.Exclude, options.CacheDir = cache, []string{output}, cache
	if urls := a.getenv("SPEC_URLS"); len(options.Sources) == 0 && urls != "" {
		options.Sources = []string{urls}
	}
	options.Scope = cmp.Or(options.Scope, a.getenv("SPECA_01A_SCOPE"))
	if len(options.Keywords) == 0 {
		options.Keywords = splitList(a.getenv("KEYWORDS"))
	}
	files, err := target.Open(ctx, tree)
	if err != nil {
		return nil, err
	}
	index, err := code.Build(ctx, files, code.Options{CacheDir: cache, Workers: tree.Workers})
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
