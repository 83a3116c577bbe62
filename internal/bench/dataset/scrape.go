package dataset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"speca/internal/bench/github"
	"speca/internal/bench/web"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/store"
)

// Platform is a site that runs contests.
type Platform interface {
	Name() string
	// Contests lists those whose judging is over.
	Contests(ctx context.Context) ([]Contest, error)
	// Findings leaves out duplicates and rejected reports. Scrape fills in what all of a contest's rows share.
	Findings(ctx context.Context, contest Contest) ([]Row, error)
}

// Contest has a name in the data set, and an id on its platform.
type Contest struct{ Name, ID string }

// maxFailures in a row mean that the platform is down, or has changed.
const maxFailures = 3

// Scrape writes a platform's findings to <platform>.csv in dir, from at most
// limit contests if that is above 0. It keeps each finished contest in a file
// of its own, so that the next call asks only for the others.
func Scrape(ctx context.Context, platform Platform, dir string, limit int, progress func(string, ...any)) (path string, count int, err error) {
	progress("%s: listing contests", platform.Name())
	contests, err := platform.Contests(ctx)
	if err != nil {
		return "", 0, err
	}
	if len(contests) == 0 {
		return "", 0, fmt.Errorf("%s lists no finished contest; its site may have changed", platform.Name())
	}
	if limit > 0 {
		contests = contests[:min(limit, len(contests))]
	}
	var all []Row
	var failures []error
	streak := 0
	for i, contest := range contests {
		rows, err := scrapeContest(ctx, platform, contest, filepath.Join(dir, platform.Name(), record.ID("contest", contest.ID)+".csv"))
		step := fmt.Sprintf("%s %d/%d %s", platform.Name(), i+1, len(contests), contest.Name)
		switch {
		case web.IsStatus(err, http.StatusNotFound), web.IsStatus(err, http.StatusGone):
			progress("%s: not public", step)
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", contest.Name, err))
			streak++
		default:
			progress("%s: %s", step, plain.Count(len(rows), "finding"))
			all, streak = append(all, rows...), 0
		}
		if streak == maxFailures || ctx.Err() != nil {
			break
		}
	}
	if err := errors.Join(append(failures, ctx.Err())...); err != nil {
		return "", 0, fmt.Errorf("%s is incomplete; run the same command to go on:\n%w", platform.Name(), err)
	}
	if len(all) == 0 {
		return "", 0, fmt.Errorf("%s gave no finding in %s; its site may have changed", platform.Name(), plain.Count(len(contests), "contest"))
	}
	path = filepath.Join(dir, platform.Name()+".csv")
	return path, len(all), store.WriteFile(path, encode(all))
}

func scrapeContest(ctx context.Context, platform Platform, contest Contest, path string) ([]Row, error) {
	if rows, err := readRows(path); !errors.Is(err, fs.ErrNotExist) {
		return rows, err
	}
	rows, err := platform.Findings(ctx, contest)
	if err != nil || len(rows) == 0 { // findings may yet be published, so an empty contest is not kept
		return nil, err
	}
	now := time.Now().UTC().Format(time.RFC3339)
	for i := range rows {
		rows[i].Platform, rows[i].Contest, rows[i].Scraped = platform.Name(), contest.Name, now
	}
	return rows, store.WriteFile(path, encode(rows))
}

// judgedIssues reads a repository whose issues the judges have labelled.
func judgedIssues(ctx context.Context, client *github.Client, repo string) ([]Row, error) {
	issues, err := client.Issues(ctx, repo)
	var rows []Row
	for _, issue := range issues {
		row := Row{Issue: fmt.Sprint(issue.Number), Title: issue.Title, Description: issue.Body, URL: issue.URL}
		rejected := issue.PullRequest != nil
		for _, label := range issue.Labels {
			name := strings.ToLower(label.Name)
			if severity, ok := severities[name]; ok {
				row.Severity = severity
			}
			rejected = rejected || strings.HasPrefix(name, "duplicate") ||
				slices.Contains([]string{"invalid", "unsatisfactory", "withdrawn by warden", "nullified", "excluded", "non-reward"}, name)
		}
		if row.Severity != "" && !rejected {
			rows = append(rows, row)
		}
	}
	return rows, err
}
