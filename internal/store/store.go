// Package store is the output directory. Its files are the whole state of an
// audit: each is written atomically, and checked when it is read.
package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	fastjson "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"speca/internal/plain"
	"speca/internal/record"
)

// The files of an output directory, other than its configuration and partials.
const (
	SpecFile     = "01a_STATE.json"
	GraphsFile   = "01b_SUBGRAPH_INDEX.json"
	SettingsFile = "RUN.json"
	StatusFile   = "STATUS.json"
	LogsDir      = "logs"
	LeasesDir    = "leases"
	TargetsDir   = "targets"
	staleDir     = "stale"
)

// Dir is the path of an output directory.
type Dir string

// Path joins names to the directory.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Lock makes the caller the only writer, waiting at most patience for another to finish.
func (d Dir) Lock(ctx context.Context, patience time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(string(d), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(d.Path(".lock"))
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another speca is running in %s; wait for it, or choose another --output-dir", d)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil // the lock ends with the process anyway
}

// WriteFile replaces a file atomically, unless it already holds data.
func WriteFile(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o644, renameio.WithTempDir(filepath.Dir(path)))
}

// Write stores value as JSON.
func Write[T any](path string, value T) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return WriteFile(path, data.Bytes())
}

// Read loads a JSON file that Write stored. If there is none, the error is fs.ErrNotExist.
func Read[T any](path string) (T, error) {
	var value T
	data, err := plain.ReadFile(path)
	if err != nil {
		return value, err
	}
	if err := decode(data, &value); err != nil {
		return value, damaged(path, err)
	}
	return value, nil
}

// decode is twice as fast as encoding/json, which opening a large audit mostly waits for.
func decode[T any](data []byte, value *T) error {
	return fastjson.Unmarshal(data, value, jsonv1.FormatDurationAsNano(true))
}

// CheckVersion refuses a file that another program, or a later speca, wrote.
func CheckVersion(path string, version int) error {
	switch {
	case version == 0:
		return fmt.Errorf("%s %w", path, ErrForeign)
	case version > record.FormatVersion:
		return fmt.Errorf("%s has format version %d, and this speca reads up to %d; install a newer one", path, version, record.FormatVersion)
	}
	return nil
}

// ErrForeign marks a file without a format version, such as the original SPECA writes.
var ErrForeign = errors.New("was not written by this speca; the original's results can be browsed and reported on " +
	"but not resumed, so move the file away or choose another --output-dir (properties of your own go in --properties)")

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged (%w); restore it, or delete it and run again: only what it held is redone", path, cause)
}
