package store

import (
	"cmp"
	"context"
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

// Shown reads the partials that stood when the last run ended, oldest first.
func (d Dir) Shown() ([]File, error) {
	paths, err := d.PartialPaths()
	if err != nil {
		return nil, err
	}
	return readPartials(paths)
}

// Answers reads every answer ever stored, retired ones too, oldest first.
func (d Dir) Answers() ([]File, error) {
	retired, retiredErr := Dir(d.Path(staleDir)).PartialPaths()
	shown, err := d.PartialPaths()
	if err = errors.Join(err, retiredErr); err != nil {
		return nil, err
	}
	files, err := readPartials(slices.Concat(retired, slices.DeleteFunc(shown, isLocal)))
	for i := range files {
		_, files[i].Retired = slices.BinarySearch(retired, d.Path(staleDir, files[i].Name))
	}
	// Of two files with one name, the first is the retired one, which is the original.
	return slices.CompactFunc(files, func(a, b File) bool { return a.Name == b.Name }), err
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

func readPartials(paths []string) ([]File, error) {
	files := make([]File, len(paths))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error {
			partial, err := ReadPartial(path)
			files[i] = File{Name: filepath.Base(path), Partial: partial}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(files, byAge)
	return files, nil
}

// ReadPartial reads and validates one partial file.
func ReadPartial(path string) (record.Partial, error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return record.Partial{}, err
	}
	var partial record.Partial
	if err := decode(data, &partial); err != nil {
		// Another format's records need not fit ours, so the version decides what is wrong.
		var head struct {
			Metadata struct {
				FormatVersion int `json:"format_version"`
			} `json:"metadata"`
		}
		if decode(data, &head) == nil {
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
