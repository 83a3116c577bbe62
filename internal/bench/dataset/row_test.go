package dataset

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASpreadsheetsNumbersAndTimes(t *testing.T) {
	read := func(scraped string) ([]Row, error) {
		path := filepath.Join(t.TempDir(), "in.csv")
		text := "source_platform,contest,issue_id,severity,title,description,scraped_at\nsherlock,c,15.0,High,t,d," + scraped
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return readRows(path)
	}
	if rows, err := read("2024-03-01 15:30:00+05:30"); err != nil || rows[0].ID != "sherlock:c:15" || rows[0].Scraped != "2024-03-01T10:00:00Z" {
		t.Errorf("got %+v, %v", rows, err)
	}
	if _, err := read("01/03/2024"); err == nil || !strings.Contains(err.Error(), "in.csv:2: scraped_at") {
		t.Errorf("got %v", err)
	}
}
