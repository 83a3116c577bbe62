package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"speca/internal/bench/github"
)

// releases serves one release of o/r, by the endpoints in GitHub's REST documentation.
func releases(t *testing.T) (server *httptest.Server, contents map[int64][]byte) {
	var release github.Release
	contents = map[int64][]byte{}
	mux := http.NewServeMux()
	server = httptest.NewServer(mux)
	t.Cleanup(server.Close)
	change := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
			return
		}
		_ = json.NewDecoder(r.Body).Decode(&release)
		release.ID, release.Page, release.UploadURL = 7, "the-page", server.URL+"/uploads{?name,label}"
		_ = json.NewEncoder(w).Encode(release)
	}
	mux.HandleFunc("POST /repos/o/r/releases", change)
	mux.HandleFunc("PATCH /repos/o/r/releases/7", change)
	mux.HandleFunc("POST /uploads", func(w http.ResponseWriter, r *http.Request) {
		if !release.Draft || r.ContentLength <= 0 {
			t.Errorf("upload of %d bytes to %+v", r.ContentLength, release)
		}
		id := int64(len(contents))
		contents[id], _ = io.ReadAll(r.Body)
		release.Assets = append(release.Assets, github.Asset{ID: id, Name: r.URL.Query().Get("name"), Size: r.ContentLength})
		w.WriteHeader(http.StatusCreated)
	})
	mux.HandleFunc("GET /repos/o/r/releases/tags/{tag}", func(w http.ResponseWriter, r *http.Request) {
		if release.Draft || r.PathValue("tag") != release.Tag {
			http.NotFound(w, r)
			return
		}
		_ = json.NewEncoder(w).Encode(release)
	})
	mux.HandleFunc("GET /repos/o/r/releases", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("page") == "" {
			w.Header().Set("Link", fmt.Sprintf(`<%s/repos/o/r/releases?page=2>; rel="next"`, server.URL))
			fmt.Fprint(w, `[{"tag_name":"v1.0.0","published_at":null}]`)
			return
		}
		_ = json.NewEncoder(w).Encode([]github.Release{release})
	})
	mux.HandleFunc("GET /repos/o/r/releases/assets/{id}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Accept") == "application/octet-stream" {
			http.Redirect(w, r, "/storage/"+r.PathValue("id"), http.StatusFound)
		}
	})
	mux.HandleFunc("GET /storage/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
		_, _ = w.Write(contents[id])
	})
	return server, contents
}

func TestArtifactFromPackToRestore(t *testing.T) {
	b := newBench(t, map[string]string{"results/rq1/report.md": "figures"})
	server, contents := releases(t)
	b.env["GITHUB_API_URL"], b.env["GITHUB_REPOSITORY"] = server.URL, "o/r"

	manifest := b.run(0, "artifact pack results/rq1 --suffix first")
	tag := strings.TrimSuffix(strings.TrimPrefix(manifest, "dist/"), ".manifest.json")
	b.run(1, "artifact publish "+manifest, "set GITHUB_TOKEN")
	b.env["GITHUB_TOKEN"] = "wrong"
	b.run(1, "artifact publish "+manifest, "Bad credentials")
	b.env["GITHUB_TOKEN"] = "secret"
	b.run(0, "artifact publish "+manifest, "the-page")
	b.run(1, "artifact publish "+manifest, "already has a release")
	if listed := strings.Fields(b.run(0, "artifact list")); len(listed) != 2 || listed[0] != tag {
		t.Errorf("listed %q", listed)
	}
	b.run(0, "artifact restore "+tag)
	b.holds(b.read("results/"+tag+"/report.md"), "figures")
	b.run(0, "artifact restore --out local "+manifest, "restored 1 file to local")
	b.run(1, "artifact restore bench-rq1-19990101", "'artifact list' shows the tags")

	for _, content := range contents {
		if content[0] != '{' {
			content[len(content)/2]++
		}
	}
	b.run(1, "artifact restore --out damaged "+tag, "get both again")
}
