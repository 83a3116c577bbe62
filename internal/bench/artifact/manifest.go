// Package artifact packs a folder of results into an archive with a manifest
// of hashes, and restores it.
package artifact

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"time"

	"speca/internal/plain"
)

// Manifest describes an archive. The original SPECA's have all of it but Files.
type Manifest struct {
	Tag          string    `json:"tag"`
	RQ           string    `json:"rq"`
	SourcePath   string    `json:"source_path"`
	Root         string    `json:"archive_root"` // the one folder at the top of the archive
	Commit       string    `json:"speca_commit"`
	Created      time.Time `json:"created_at"`
	FileCount    int       `json:"n_files"`
	Bytes        int64     `json:"bytes_uncompressed"`
	ArchiveBytes int64     `json:"bytes_archive"`
	ArchiveHash  string    `json:"archive_sha256"`
	Compression  string    `json:"compression"`
	Notes        string    `json:"notes"`
	// Files holds the SHA-256 of each file, by its path below Root.
	Files map[string]string `json:"files,omitempty"`
}

// ArchiveName is the name of the archive of a tag.
func ArchiveName(tag string) string { return tag + ".tar.zst" }

// ManifestName is the name of the manifest of a tag.
func ManifestName(tag string) string { return tag + ".manifest.json" }

var tagForm = regexp.MustCompile(`^bench-[a-z0-9]+-\d{8}(-[\w.-]*\w)?$`)

// CheckTag refuses a name that is not an artifact's.
func CheckTag(tag string) error {
	if !tagForm.MatchString(tag) {
		return fmt.Errorf("%q is not a tag of the form bench-<rq>-<YYYYMMDD>[-suffix], in letters, digits, dots and dashes", tag)
	}
	return nil
}

// Open reads a manifest file, and gives the path of the archive beside it.
func Open(path string) (manifest Manifest, archive string, err error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return manifest, "", err
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		return manifest, "", fmt.Errorf("%s is not a manifest; name the .manifest.json file: %w", path, err)
	}
	if err := CheckTag(manifest.Tag); err != nil {
		return manifest, "", fmt.Errorf("%s: %w", path, err)
	}
	return manifest, filepath.Join(filepath.Dir(path), ArchiveName(manifest.Tag)), nil
}

// copyHashed copies r to w, and gives the size and SHA-256 of what passed.
func copyHashed(w io.Writer, r io.Reader) (int64, string, error) {
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(w, hash), r)
	return size, hex.EncodeToString(hash.Sum(nil)), err
}
