package github

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"speca/internal/bench/web"
)

// Release is a tag with files.
type Release struct {
	ID        int64     `json:"id"`
	Tag       string    `json:"tag_name"`
	Draft     bool      `json:"draft"`
	Published time.Time `json:"published_at"`
	Page      string    `json:"html_url"`
	UploadURL string    `json:"upload_url"`
	Assets    []Asset   `json:"assets"`
}

// Asset is a file of a release.
type Asset struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// Releases lists the releases of a repository, given as owner/name.
func (c *Client) Releases(ctx context.Context, repo string) ([]Release, error) {
	return list[Release](ctx, c, "/repos/"+repo+"/releases?per_page=100")
}

// Release finds a published release by its tag.
func (c *Client) Release(ctx context.Context, repo, tag string) (Release, error) {
	var release Release
	_, err := c.Web.JSON(ctx, c.request(http.MethodGet, c.API+"/repos/"+repo+"/releases/tags/"+url.PathEscape(tag)), &release)
	return release, err
}

// Download saves the named file of a release in dir.
func (c *Client) Download(ctx context.Context, repo string, release Release, name, dir string) error {
	i := slices.IndexFunc(release.Assets, func(asset Asset) bool { return asset.Name == name })
	if i < 0 {
		return fmt.Errorf("release %s has no file %s", release.Tag, name)
	}
	file, err := os.Create(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	request := c.request(http.MethodGet, fmt.Sprintf("%s/repos/%s/releases/assets/%d", c.API, repo, release.Assets[i].ID))
	request.Header.Set("Accept", "application/octet-stream")
	if _, err := c.Web.Copy(ctx, request, file, release.Assets[i].Size); err != nil {
		return err
	}
	return file.Close()
}

// Publish makes a release of the files at paths, by their names in it.
// It stays a draft until all have arrived, and never becomes the repository's latest release.
func (c *Client) Publish(ctx context.Context, repo, tag, notes string, paths map[string]string) (Release, error) {
	if release, err := c.Release(ctx, repo, tag); err == nil {
		return release, fmt.Errorf("%s already has a release %s; pack with another --suffix", repo, tag)
	} else if !web.IsStatus(err, http.StatusNotFound) {
		return release, err
	}
	var release Release
	create := c.request(http.MethodPost, c.API+"/repos/"+repo+"/releases")
	create.JSON = map[string]any{"tag_name": tag, "name": tag, "body": notes, "draft": true}
	if _, err := c.Web.JSON(ctx, create, &release); err != nil {
		return release, err
	}
	for name, path := range paths {
		if err := c.upload(ctx, release, name, path); err != nil {
			return release, fmt.Errorf("the release is left as a draft; publish again: %w", err)
		}
	}
	open := c.request(http.MethodPatch, fmt.Sprintf("%s/repos/%s/releases/%d", c.API, repo, release.ID))
	open.JSON = map[string]any{"tag_name": tag, "draft": false, "make_latest": "false"}
	_, err := c.Web.JSON(ctx, open, &release)
	return release, err
}

func (c *Client) upload(ctx context.Context, release Release, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	address, _, _ := strings.Cut(release.UploadURL, "{") // a URI template
	request := c.request(http.MethodPost, address+"?name="+url.QueryEscape(name))
	request.Header.Set("Content-Type", "application/octet-stream")
	request.Body = io.NewSectionReader(file, 0, info.Size())
	_, err = c.Web.JSON(ctx, request, nil)
	return err
}
