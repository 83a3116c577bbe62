package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"speca/internal/bench/cases"
	"speca/internal/bench/runs"
	"speca/internal/bench/score"
	"speca/internal/store"
)

type scoreFlags struct {
	matchFlags
	files, ids []string
}

func (a *app) scoreCommand() *cobra.Command {
	var f scoreFlags
	command := &cobra.Command{
		Use:   "score OUTPUT_DIR... --cases FILE",
		Short: "Measure runs against labelled bugs, and name the step that lost each miss",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(command *cobra.Command, dirs []string) error { return a.score(command.Context(), &f, dirs) },
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.files, "cases", nil, "label `file`, one bug a line; repeatable")
	flags.StringSliceVar(&f.ids, "case", nil, "score only the bugs with these `ids`; a single target is taken to hold them")
	f.register(flags, "score")
	f.registerDecisions(flags)
	_ = command.MarkFlagRequired("cases") // the flag is defined above
	return command
}

func (a *app) score(ctx context.Context, f *scoreFlags, dirs []string) error {
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is a file, not an output directory; put --cases before each label file", dir)
		}
	}
	bugs, err := f.readBugs()
	if err != nil {
		return err
	}
	scored, err := a.loadRuns(ctx, dirs)
	if err != nil {
		return err
	}
	var ids []string
	for _, bug := range bugs {
		ids = append(ids, bug.ID)
	}
	matcher, err := a.matcher(ctx, &f.matchFlags, ids, scored)
	if err != nil {
		return err
	}
	var results []score.Result
	for _, run := range scored {
		held := score.For(run, bugs)
		for _, bug := range bugs {
			if len(f.ids) > 0 && len(scored) == 1 && !slices.ContainsFunc(held, func(b cases.Bug) bool { return b.ID == bug.ID }) {
				held = append(held, bug)
			}
		}
		if len(held) == 0 {
			a.progress("no labelled bug has the commit or the name of %s", run.Name)
		}
		more, err := score.Score(ctx, run, held, matcher)
		if err != nil {
			return err
		}
		results = append(results, more...)
	}
	if len(results) == 0 {
		return fmt.Errorf("none of the %d labelled bugs belongs to these runs; name them with --case", len(bugs))
	}
	if err := store.Write(filepath.Join(f.out, "score.json"), score.Lines(results)); err != nil {
		return err
	}
	return a.show(score.Report(scored, results), f.out)
}

func (f *scoreFlags) readBugs() ([]cases.Bug, error) {
	var bugs []cases.Bug
	for _, file := range f.files {
		more, err := cases.ReadBugs(file)
		if err != nil {
			return nil, err
		}
		bugs = append(bugs, more...)
	}
	for _, id := range f.ids {
		if !slices.ContainsFunc(bugs, func(bug cases.Bug) bool { return bug.ID == id }) {
			return nil, fmt.Errorf("no bug in %v has the id %q", f.files, id)
		}
	}
	return slices.DeleteFunc(bugs, func(bug cases.Bug) bool { return len(f.ids) > 0 && !slices.Contains(f.ids, bug.ID) }), nil
}

func (a *app) loadRuns(ctx context.Context, dirs []string) ([]runs.Run, error) {
	var all []runs.Run
	for _, dir := range dirs {
		a.progress("reading %s", dir)
		loaded, err := runs.Load(ctx, dir)
		if err != nil {
			return nil, err
		}
		all = append(all, loaded...)
	}
	return all, nil
}
