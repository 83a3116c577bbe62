// Package github calls the few parts of GitHub's REST API that speca-bench needs.
package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"speca/internal/bench/web"
)

// Client calls one GitHub server.
type Client struct {
	Web   *web.Client
	API   string // such as https://api.github.com
	Token string
}

// Issue is an issue of a repository.
type Issue struct {
	Number int     `json:"number"`
	Title  string  `json:"title"`
	Body   string  `json:"body"`
	URL    string  `json:"html_url"`
	Labels []Named `json:"labels"`
	// PullRequest is set where the issue is one.
	PullRequest *struct{} `json:"pull_request"`
}

// Named is a label or a repository.
type Named struct {
	Name string `json:"name"`
}

// Repositories lists an organisation's public repositories.
func (c *Client) Repositories(ctx context.Context, organisation string) ([]Named, error) {
	return list[Named](ctx, c, "/orgs/"+organisation+"/repos?type=public&per_page=100")
}

// Issues lists the open and closed issues of a repository, given as owner/name.
func (c *Client) Issues(ctx context.Context, repo string) ([]Issue, error) {
	return list[Issue](ctx, c, "/repos/"+repo+"/issues?state=all&direction=asc&per_page=100")
}

var nextPage = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

func list[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	var all []T
	for url := c.API + path; ; {
		var page []T
		header, err := c.Web.JSON(ctx, c.request(http.MethodGet, url), &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		next := nextPage.FindStringSubmatch(header.Get("Link"))
		if next == nil || len(page) == 0 {
			return all, nil
		}
		if url = next[1]; !strings.HasPrefix(url, c.API+"/") {
			return nil, fmt.Errorf("the next page, %s, is not on %s", url, c.API)
		}
	}
}

func (c *Client) request(method, url string) web.Request {
	return web.Request{Method: method, URL: url, Token: c.Token, Header: http.Header{
		"Accept":               {"application/vnd.github+json"},
		"X-Github-Api-Version": {"2022-11-28"},
	}}
}
