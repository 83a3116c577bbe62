package dataset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"

	"speca/internal/store"
)

// The files of a domain's folder.
const (
	tableName    = "train.parquet"
	manifestName = "manifest.json"
)

// Manifest describes a domain's table.
type Manifest struct {
	Domain     string         `json:"domain"`
	Rows       int            `json:"n_rows"`
	Sources    []string       `json:"sources"`
	Scraped    string         `json:"scraped_at"`
	Commit     string         `json:"speca_commit"`
	Platforms  []string       `json:"platforms_included"`
	Severities []string       `json:"severities_included"`
	ByPlatform map[string]int `json:"rows_by_platform"`
	BySeverity map[string]int `json:"rows_by_severity"`
	Path       string         `json:"parquet_path"`
	Bytes      int            `json:"parquet_bytes"`
}

var domainForm = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

func checkDomain(domain string) error {
	if !domainForm.MatchString(domain) {
		return fmt.Errorf("the domain %q must be a name in lower-case letters, digits and dashes", domain)
	}
	return nil
}

// Build joins CSV files into <domain>/train.parquet in dir, sorted by id, with
// its manifest. Of rows with one id, the last stands.
func Build(sources []string, dir, domain, commit string, now time.Time) (Manifest, error) {
	manifest := Manifest{Domain: domain, Commit: commit, Path: tableName, ByPlatform: map[string]int{}, BySeverity: map[string]int{}}
	if err := checkDomain(domain); err != nil {
		return manifest, err
	}
	byID := map[string]Row{}
	for _, source := range sources {
		rows, err := readRows(source)
		if err != nil {
			return manifest, err
		}
		for _, row := range rows {
			row.Domain, row.Scraped = domain, cmp.Or(row.Scraped, now.UTC().Format(time.RFC3339))
			byID[row.ID] = row
		}
		manifest.Sources = append(manifest.Sources, filepath.Base(source))
	}
	if len(byID) == 0 {
		return manifest, errors.New("the files hold no findings")
	}
	rows := slices.SortedFunc(maps.Values(byID), func(a, b Row) int { return cmp.Compare(a.ID, b.ID) })
	for _, row := range rows {
		manifest.ByPlatform[row.Platform]++
		manifest.BySeverity[row.Severity]++
		manifest.Scraped = max(manifest.Scraped, row.Scraped)
	}
	var table bytes.Buffer
	if err := parquet.Write(&table, rows, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(5000)); err != nil {
		return manifest, err
	}
	manifest.Rows, manifest.Bytes = len(rows), table.Len()
	manifest.Platforms, manifest.Severities = slices.Sorted(maps.Keys(manifest.ByPlatform)), slices.Sorted(maps.Keys(manifest.BySeverity))
	dir = filepath.Join(dir, domain)
	if err := store.WriteFile(filepath.Join(dir, tableName), table.Bytes()); err != nil {
		return manifest, err
	}
	return manifest, store.Write(filepath.Join(dir, manifestName), manifest)
}

// File is a file of the data set, by its path there.
type File struct {
	Path string
	Data []byte
}

// Built reads what Build wrote, and checks the table against its manifest.
func Built(dir, domain string) (table, manifest File, err error) {
	if err := checkDomain(domain); err != nil {
		return table, manifest, err
	}
	table.Path, manifest.Path = domain+"/"+tableName, domain+"/"+manifestName
	for _, file := range []*File{&table, &manifest} {
		if file.Data, err = os.ReadFile(filepath.Join(dir, file.Path)); err != nil {
			return table, manifest, fmt.Errorf("%w; run 'speca-bench dataset build' first", err)
		}
	}
	var declared Manifest
	opened, err := parquet.OpenFile(bytes.NewReader(table.Data), int64(len(table.Data)))
	if err != nil || json.Unmarshal(manifest.Data, &declared) != nil ||
		declared.Bytes != len(table.Data) || int64(declared.Rows) != opened.NumRows() {
		return table, manifest, fmt.Errorf("%s is not the table that its manifest describes; build it again", filepath.Join(dir, table.Path))
	}
	return table, manifest, nil
}
