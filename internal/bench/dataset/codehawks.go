package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"speca/internal/bench/web"
)

// CodeHawks lists its contests inside a page, and gives their findings by tRPC.
type CodeHawks struct {
	Web *web.Client
	URL string
}

// batch is the answer to a batch of tRPC calls.
type batch[T any] []struct{ Result *struct{ Data T } }

// SvelteKit puts the responses that a page was made from into the page.
var embeddedResponse = regexp.MustCompile(`<script[^>]*data-sveltekit-fetched[^>]*>([^<]*)</script>`)

// Name implements Platform.
func (CodeHawks) Name() string { return "codehawks" }

// Contests implements Platform.
func (c CodeHawks) Contests(ctx context.Context) ([]Contest, error) {
	page, err := c.Web.Text(ctx, c.URL+"/contests")
	var contests []Contest
	for _, script := range embeddedResponse.FindAllStringSubmatch(page, -1) {
		// The page holds other responses too, which leave these values empty.
		var response struct{ Body string }
		var calls batch[[]struct {
			ID, URLSlug string
			Finalised   bool
		}]
		_ = json.Unmarshal([]byte(script[1]), &response)
		_ = json.Unmarshal([]byte(response.Body), &calls)
		for _, call := range calls {
			if call.Result == nil {
				continue
			}
			for _, contest := range call.Result.Data {
				if contest.Finalised {
					contests = append(contests, Contest{contest.URLSlug, contest.ID})
				}
			}
		}
	}
	return contests, err
}

// hawksFinding groups the reports of one fault.
type hawksFinding struct {
	ID, SelectedIssueID string
	Issues              []hawksReport
}

type hawksReport struct{ ID, Title, Description, Content string }

// Findings implements Platform.
func (c CodeHawks) Findings(ctx context.Context, contest Contest) ([]Row, error) {
	input, _ := json.Marshal(map[string]map[string]string{"0": {"competitionId": contest.ID}}) // strings always encode
	address := c.URL + "/trpc/findings.getFindingOverviewsForCompetition?batch=1&input=" + url.QueryEscape(string(input))
	var calls batch[struct{ Highs, Mediums, Lows []hawksFinding }]
	if _, err := c.Web.JSON(ctx, web.Request{URL: address}, &calls); err != nil {
		return nil, err
	}
	if len(calls) == 0 || calls[0].Result == nil {
		return nil, fmt.Errorf("%s gave no result", address)
	}
	var rows []Row
	add := func(severity string, findings []hawksFinding) {
		for _, finding := range findings {
			if len(finding.Issues) == 0 {
				continue
			}
			selected := slices.IndexFunc(finding.Issues, func(r hawksReport) bool { return r.ID == finding.SelectedIssueID })
			report := finding.Issues[max(selected, 0)]
			rows = append(rows, Row{
				Issue: finding.ID, Severity: severity, Title: report.Title, Description: cmp.Or(report.Description, report.Content),
				URL: c.URL + "/c/" + url.PathEscape(contest.Name) + "/results?t=report&cn=" + url.QueryEscape(finding.ID),
			})
		}
	}
	data := calls[0].Result.Data
	add("High", data.Highs)
	add("Medium", data.Mediums)
	add("Low", data.Lows)
	return rows, nil
}
