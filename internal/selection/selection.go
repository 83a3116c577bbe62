// Package selection loads the findings that a person names: those of an output
// directory, or those that some files hold. It also stores decisions on them.
package selection

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"speca/internal/finding"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/upstream"
)

// Selection is some or all of the findings in one or more audits.
type Selection struct {
	Results []*record.Results
	// Dir is the one directory that the findings come from, or empty if there are several.
	Dir string
	// TriagePath is the file of decisions. The caller sets it.
	TriagePath string
	// held has the findings, or their properties, in the files named. It is nil if none were.
	held map[heldID]bool
}

type heldID struct {
	results *record.Results
	id      string
}

// Load reads what patterns name: output directories, partial files, globs, or
// what `speca browse --json` printed. A partial file is read with the rest of its
// directory, since a review means little without its proof.
func Load(ctx context.Context, patterns []string, cacheDir string) (*Selection, error) {
	audits, err := pathsByAudit(patterns)
	if err != nil {
		return nil, err
	}
	s := &Selection{held: map[heldID]bool{}}
	for _, dir := range slices.Sorted(maps.Keys(audits)) {
		if len(audits) == 1 {
			s.Dir = dir
		}
		all, err := read(ctx, dir, audits[dir], cacheDir)
		if err != nil {
			return nil, err
		}
		s.Results = append(s.Results, all...)
		for _, results := range all {
			for _, path := range audits[dir] {
				for _, id := range results.Held[path] {
					s.held[heldID{results, id}] = true
				}
			}
		}
	}
	return s, nil
}

// read gives the results that paths, all of one directory, are part of.
func read(ctx context.Context, dir string, paths []string, cacheDir string) (all []*record.Results, err error) {
	var listed bool      // whether any is a file that the directory shows anyway
	var foreign []string // the original's files under other names
	for _, path := range paths {
		if named, _ := filepath.Match("0*_PARTIAL_*.json", filepath.Base(path)); named {
			listed = true
			continue
		}
		printed, err := readPrinted(path)
		if err != nil {
			return nil, err
		}
		if all = append(all, printed...); printed != nil {
			continue
		}
		if _, err := store.ReadPartial(path); !errors.Is(err, store.ErrForeign) {
			return nil, errors.Join(err, errors.New(path+": give a partial file the name that speca gave it"))
		}
		foreign = append(foreign, path)
	}
	switch {
	case foreign != nil:
		beside, err := store.Dir(dir).PartialPaths()
		if err != nil {
			return nil, err
		}
		results, err := upstream.Read(append(beside, foreign...))
		return append(all, results), err
	case listed:
		results, err := loadNamed(ctx, dir, cacheDir)
		return append(all, results...), err
	}
	return all, nil
}

// Audit joins the results with the triage file as it is now, and leaves only the findings selected.
func (s *Selection) Audit() (*finding.Audit, error) {
	triage, err := finding.ReadTriage(s.TriagePath)
	if err != nil {
		return nil, err
	}
	audit := finding.Collect(s.Results, triage)
	if s.held != nil {
		audit.Findings = audit.Select(func(f finding.Finding) bool {
			return s.held[heldID{f.Target.Results, f.ID}] || s.held[heldID{f.Target.Results, f.Property.ID}]
		})
	}
	return audit, nil
}

// Decide stores a decision on one of audit's findings, and gives the audit as it then stands.
func (s *Selection) Decide(audit *finding.Audit, f finding.Finding, action finding.Action, reason string) (*finding.Audit, error) {
	err := finding.UpdateTriage(s.TriagePath, func(triage *finding.Triage) error { return triage.Decide(audit, f, action, reason) })
	if err != nil {
		return nil, err
	}
	return s.Audit()
}
