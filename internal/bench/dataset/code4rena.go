package dataset

import (
	"context"
	"strings"

	"speca/internal/bench/github"
)

// Code4rena keeps each contest's findings as the issues of a GitHub repository.
type Code4rena struct{ GitHub *github.Client }

const code4renaOwner = "code-423n4"

// Name implements Platform.
func (Code4rena) Name() string { return "code4rena" }

// Contests implements Platform.
func (c Code4rena) Contests(ctx context.Context) ([]Contest, error) {
	repos, err := c.GitHub.Repositories(ctx, code4renaOwner)
	var contests []Contest
	for _, repo := range repos {
		if name, ok := strings.CutSuffix(repo.Name, "-findings"); ok {
			contests = append(contests, Contest{name, code4renaOwner + "/" + repo.Name})
		}
	}
	return contests, err
}

// Findings implements Platform.
func (c Code4rena) Findings(ctx context.Context, contest Contest) ([]Row, error) {
	return judgedIssues(ctx, c.GitHub, contest.ID)
}
