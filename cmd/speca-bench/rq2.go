package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/bench/rq2"
	"speca/internal/bench/runs"
	"speca/internal/store"
)

func (a *app) rq2aCommand() *cobra.Command {
	return a.trackCommand("rq2a", "Compare with RepoAudit, on memory faults in C and C++ projects", rq2.ReadRepoAudit)
}

func (a *app) rq2bCommand() *cobra.Command {
	return a.trackCommand("rq2b", "Compare with protocol fuzzers, on the ProFuzzBench servers", rq2.ReadProFuzzBench)
}

// readTrack reads the folder that --data names.
type readTrack func() (*rq2.Track, error)

func (a *app) trackCommand(name, short string, read func(dir string) (*rq2.Track, error)) *cobra.Command {
	var data, out, single string
	var several []string
	open := func() (*rq2.Track, error) { return read(data) }
	command := &cobra.Command{
		Use:   name + " --data DIR",
		Short: short,
		Long:  short + ".\n\nAlone, it draws the published baselines and any results given.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if single != "" {
				several = slices.Insert(several, 0, "="+single)
			}
			return a.compare(open, several, out)
		},
	}
	command.PersistentFlags().StringVar(&data, "data", "", "`directory` with the ground truth and the baselines")
	_ = command.MarkPersistentFlagRequired("data") // the flag is defined above
	flags := command.Flags()
	flags.StringVar(&out, "out", filepath.Join("results", name), "`directory` for the report")
	flags.StringVar(&single, "speca-results", "", "a speca_summary.json `file` to draw")
	flags.StringArrayVar(&several, "speca-multi", nil, "one model's summary to draw, as `NAME=FILE`; repeatable")
	command.AddCommand(a.prepareCommand(name, open), a.trackScoreCommand(name, open))
	return command
}

func (a *app) compare(open readTrack, named []string, out string) error {
	track, err := open()
	if err != nil {
		return err
	}
	results := make([]rq2.Summary, len(named))
	for i, pair := range named {
		name, path, ok := strings.Cut(pair, "=")
		if !ok {
			return fmt.Errorf("--speca-multi takes NAME=FILE, not %q", pair)
		}
		if name != "" {
			name = " (" + name + ")"
		}
		if results[i], err = track.ReadSummary("speca"+name, path); err != nil {
			return err
		}
	}
	return a.show(track.Compare(results), out)
}

func (a *app) prepareCommand(name string, open readTrack) *cobra.Command {
	var dir, checkout string
	var ids []string
	var force bool
	command := &cobra.Command{
		Use:   "prepare --data DIR",
		Short: "Make an output directory for each project, ready for 'speca run', and print its path",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			track, err := open()
			if err != nil {
				return err
			}
			projects, err := track.Select(ids)
			if err != nil {
				return err
			}
			if checkout != "" && len(projects) != 1 {
				return fmt.Errorf("--checkout is for one project, not %d; name it with --projects", len(projects))
			}
			for _, project := range projects {
				prepared, err := project.Prepare(dir, checkout, force)
				if err != nil {
					return err
				}
				fmt.Fprintln(a.stdout, prepared)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&dir, "runs", filepath.Join("results", name, "runs"), "`directory` for the output directories")
	flags.StringSliceVar(&ids, "projects", nil, "`ids` of the projects (default all)")
	flags.StringVar(&checkout, "checkout", "", "audit this `directory`, a copy of the project's commit, instead of cloning")
	flags.BoolVar(&force, "force", false, "replace configuration that differs")
	return command
}

type trackScoreFlags struct {
	matchFlags
	runs, labels string
	ids          []string
}

func (a *app) trackScoreCommand(name string, open readTrack) *cobra.Command {
	var f trackScoreFlags
	command := &cobra.Command{
		Use:   "score --data DIR",
		Short: "Score the prepared runs against the ground truth, and draw them beside the baselines",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.scoreTrack(command.Context(), open, &f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.runs, "runs", filepath.Join("results", name, "runs"), "`directory` with an output directory for each project")
	flags.StringSliceVar(&f.ids, "projects", nil, "`ids` of the projects (default all that were prepared)")
	flags.StringVar(&f.labels, "labels", "", "a filled-in review.csv `file`")
	f.register(flags, name)
	f.registerDecisions(flags)
	return command
}

func (a *app) scoreTrack(ctx context.Context, open readTrack, f *trackScoreFlags) error {
	track, err := open()
	if err != nil {
		return err
	}
	projects, audits, err := a.loadProjects(ctx, track, f)
	if err != nil {
		return err
	}
	var ids []string
	for _, bug := range track.Bugs {
		ids = append(ids, bug.ID)
	}
	card := rq2.Scorecard{Track: track}
	if card.Matcher, err = a.matcher(ctx, &f.matchFlags, ids, audits); err != nil {
		return err
	}
	if f.labels != "" {
		if card.Labels, err = rq2.ReadLabels(f.labels); err != nil {
			return err
		}
	}
	for i, project := range projects {
		if err := card.Add(ctx, project, audits[i]); err != nil {
			return err
		}
	}
	if err := store.Write(filepath.Join(f.out, "speca_summary.json"), card.Summary()); err != nil {
		return err
	}
	if err := a.saveForReview(f.out, "review.csv", "label", card.EncodeReview()); err != nil {
		return err
	}
	return a.show(card.Report(), f.out)
}

// loadProjects returns the projects to score, and the run of each.
func (a *app) loadProjects(ctx context.Context, track *rq2.Track, f *trackScoreFlags) ([]rq2.Project, []runs.Run, error) {
	selected, err := track.Select(f.ids)
	if err != nil {
		return nil, nil, err
	}
	var projects []rq2.Project
	var dirs []string
	for _, project := range selected {
		dir := filepath.Join(f.runs, project.ID)
		if _, err := os.Stat(dir); err == nil || len(f.ids) > 0 {
			projects, dirs = append(projects, project), append(dirs, dir)
		}
	}
	if len(projects) == 0 {
		return nil, nil, fmt.Errorf("%s holds no run; make them with '%s prepare' and 'speca run'", f.runs, track.Name)
	}
	audits, err := a.loadRuns(ctx, dirs)
	if err == nil && len(audits) != len(projects) {
		err = fmt.Errorf("each directory in %s must hold the audit of one target", f.runs)
	}
	return projects, audits, err
}
