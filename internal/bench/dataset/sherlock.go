package dataset

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"speca/internal/bench/github"
	"speca/internal/bench/web"
)

// Sherlock gives each contest's report as Markdown, or else names its judging repository.
type Sherlock struct {
	Web    *web.Client
	URL    string
	GitHub *github.Client
}

// Name implements Platform.
func (Sherlock) Name() string { return "sherlock" }

// Contests implements Platform.
func (s Sherlock) Contests(ctx context.Context) ([]Contest, error) {
	var contests []Contest
	for number := 1; ; {
		var page struct {
			Items []struct {
				ID     int
				Status string
			}
			Next int `json:"next_page"`
		}
		if _, err := s.Web.JSON(ctx, web.Request{URL: fmt.Sprintf("%s/contests?page=%d", s.URL, number)}, &page); err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			if id := fmt.Sprint(item.ID); item.Status == "FINISHED" {
				contests = append(contests, Contest{id, id}) // titles repeat
			}
		}
		if page.Next <= number {
			return contests, nil
		}
		number = page.Next
	}
}

// Findings implements Platform.
func (s Sherlock) Findings(ctx context.Context, contest Contest) ([]Row, error) {
	var detail struct {
		Report  string
		Judging string `json:"judging_repo_name"`
	}
	if _, err := s.Web.JSON(ctx, web.Request{URL: s.URL + "/contests/" + contest.ID}, &detail); err != nil {
		return nil, err
	}
	if detail.Report == "" && detail.Judging != "" {
		return judgedIssues(ctx, s.GitHub, detail.Judging)
	}
	return splitReport(detail.Report), nil
}

var (
	issueHeading = regexp.MustCompile(`(?m)^# Issue (([HML])-\d+):(.*)$`)
	sourceLine   = regexp.MustCompile(`(?m)^Source:\s*(https://\S+)`)
)

func splitReport(report string) []Row {
	bodies := issueHeading.Split(report, -1)
	var rows []Row
	for i, heading := range issueHeading.FindAllStringSubmatch(report, -1) {
		row := Row{
			Issue: heading[1], Title: strings.TrimSpace(heading[3]), Description: bodies[i+1],
			Severity: map[string]string{"H": "High", "M": "Medium", "L": "Low"}[heading[2]],
		}
		if source := sourceLine.FindStringSubmatch(row.Description); source != nil {
			row.URL, row.Description = source[1], strings.Replace(row.Description, source[0], "", 1)
		}
		rows = append(rows, row)
	}
	return rows
}
