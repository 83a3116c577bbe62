package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"speca/internal/bench/dataset"
	"speca/internal/plain"
)

func (a *app) datasetCommand() *cobra.Command {
	command := group("dataset", "Make a data set of the public findings of audit contests")
	dir := command.PersistentFlags().String("dir", "dataset", "`directory` for the CSV files and the tables")
	command.AddCommand(a.scrapeCommand(dir), a.buildCommand(dir), a.publishDatasetCommand(dir))
	return command
}

func (a *app) platforms(pause time.Duration) []dataset.Platform {
	return []dataset.Platform{
		dataset.Code4rena{GitHub: a.github(pause)},
		dataset.Sherlock{Web: a.web(pause), GitHub: a.github(pause), URL: a.address("SHERLOCK_URL", "https://mainnet-contest.sherlock.xyz")},
		dataset.CodeHawks{Web: a.web(pause), URL: a.address("CODEHAWKS_URL", "https://codehawks.cyfrin.io")},
	}
}

func (a *app) scrapeCommand(dir *string) *cobra.Command {
	var limit int
	var pause time.Duration
	var names []string
	for _, platform := range a.platforms(0) {
		names = append(names, platform.Name())
	}
	command := &cobra.Command{
		Use:       "scrape [" + strings.Join(names, "|") + "]...",
		Short:     "Gather the findings of these platforms, or of all, into CSV files; run it again to resume",
		ValidArgs: names,
		Args:      cobra.OnlyValidArgs,
		RunE: func(command *cobra.Command, wanted []string) (failures error) {
			for _, platform := range a.platforms(pause) {
				if len(wanted) > 0 && !slices.Contains(wanted, platform.Name()) {
					continue
				}
				path, count, err := dataset.Scrape(command.Context(), platform, *dir, limit, a.progress)
				if failures = errors.Join(failures, err); err == nil {
					fmt.Fprintf(a.stdout, "%s: %s\n", path, plain.Count(count, "finding"))
				}
			}
			return failures
		},
	}
	command.Flags().IntVar(&limit, "max-contests", 0, "read at most `N` contests of each platform")
	command.Flags().DurationVar(&pause, "pause", 500*time.Millisecond, "`time` to leave between requests")
	return command
}

func (a *app) buildCommand(dir *string) *cobra.Command {
	command := &cobra.Command{Use: "build CSV...", Short: "Join CSV files into a Parquet table with a manifest", Args: cobra.MinimumNArgs(1)}
	domain := domainFlag(command)
	command.RunE = func(_ *cobra.Command, sources []string) error {
		manifest, err := dataset.Build(sources, *dir, *domain, a.commit(), time.Now())
		if err == nil {
			fmt.Fprintf(a.stdout, "%s/%s/%s: %s, %d bytes\n", *dir, *domain, manifest.Path, plain.Count(manifest.Rows, "row"), manifest.Bytes)
		}
		return err
	}
	return command
}

func (a *app) publishDatasetCommand(dir *string) *cobra.Command {
	command := &cobra.Command{Use: "publish", Short: "Commit a built table to a Hugging Face data set", Args: cobra.NoArgs}
	domain, repo := domainFlag(command), a.repoFlag(command, "HF_DATASET")
	dryRun := command.Flags().Bool("dry-run", false, "check the files and list them, without any request")
	command.RunE = func(command *cobra.Command, _ []string) error {
		table, manifest, err := dataset.Built(*dir, *domain)
		if err := errors.Join(err, repo.check()); err != nil {
			return err
		}
		hub := dataset.Hub{Web: a.web(0), URL: a.address("HF_ENDPOINT", "https://huggingface.co"), Token: a.getenv("HF_TOKEN")}
		if *dryRun {
			for _, file := range []dataset.File{table, manifest} {
				fmt.Fprintf(a.stdout, "would upload %s (%d bytes) to %s/datasets/%s\n", file.Path, len(file.Data), hub.URL, *repo)
			}
			return nil
		}
		if hub.Token == "" {
			return errors.New("set HF_TOKEN to a token that may write to the data set, or pass --dry-run")
		}
		a.progress("uploading %s, %d bytes", table.Path, len(table.Data))
		commit, err := hub.Publish(command.Context(), string(*repo), table, manifest)
		if err == nil {
			fmt.Fprintln(a.stdout, plain.Line(commit))
		}
		return err
	}
	return command
}

func domainFlag(command *cobra.Command) *string {
	return command.Flags().String("domain", "defi", "`name` of the table's folder in the data set")
}
