// Package replay records answers, and gives them again: from the log of an
// earlier run, or from the user's cache.
package replay

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"speca/internal/record"
)

// Entry is one line of a log: an answer that was accepted.
type Entry struct {
	Task string `json:"task"`
	// Spec and Tree are the digests of the specification and the code.
	Spec    string    `json:"spec"`
	Tree    string    `json:"tree,omitempty"`
	Time    time.Time `json:"ts"`
	Runtime string    `json:"runtime,omitempty"`
	Model   string    `json:"model,omitempty"`
	// Split stands in for the answer of a task that was too long.
	Split  bool            `json:"split,omitempty"`
	Answer json.RawMessage `json:"answer,omitempty"`
	// Reads is what the model looked up with the tools.
	Reads []record.Read `json:"reads,omitempty"`
	// BytesIn counts the prompt, schema, data and tool results, once each.
	BytesIn int          `json:"bytes_in,omitempty"`
	Usage   record.Usage `json:"usage,omitzero"`
}

// Append adds an entry to a log in one write. The entry begins on a line of its
// own even if a crash cut the last one short.
func Append(path string, entry Entry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	log, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	last := []byte{'\n'}
	if info, err := log.Stat(); err == nil && info.Size() > 0 {
		_, _ = log.ReadAt(last, info.Size()-1) // at worst the entry shares a line that is lost already
	}
	if last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	_, err = log.Write(append(line, '\n'))
	return errors.Join(err, log.Close())
}
