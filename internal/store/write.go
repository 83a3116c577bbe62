package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/record"
)

// File is a stored partial.
type File struct {
	Name string
	record.Partial
	// Retired is set for a file in stale/, where answers wait that do not fit
	// the present code or specification but may again.
	Retired bool
}

// local stands for the task in the name of a partial that code alone gave.
const local = "local"

func isLocal(path string) bool { return strings.Contains(filepath.Base(path), "_PARTIAL_"+local+"-") }

// Add stores a partial under a name that no other has, so that output
// directories merge by copying.
func (d Dir) Add(partial record.Partial) (File, error) {
	meta := partial.Metadata
	name := fmt.Sprintf("%s_PARTIAL_%s_%d.json", meta.Phase, meta.Task, meta.Time.UnixMicro())
	if meta.Task == "" {
		content, err := json.Marshal(partial.Records)
		if err != nil {
			return File{}, err
		}
		name = fmt.Sprintf("%s_PARTIAL_%s.json", meta.Phase, record.ID(local, string(content)))
	}
	return File{Name: name, Partial: partial}, writePartial(d.Path(name), partial)
}

// writePartial makes sure that the phase's own list is there, even if it is empty.
func writePartial(path string, p record.Partial) error {
	p.Metadata.FormatVersion = record.FormatVersion
	switch p.Metadata.Phase {
	case record.Extract:
		p.Behaviours = present(p.Behaviours)
	case record.Derive:
		p.Properties = present(p.Properties)
	case record.Resolve:
		p.Resolutions = present(p.Resolutions)
	case record.Audit:
		p.Audits = present(p.Audits)
	default:
		p.Reviews = present(p.Reviews)
	}
	return Write(path, p)
}

func present[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Show makes records, which are some or all of file's, what the directory
// shows under its name. If that changes anything, the original is kept in stale/.
func (d Dir) Show(file *File, records record.Records, unchanged bool) error {
	shown, retired := d.Path(file.Name), d.Path(staleDir, file.Name)
	switch {
	case unchanged && file.Retired:
		file.Retired = false
		return os.Rename(retired, shown)
	case unchanged:
		return nil
	case !file.Retired:
		if err := errors.Join(os.MkdirAll(d.Path(staleDir), 0o755), os.Rename(shown, retired)); err != nil {
			return err
		}
		file.Retired = true
	}
	if records.Len() == 0 {
		return remove(shown)
	}
	return writePartial(shown, record.Partial{Metadata: file.Metadata, Records: records})
}

// KeepLocal removes the partials that code alone gave, but for those named. Code can make them again.
func (d Dir) KeepLocal(names []string) error {
	paths, err := d.PartialPaths()
	for _, path := range paths {
		if isLocal(path) && !slices.Contains(names, filepath.Base(path)) {
			err = errors.Join(err, remove(path))
		}
	}
	return err
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
