package main

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"speca/internal/bench/github"
	"speca/internal/bench/web"
)

// address is where a service is: what the variable says, or else its public address.
func (a *app) address(variable, public string) string {
	return strings.TrimRight(cmp.Or(a.getenv(variable), public), "/")
}

func (a *app) web(pause time.Duration) *web.Client {
	return &web.Client{Pause: pause, Progress: a.progress}
}

func (a *app) github(pause time.Duration) *github.Client {
	return &github.Client{
		Web: a.web(pause), API: a.address("GITHUB_API_URL", "https://api.github.com"),
		Token: cmp.Or(a.getenv("GH_TOKEN"), a.getenv("GITHUB_TOKEN")),
	}
}

// repoName is a repository on GitHub or Hugging Face.
type repoName string

var repoForm = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

func (a *app) repoFlag(command *cobra.Command, variable string) *repoName {
	return (*repoName)(command.Flags().String("repo", a.getenv(variable), "the repository, as `owner/name` (or set "+variable+")"))
}

func (r repoName) check() error {
	if !repoForm.MatchString(string(r)) {
		return fmt.Errorf("--repo must be owner/name, not %q", r)
	}
	return nil
}

// commit is the commit of speca that a manifest records, or empty if that is not known.
func (a *app) commit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return a.getenv("GITHUB_SHA")
}
