// Package dataset gathers the public findings of audit contests into CSV files
// and a Parquet table, and publishes that on Hugging Face.
package dataset

import (
	"cmp"
	"strings"
	"time"

	"speca/internal/bench/sheet"
)

// Row is one finding.
type Row struct {
	ID          string `parquet:"id"` // platform:contest:issue
	Platform    string `parquet:"source_platform"`
	Contest     string `parquet:"contest"`
	Issue       string `parquet:"issue_id"`
	Severity    string `parquet:"severity"`
	Title       string `parquet:"title"`
	Description string `parquet:"description"`
	URL         string `parquet:"source_url"`
	Introduced  string `parquet:"introduced_in_commit"`
	Domain      string `parquet:"domain"`
	Scraped     string `parquet:"scraped_at"`
}

var (
	columns = []string{"source_platform", "contest", "issue_id", "severity", "title", "description", "source_url", "introduced_in_commit", "scraped_at"}
	// severities maps the words that contests use to ours.
	severities = map[string]string{
		"high": "High", "3 (high risk)": "High",
		"medium": "Medium", "2 (med risk)": "Medium",
		"low": "Low", "info": "Info", "informational": "Info",
	}
)

func encode(rows []Row) []byte {
	cells := make([][]string, len(rows))
	for i, r := range rows {
		cells[i] = []string{r.Platform, r.Contest, r.Issue, r.Severity, r.Title, r.Description, r.URL, r.Introduced, r.Scraped}
	}
	return sheet.Encode(columns, cells)
}

func readRows(path string) ([]Row, error) {
	lines, err := sheet.Read(path, columns[:6]...)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(lines))
	for i, line := range lines {
		row := Row{
			Platform: strings.ToLower(line.Get("source_platform")), Contest: line.Get("contest"),
			Issue: sheet.Serial(line.Get("issue_id")), Severity: severities[strings.ToLower(line.Get("severity"))],
			Title: line.Get("title"), Description: line.Get("description"), URL: line.Get("source_url"),
			Introduced: line.Get("introduced_in_commit"), Scraped: line.Get("scraped_at"),
		}
		if row.Platform == "" || row.Contest == "" || row.Issue == "" {
			return nil, line.Errorf("source_platform, contest and issue_id must all be filled in")
		}
		if row.Severity == "" {
			return nil, line.Errorf("the severity is %s, not High, Medium, Low or Info", cmp.Or(line.Get("severity"), "empty"))
		}
		if row.Scraped != "" {
			scraped, err := time.Parse(time.RFC3339, strings.Replace(row.Scraped, " ", "T", 1))
			if err != nil {
				return nil, line.Errorf("scraped_at is %q; write it as 2006-01-02T15:04:05Z, or leave it empty", row.Scraped)
			}
			row.Scraped = scraped.UTC().Format(time.RFC3339) // so that times sort as text
		}
		row.ID = row.Platform + ":" + row.Contest + ":" + row.Issue
		rows[i] = row
	}
	return rows, nil
}
