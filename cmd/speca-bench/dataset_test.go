package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"speca/internal/bench/dataset"
)

// contestPages holds the three platforms' answers, by request.
var contestPages = map[string]string{
	"/orgs/code-423n4/repos?type=public&per_page=100": `[{"name":"docs"},{"name":"a-findings"},{"name":"b-findings"},{"name":"private-findings"}]`,
	"/repos/code-423n4/a-findings/issues?state=all&direction=asc&per_page=100": `[
		{"number":1,"title":"=Reentrancy","body":"- one\r\n- two","html_url":"u1","labels":[{"name":"3 (High Risk)"}]},
		{"number":2,"title":"Copy","labels":[{"name":"3 (High Risk)"},{"name":"duplicate-1"}]}]`,
	"/second": `[{"number":3,"title":"Rounding","body":null,"labels":[{"name":"2 (Med Risk)"}]},{"number":4,"title":"Gas","labels":[{"name":"G"}]}]`,
	"/repos/code-423n4/b-findings/issues?state=all&direction=asc&per_page=100": `[{"number":1,"title":"Late","labels":[{"name":"2 (Med Risk)"}]}]`,

	"/s/contests?page=1": `{"items":[{"id":5,"status":"FINISHED"},{"id":6,"status":"RUNNING"}],"next_page":2}`,
	"/s/contests?page=2": `{"items":[{"id":7,"status":"FINISHED"}],"next_page":null}`,
	"/s/contests/5":      `{"report":"# Issue H-1: Oracle\r\n\r\nSource: https://example.com/9\r\nStale.\n# Issue M-1: Fee\nHigh."}`,
	"/s/contests/7":      `{"report":null,"judging_repo_name":"s/judging"}`,
	"/repos/s/judging/issues?state=all&direction=asc&per_page=100": `[{"number":8,"title":"Slip","labels":[{"name":"Medium"}]}]`,

	"/h/contests": `<script type="application/json" data-sveltekit-fetched data-url="/x">{"body":"[{\"result\":{\"data\":null}},` +
		`{\"result\":{\"data\":[{\"id\":\"c1\",\"urlSlug\":\"vault\",\"finalised\":true},{\"id\":\"c2\"}]}}]"}</script>`,
	"/h/trpc/findings.getFindingOverviewsForCompetition?batch=1&input=%7B%220%22%3A%7B%22competitionId%22%3A%22c1%22%7D%7D": `[{"result":{"data":
		{"lows":[{"id":"f1","selectedIssueId":"i2","issues":[{"id":"i1","title":"Worse"},{"id":"i2","title":"Chosen","content":"Text"}]}]}}}]`,
}

func TestDatasetScrapeResumesAndBuilds(t *testing.T) {
	b := newBench(t, nil)
	asked := map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked[r.URL.Path]++
		first := asked[r.URL.Path] == 1
		switch page, ok := contestPages[r.RequestURI]; {
		case !ok:
			http.NotFound(w, r)
		case first && r.URL.Path == "/second":
			w.Header().Set("X-Ratelimit-Remaining", "0")
			w.Header().Set("X-Ratelimit-Reset", "1")
			w.WriteHeader(http.StatusForbidden)
		case first && strings.Contains(r.URL.Path, "b-findings"):
			fmt.Fprint(w, "<html>")
		default:
			if strings.Contains(r.URL.Path, "a-findings") {
				w.Header().Set("Link", `<http://`+r.Host+`/second>; rel="next"`)
			}
			fmt.Fprint(w, page)
		}
	}))
	defer server.Close()
	b.env = map[string]string{"GITHUB_API_URL": server.URL, "SHERLOCK_URL": server.URL + "/s", "CODEHAWKS_URL": server.URL + "/h"}

	b.run(1, "dataset scrape --pause 0", "code4rena is incomplete", "trying again", "private: not public", "sherlock.csv: 3 findings")
	b.run(0, "dataset scrape --pause 0", "code4rena.csv: 3 findings", "codehawks.csv: 1 finding")
	if n := asked["/repos/code-423n4/a-findings/issues"]; n != 1 {
		t.Errorf("a finished contest was read %d times", n)
	}
	b.run(0, "dataset build dataset/code4rena.csv dataset/sherlock.csv dataset/codehawks.csv dataset/sherlock.csv", "7 rows")
	b.holds(b.read("dataset/defi/manifest.json"), `"n_rows": 7`, `"High": 2`, `"sherlock": 3`)
	rows, err := parquet.ReadFile[dataset.Row]("dataset/defi/train.parquet")
	var got []string
	for _, row := range rows {
		got = append(got, strings.Join([]string{row.ID, row.Severity, row.Title, row.Description}, "|"))
	}
	want := []string{
		"code4rena:a:1|High|=Reentrancy|- one\n- two", "code4rena:a:3|Medium|Rounding|", "code4rena:b:1|Medium|Late|", "codehawks:vault:f1|Low|Chosen|Text",
		"sherlock:5:H-1|High|Oracle|Stale.", "sherlock:5:M-1|Medium|Fee|High.", "sherlock:7:8|Medium|Slip|",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDatasetPublish(t *testing.T) {
	b := newBench(t, map[string]string{"in.csv": "source_platform,contest,issue_id,severity,title,description\np,c,1,HIGH,t,d\n"})
	var stored, commit []byte
	storage := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut || r.Header.Get("Authorization") != "" || r.Header.Get("X-Signed") != "yes" {
			t.Errorf("the storage got %s with %v", r.Method, r.Header)
		}
		stored, _ = io.ReadAll(r.Body)
	}))
	defer storage.Close()
	var calls []string
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls = append(calls, r.URL.Path)
		if r.Header.Get("Authorization") != "Bearer secret" {
			t.Errorf("%s got no token", r.URL)
		}
		switch r.URL.Path {
		case "/api/repos/create":
			w.WriteHeader(http.StatusConflict)
		case "/datasets/o/d.git/info/lfs/objects/batch":
			fmt.Fprintf(w, `{"objects":[{"actions":{"upload":{"href":%q,"header":{"X-Signed":"yes"}},"verify":{"href":"http://%s/verify"}}}]}`, storage.URL, r.Host)
		case "/verify":
		case "/api/datasets/o/d/commit/main":
			commit, _ = io.ReadAll(r.Body)
			fmt.Fprint(w, `{"commitUrl":"the-commit"}`)
		default:
			http.NotFound(w, r)
		}
	}))
	defer hub.Close()
	b.env = map[string]string{"HF_ENDPOINT": hub.URL, "HF_DATASET": "o/d"}

	b.run(1, "dataset publish --dry-run", "dataset build")
	b.run(0, "dataset build in.csv")
	b.run(0, "dataset publish --dry-run", "would upload defi/train.parquet")
	b.run(1, "dataset publish", "set HF_TOKEN")
	if len(calls) > 0 {
		t.Fatalf("sent %q", calls)
	}
	b.env["HF_TOKEN"] = "secret"
	b.run(0, "dataset publish", "the-commit")
	if string(stored) != b.read("dataset/defi/train.parquet") || !slices.Contains(calls, "/verify") {
		t.Errorf("stored %d bytes after %q", len(stored), calls)
	}
	manifest, _ := json.Marshal([]byte(b.read("dataset/defi/manifest.json")))
	b.holds(string(commit), `{"key":"header"`, fmt.Sprintf(`"oid":"%x"`, sha256.Sum256(stored)), string(manifest), `"path":"README.md"`)

	b.write(map[string]string{"dataset/defi/train.parquet": "cut"})
	b.run(1, "dataset publish", "build it again")
}
