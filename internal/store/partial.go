package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"speca/internal/plain"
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
		name = fmt.Sprintf("%s_PARTIAL_%s.json", meta.Phase, record.ID("local", string(content)))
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
	case file.Metadata.Task == "" && records.Len() == 0: // code can make these again
		return remove(shown)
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

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Shown reads the partials that stood when the last run ended, oldest first.
func (d Dir) Shown() ([]File, error) { return readPartials(string(d), false) }

// All reads every answer ever stored, retired ones too, oldest first.
func (d Dir) All() ([]File, error) {
	retired, err := readPartials(d.Path(staleDir), true)
	if err != nil {
		return nil, err
	}
	shown, err := d.Shown()
	if err != nil {
		return nil, err
	}
	// Of two files with one name, the retired one is the original.
	files := slices.Concat(retired, shown)
	slices.SortStableFunc(files, byAge)
	return slices.CompactFunc(files, func(a, b File) bool { return a.Name == b.Name }), nil
}

func byAge(a, b File) int {
	return cmp.Or(a.Metadata.Time.Compare(b.Metadata.Time), cmp.Compare(a.Name, b.Name))
}

// PartialPaths lists the partial files that the directory shows.
func (d Dir) PartialPaths() ([]string, error) {
	entries, err := os.ReadDir(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if matched, _ := filepath.Match("0*_PARTIAL_*.json", entry.Name()); matched {
			paths = append(paths, d.Path(entry.Name()))
		}
	}
	return paths, err
}

func readPartials(dir string, retired bool) ([]File, error) {
	paths, err := Dir(dir).PartialPaths()
	if err != nil {
		return nil, err
	}
	files := make([]File, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			partial, err := ReadPartial(path)
			files[i] = File{filepath.Base(path), partial, retired}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(files, byAge)
	return files, nil
}

// ReadPartial reads and validates one partial file.
func ReadPartial(path string) (record.Partial, error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return record.Partial{}, err
	}
	var partial record.Partial
	if err := json.Unmarshal(data, &partial); err != nil {
		// Another format's records need not fit ours, so the version decides what is wrong.
		var head struct {
			Metadata struct {
				FormatVersion int `json:"format_version"`
			}
		}
		if json.Unmarshal(data, &head) == nil {
			return record.Partial{}, cmp.Or(CheckVersion(path, head.Metadata.FormatVersion), damaged(path, err))
		}
		return record.Partial{}, damaged(path, err)
	}
	if err := CheckVersion(path, partial.Metadata.FormatVersion); err != nil {
		return record.Partial{}, err
	}
	if err := validate(filepath.Base(path), partial); err != nil {
		return record.Partial{}, damaged(path, err)
	}
	return partial, nil
}

func validate(name string, partial record.Partial) error {
	if phase := partial.Metadata.Phase; phase == "" || !strings.HasPrefix(name, string(phase)+"_") {
		return fmt.Errorf("its name does not fit its phase, %q", phase)
	}
	if keys := partial.Keys(); len(keys) == 0 || keys[0] == "" {
		return errors.New("it has no records, or one without a key")
	}
	for _, property := range partial.Properties {
		if property.ID == "" || property.Description == "" || property.Severity == "" {
			return errors.New("a property lacks its id, description or severity")
		}
	}
	for _, item := range partial.Audits {
		uncited := slices.ContainsFunc(item.Candidates, func(c record.Candidate) bool { return c.ID == "" || len(c.Citations) == 0 })
		if item.PropertyID == "" || item.Verdict == "" || uncited || (item.Verdict == record.Finding) != (len(item.Candidates) > 0) {
			return fmt.Errorf("the verdict on %q is incomplete", item.PropertyID)
		}
	}
	for _, item := range partial.Reviews {
		if item.PropertyID == "" || item.Verdict == "" {
			return fmt.Errorf("the review of %q is incomplete", item.FindingID)
		}
	}
	return nil
}
