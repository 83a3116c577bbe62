package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"speca/internal/spec/fetch"
)

// tree is a directory on GitHub.
type tree struct {
	repository string
	// place is a ref and then a path. A ref may hold slashes, so only GitHub knows where it ends.
	place []string
}

func gitHubTree(address *url.URL) (tree, bool) {
	parts := strings.Split(strings.Trim(address.Path, "/"), "/")
	switch {
	case !isGitHub(address):
	case len(parts) == 2:
		return tree{parts[0] + "/" + strings.TrimSuffix(parts[1], ".git"), []string{"HEAD"}}, true
	case len(parts) > 3 && parts[2] == "tree":
		return tree{parts[0] + "/" + parts[1], parts[3:]}, true
	}
	return tree{}, false
}

// openTree reads the documents under a directory. Any that cannot be fetched is an
// error, so that a bad moment on the network does not shrink the specification.
func (l *Library) openTree(ctx context.Context, t tree) ([]*Document, error) {
	files, err := l.listTree(ctx, t)
	if err != nil {
		return nil, err
	}
	pages := make([]*fetch.Page, len(files))
	group, fetching := errgroup.WithContext(ctx)
	group.SetLimit(parallelFetches)
	for i, file := range files {
		group.Go(func() (err error) {
			if pages[i], err = l.Web.Seed(fetching, file); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var documents []*Document
	for _, page := range pages {
		if document, err := l.parsePage(ctx, page); err != nil {
			l.fail(page.URL, err)
		} else {
			documents = append(documents, document)
		}
	}
	return documents, nil
}

// listTree tries ever longer refs. It goes on after any failure, since without
// a network only the right one, which has a snapshot, can answer.
func (l *Library) listTree(ctx context.Context, t tree) ([]*url.URL, error) {
	var failure error
	for length := 1; length <= len(t.place); length++ {
		ref, directory := path.Join(t.place[:length]...), path.Join(t.place[length:]...)
		address := &url.URL{Scheme: "https", Host: "api.github.com", Path: "/repos/" + t.repository + "/git/trees/" + ref, RawQuery: "recursive=1"}
		page, err := l.Web.Seed(ctx, address)
		if err == nil {
			return documentsIn(page.Body, t.repository+"/"+ref, directory)
		}
		failure = cmp.Or(failure, err)
	}
	return nil, fmt.Errorf("listing it: %w", failure)
}

// documentsIn picks the documents under a directory from the answer of GitHub's "get a tree".
func documentsIn(answer []byte, base, directory string) ([]*url.URL, error) {
	var listing struct {
		Tree      []struct{ Path, Type string }
		Truncated bool
	}
	if err := json.Unmarshal(answer, &listing); err != nil {
		return nil, fmt.Errorf("reading GitHub's list of files: %w", err)
	}
	if listing.Truncated {
		return nil, errors.New("the repository is too large for GitHub to list; clone it and give the directory")
	}
	var files []*url.URL
	for _, entry := range listing.Tree {
		name, under := strings.CutPrefix(entry.Path, strings.TrimPrefix(directory+"/", "/"))
		if under && entry.Type == "blob" && IsDocument(name) {
			files = append(files, &url.URL{Scheme: "https", Host: "raw.githubusercontent.com", Path: "/" + base + "/" + entry.Path})
		}
	}
	return files, checkCount(len(files))
}
