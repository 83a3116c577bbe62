package report

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"speca/internal/record"
)

func TestHTMLStandsAlone(t *testing.T) {
	page := render(t, "html", twoTargets(t, ""))
	if fetched := regexp.MustCompile(`\ssrc=|<link|@import|url\([^#]`).FindString(page); fetched != "" {
		t.Errorf("the page fetches something: %s", fetched)
	}
	for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(page, -1) {
		if n := strings.Count(page, ` id="`+link[1]+`"`); n != 1 && link[1] != "closed" {
			t.Errorf("#%s leads to %d places", link[1], n)
		}
	}
}

func TestRunsKeepTheTextAndShowEveryStatement(t *testing.T) {
	statement := func(quote string, offset int) *statementView {
		return &statementView{Statement: &record.Statement{Quote: quote, Offset: offset}}
	}
	var got strings.Builder
	for _, r := range cutRuns("a: def f(): assert x; go", []*statementView{statement("assert x", 12), statement("def f(): assert x; go", 3), statement("lost", 99)}) {
		got.WriteString(r.Text + "|")
	}
	if want := "a: |def f(): |assert x|; go|\n|lost|"; got.String() != want {
		t.Errorf("runs = %q, want %q", &got, want)
	}
}

func TestFiguresKeepTheirColumns(t *testing.T) {
	var got []bool
	for _, line := range cutLines([]run{{Text: "A frame is:\n+---+---+\n| a | b |\nend\nIt has two fields."}}) {
		got = append(got, line.Fixed)
	}
	if want := []bool{false, true, true, true, false}; !slices.Equal(got, want) {
		t.Errorf("fixed = %v, want %v", got, want)
	}
}

// TestInChromium has testdata/browser.html use the report as a reader would.
func TestInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium")
	}
	page := render(t, "html", twoTargets(t, ""))
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/report.html", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	server := httptest.NewServer(mux)
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=20000", "--dump-dom", server.URL + "/browser.html",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	if result := regexp.MustCompile(`(?s)<output>(.*?)</output>`).FindSubmatch(dom); result == nil || string(result[1]) != "passed" {
		t.Errorf("in the browser: %s", result)
	}
}
