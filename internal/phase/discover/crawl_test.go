package discover

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const sitePages = 200

// site links each page to two more, one of them through a redirect, and to every kind of trouble.
// Every seventh page is busy when it is first asked for.
func site(t *testing.T) http.Handler {
	var asked sync.Map
	busy := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/page/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		if _, again := asked.LoadOrStore(n, true); n%7 == 0 && !again {
			busy(w, r)
			return
		}
		fmt.Fprintf(w, "<!doctype html><h1>Page %d</h1><p>A peer MUST send %d bytes.<nav>", n, n)
		for _, link := range []string{
			strconv.Itoa((2*n+1)%sitePages) + "#top", "/moved/" + strconv.Itoa((2*n+2)%sitePages), "0",
			"/loop/a", "/gone/" + strconv.Itoa(n%3), "/busy", "/closed/a", "/login",
		} {
			fmt.Fprintf(w, "<a href=%q>link</a>", link)
		}
	})
	mux.HandleFunc("/moved/{n}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/page/"+r.PathValue("n"), http.StatusMovedPermanently)
	})
	mux.Handle("/loop/a", http.RedirectHandler("/loop/b", http.StatusFound))
	mux.Handle("/loop/b", http.RedirectHandler("/loop/a", http.StatusFound))
	mux.HandleFunc("/busy", busy)
	mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html><input type=password>") })
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /closed/\n") })
	mux.HandleFunc("/closed/", func(http.ResponseWriter, *http.Request) { t.Error("robots.txt was not obeyed") })
	return mux
}

func TestCrawl(t *testing.T) {
	server := httptest.NewServer(site(t))
	defer server.Close()
	options := Options{Sources: []string{server.URL + "/page/0"}, Scope: "all", CacheDir: t.TempDir()}
	spec := run(t, options, nil)

	var got, want []string
	for _, statement := range spec.Statements() {
		got = append(got, statement.Spec+": "+statement.Quote)
	}
	for n := range sitePages {
		want = append(want, fmt.Sprintf("%d: A peer MUST send %d bytes.", n, n))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) || len(spec.Documents) != sitePages {
		t.Errorf("%d documents with %q", len(spec.Documents), got)
	}

	causes := map[string]string{"/loop/a": "loop", "/gone/0": "404", "/gone/1": "404", "/gone/2": "404", "/busy": "429", "/closed/a": "robots.txt", "/login": "login page"}
	for _, failure := range spec.Failures {
		page := strings.TrimPrefix(failure.Name, server.URL)
		if cause, ok := causes[page]; !ok || !strings.Contains(failure.Reason, cause) {
			t.Errorf("unexpected %+v", failure)
		}
		delete(causes, page)
	}
	if len(causes) > 0 {
		t.Errorf("not named: %v", causes)
	}

	server.Close()
	if !reflect.DeepEqual(run(t, options, nil), spec) {
		t.Error("the run from snapshots, with the site gone, differs")
	}
}
