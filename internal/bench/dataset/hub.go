package dataset

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"speca/internal/bench/web"
)

// Hub is a Hugging Face server.
type Hub struct {
	Web        *web.Client
	URL, Token string
}

// Publish commits a domain's table and manifest to the data set owner/name,
// which it creates if need be, and returns the commit's address. Other domains
// and an existing card stay as they are.
func (h Hub) Publish(ctx context.Context, repo string, table, manifest File) (string, error) {
	owner, name, _ := strings.Cut(repo, "/")
	create := web.Request{
		Method: http.MethodPost, URL: h.URL + "/api/repos/create", Token: h.Token,
		JSON: map[string]string{"type": "dataset", "organization": owner, "name": name},
	}
	// A token that may write to the data set need not be allowed to create it.
	if _, err := h.Web.JSON(ctx, create, nil); err != nil && !web.IsStatus(err, http.StatusConflict) && !web.IsStatus(err, http.StatusForbidden) {
		return "", err
	}
	inline := []File{manifest}
	_, err := h.Web.JSON(ctx, web.Request{URL: h.URL + "/datasets/" + repo + "/resolve/main/README.md", Token: h.Token}, nil)
	if domain, _, _ := strings.Cut(table.Path, "/"); web.IsStatus(err, http.StatusNotFound) {
		inline = append(inline, card(domain))
	} else if err != nil {
		return "", err
	}
	object, err := h.store(ctx, repo, table.Data)
	if err != nil {
		return "", err
	}

	var commit bytes.Buffer
	add := func(key string, value map[string]any) {
		_ = json.NewEncoder(&commit).Encode(map[string]any{"key": key, "value": value}) // plain values into a buffer
	}
	add("header", map[string]any{"summary": "Update " + table.Path})
	add("lfsFile", map[string]any{"path": table.Path, "algo": "sha256", "oid": object.OID, "size": object.Size})
	for _, file := range inline {
		add("file", map[string]any{"path": file.Path, "encoding": "base64", "content": file.Data})
	}
	var result struct{ CommitURL string }
	_, err = h.Web.JSON(ctx, web.Request{
		Method: http.MethodPost, URL: h.URL + "/api/datasets/" + repo + "/commit/main", Token: h.Token,
		Header: http.Header{"Content-Type": {"application/x-ndjson"}}, Body: section(commit.Bytes()),
	}, &result)
	return result.CommitURL, err
}

func card(domain string) File {
	return File{"README.md", fmt.Appendf(nil, `---
configs:
- config_name: %[1]q
  data_files: %[1]s/train.parquet
---

# Public audit findings

One row for each finding that a contest's judges accepted. The text is its authors' work, and source_url leads to it.
Each folder is a domain, and its manifest.json says what it holds.
`, domain)}
}

type lfsObject struct {
	OID  string `json:"oid"`
	Size int    `json:"size"`
}

type lfsAction struct {
	Href   string
	Header map[string]string
}

// store uploads data by Git LFS's batch API and basic transfer.
func (h Hub) store(ctx context.Context, repo string, data []byte) (lfsObject, error) {
	hash := sha256.Sum256(data)
	object := lfsObject{hex.EncodeToString(hash[:]), len(data)}
	header := http.Header{"Accept": {"application/vnd.git-lfs+json"}, "Content-Type": {"application/vnd.git-lfs+json"}}
	var answer struct {
		Objects []struct {
			Actions struct{ Upload, Verify *lfsAction }
			Error   *struct{ Message string }
		}
	}
	_, err := h.Web.JSON(ctx, web.Request{
		Method: http.MethodPost, URL: h.URL + "/datasets/" + repo + ".git/info/lfs/objects/batch", Token: h.Token, Header: header,
		JSON: map[string]any{"operation": "upload", "transfers": []string{"basic"}, "hash_algo": "sha256", "objects": []lfsObject{object}},
	}, &answer)
	switch {
	case err != nil:
		return object, err
	case len(answer.Objects) != 1:
		return object, errors.New("the hub did not say where to upload the table")
	case answer.Objects[0].Error != nil:
		return object, fmt.Errorf("the hub refused the table: %s", answer.Objects[0].Error.Message)
	}
	actions := answer.Objects[0].Actions // none if the hub has these bytes already
	if actions.Upload != nil {
		if err := h.follow(ctx, *actions.Upload, web.Request{Method: http.MethodPut, Header: http.Header{}, Body: section(data)}); err != nil {
			return object, err
		}
	}
	if actions.Verify != nil {
		err = h.follow(ctx, *actions.Verify, web.Request{Method: http.MethodPost, Header: header, JSON: object})
	}
	return object, err
}

// follow sends a request where an action says. The token goes to the hub alone, never to its storage.
func (h Hub) follow(ctx context.Context, action lfsAction, request web.Request) error {
	if request.URL = action.Href; strings.HasPrefix(request.URL, h.URL+"/") {
		request.Token = h.Token
	}
	for name, value := range action.Header {
		request.Header.Set(name, value)
	}
	_, err := h.Web.JSON(ctx, request, nil)
	return err
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
