package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"speca/internal/bench/artifact"
	"speca/internal/plain"
)

func (a *app) artifactCommand() *cobra.Command {
	command := group("artifact", "Keep results as archives on GitHub Releases")
	command.AddCommand(a.packCommand(), a.publishArtifactCommand(), a.listCommand(), a.restoreCommand())
	return command
}

func (a *app) packCommand() *cobra.Command {
	var options artifact.Options
	var out string
	command := &cobra.Command{
		Use:   "pack DIR",
		Short: "Pack a folder into a .tar.zst with a manifest of hashes, and print the manifest's path",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			options.Time, options.Commit = time.Now(), a.commit()
			a.progress("packing %s", args[0])
			manifest, err := artifact.Pack(command.Context(), args[0], out, options)
			if err != nil {
				return err
			}
			a.progress("%s: %s, %d bytes packed into %d", manifest.Tag, plain.Count(manifest.FileCount, "file"), manifest.Bytes, manifest.ArchiveBytes)
			fmt.Fprintln(a.stdout, filepath.Join(out, artifact.ManifestName(manifest.Tag)))
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.RQ, "rq", "", "the `track`, such as rq2a (default: the first folder of DIR named rq...)")
	flags.StringVar(&options.Suffix, "suffix", "", "`text` to end the tag with")
	flags.StringVar(&options.Notes, "notes", "", "`text` for the manifest and the release")
	flags.StringVar(&out, "out", "dist", "`directory` for the archive and the manifest")
	return command
}

func (a *app) publishArtifactCommand() *cobra.Command {
	command := &cobra.Command{Use: "publish MANIFEST", Short: "Verify a packed artifact and release it on GitHub", Args: cobra.ExactArgs(1)}
	repo := a.repoFlag(command, "GITHUB_REPOSITORY")
	command.RunE = func(command *cobra.Command, args []string) error {
		manifest, archive, err := artifact.Open(args[0])
		if err != nil {
			return err
		}
		if err := errors.Join(repo.check(), manifest.Verify(command.Context(), archive)); err != nil {
			return err
		}
		client := a.github(0)
		if client.Token == "" {
			return errors.New("set GITHUB_TOKEN to a token that may write to the repository's contents")
		}
		a.progress("uploading %s, %d bytes", manifest.Tag, manifest.ArchiveBytes)
		release, err := client.Publish(command.Context(), string(*repo), manifest.Tag, manifest.Notes, map[string]string{
			artifact.ArchiveName(manifest.Tag): archive, artifact.ManifestName(manifest.Tag): args[0],
		})
		if err == nil {
			fmt.Fprintln(a.stdout, plain.Line(release.Page))
		}
		return err
	}
	return command
}

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the tags of a repository's artifacts", Args: cobra.NoArgs}
	repo := a.repoFlag(command, "GITHUB_REPOSITORY")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := repo.check(); err != nil {
			return err
		}
		releases, err := a.github(0).Releases(command.Context(), string(*repo))
		for _, release := range releases {
			if !release.Draft && artifact.CheckTag(release.Tag) == nil {
				fmt.Fprintf(a.stdout, "%s\t%s\n", release.Tag, release.Published.Format(time.DateOnly))
			}
		}
		return err
	}
	return command
}

func (a *app) restoreCommand() *cobra.Command {
	var out string
	var force, keep bool
	command := &cobra.Command{Use: "restore TAG|MANIFEST", Short: "Verify an artifact, from GitHub or on disk, and unpack it", Args: cobra.ExactArgs(1)}
	repo := a.repoFlag(command, "GITHUB_REPOSITORY")
	flags := command.Flags()
	flags.StringVar(&out, "out", "", "`directory` to unpack into (default results/TAG)")
	flags.BoolVar(&force, "force", false, "overwrite files in a folder that is not empty")
	flags.BoolVar(&keep, "keep-archive", false, "keep what is downloaded, in the current directory")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		path, dir := args[0], "."
		if !strings.HasSuffix(path, ".json") {
			if !keep {
				if dir, err = os.MkdirTemp("", "speca-bench-"); err != nil {
					return err
				}
				defer os.RemoveAll(dir)
			}
			if path, err = a.download(command.Context(), *repo, args[0], dir); err != nil {
				return err
			}
		}
		manifest, archive, err := artifact.Open(path)
		if err != nil {
			return err
		}
		out = cmp.Or(out, filepath.Join("results", manifest.Tag))
		if err := manifest.Restore(command.Context(), archive, out, force); err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "restored %s to %s\n", plain.Count(manifest.FileCount, "file"), out)
		return nil
	}
	return command
}

// download saves a tag's two files in dir, and returns the manifest's path.
func (a *app) download(ctx context.Context, repo repoName, tag, dir string) (string, error) {
	if err := errors.Join(artifact.CheckTag(tag), repo.check()); err != nil {
		return "", err
	}
	client := a.github(0)
	release, err := client.Release(ctx, string(repo), tag)
	if err != nil {
		return "", fmt.Errorf("cannot get release %s; 'artifact list' shows the tags: %w", tag, err)
	}
	for _, name := range []string{artifact.ManifestName(tag), artifact.ArchiveName(tag)} {
		a.progress("downloading %s", name)
		if err := client.Download(ctx, string(repo), release, name, dir); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, artifact.ManifestName(tag)), nil
}
