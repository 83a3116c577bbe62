package fetch

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/google/renameio/v2/maybe"

	"speca/internal/record"
)

// snapshots is a directory with a file for each request: a line of JSON, then the body.
type snapshots string

type snapshot struct {
	Page
	SHA256  string `json:"sha256,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// path tells requests apart by their rights too, so that a link cannot get
// from the cache what it could not get from the network.
func (s snapshots) path(r request) string {
	return filepath.Join(string(s), record.Digest(r.url.String(), strconv.FormatBool(r.typed), strconv.FormatBool(r.crawled)))
}

// load gives the page or the failure that was kept. A damaged snapshot counts as none.
func (s snapshots) load(r request) (page *Page, failure string) {
	if s == "" {
		return nil, ""
	}
	data, _ := os.ReadFile(s.path(r))
	head, body, _ := bytes.Cut(data, []byte("\n"))
	var kept snapshot
	if json.Unmarshal(head, &kept) != nil || kept.SHA256 != Checksum(body) {
		return nil, kept.Failure
	}
	kept.Body = body
	return &kept.Page, ""
}

func (s snapshots) save(r request, page *Page) error {
	return s.write(r, snapshot{Page: *page, SHA256: Checksum(page.Body)})
}

func (s snapshots) saveFailure(r request, failure error) error {
	return s.write(r, snapshot{Failure: failure.Error()})
}

func (s snapshots) write(r request, kept snapshot) error {
	if s == "" {
		return nil
	}
	head, err := json.Marshal(kept)
	if err == nil {
		err = os.MkdirAll(string(s), 0o700)
	}
	if err == nil {
		err = maybe.WriteFile(s.path(r), append(append(head, '\n'), kept.Body...), 0o600)
	}
	if err != nil {
		return fmt.Errorf("keeping a snapshot: %w", err)
	}
	return nil
}

// Checksum is the SHA-256 of data, in hex.
func Checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
