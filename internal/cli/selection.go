package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"speca/internal/ask"
	"speca/internal/finding"
	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
	"speca/internal/upstream"
)

// selection is the findings that browse and ask are about: those of the output
// directory, or those that some partial files hold.
type selection struct {
	results []*record.Results
	// held has the ids of the findings, or their properties, in the files named. It is nil if none were.
	held       map[heldID]bool
	triagePath string
}

type heldID struct {
	results *record.Results
	id      string
}

func (a *app) repoFlag(flags *pflag.FlagSet, repo *string) {
	flags.StringVar(repo, "repo", a.getenv("SPECA_TARGET_WORKSPACE"), "`directory` with the target's code, for results that do not know where it is")
}

// selectFindings loads what patterns name. A file is read with the rest of its
// directory, since a review means little without its proof.
func (a *app) selectFindings(ctx context.Context, patterns []string, repo string) (*selection, error) {
	s := &selection{triagePath: a.triagePath()}
	var err error
	if len(patterns) == 0 {
		s.results, err = a.results(ctx)
	} else {
		err = s.load(ctx, patterns)
		s.triagePath = cmp.Or(a.getenv(triageVariable), s.triagePath)
	}
	if err != nil || repo == "" {
		return s, err
	}
	if info, err := os.Stat(repo); err != nil || !info.IsDir() {
		return nil, exitf(exitUsage, "--repo %s is not a directory", repo)
	}
	for _, results := range s.results {
		results.Root = cmp.Or(results.Root, repo)
	}
	return s, nil
}

func (s *selection) load(ctx context.Context, patterns []string) error {
	audits := map[string][]string{}
	for _, pattern := range patterns {
		paths, err := expand(pattern)
		if err != nil {
			return err
		}
		for _, path := range paths {
			dir := auditDir(path)
			audits[dir] = append(audits[dir], path)
		}
	}
	s.held = map[heldID]bool{}
	for _, dir := range slices.Sorted(maps.Keys(audits)) {
		if len(audits) == 1 {
			s.triagePath = filepath.Join(dir, finding.TriageFile)
		}
		paths := slices.Compact(slices.Sorted(slices.Values(audits[dir])))
		if err := s.loadFiles(ctx, dir, paths); err != nil {
			return err
		}
	}
	return nil
}

func (s *selection) loadFiles(ctx context.Context, dir string, paths []string) error {
	var partials []string
	for _, path := range paths {
		var printed []*record.Results
		if !strings.Contains(filepath.Base(path), "_PARTIAL_") {
			var err error
			if printed, err = ask.ReadPrinted(path); err != nil {
				return err
			}
		}
		for _, results := range printed {
			s.add(results, propertyIDs(results))
		}
		if printed == nil {
			partials = append(partials, path)
		}
	}
	if partials == nil {
		return nil
	}
	if err := s.loadOurs(ctx, dir, partials); !errors.Is(err, store.ErrForeign) {
		return err
	}
	return s.loadForeign(dir, partials)
}

// expand gives the file that pattern names, the partials of a directory, or the matches of a glob.
func expand(pattern string) (paths []string, err error) {
	switch info, statErr := os.Stat(pattern); {
	case statErr != nil:
		paths, err = doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly())
	case info.IsDir():
		const partials = "{,targets/*/}0[34]_PARTIAL_*.json"
		paths, err = doublestar.Glob(os.DirFS(pattern), partials)
		for i, path := range paths {
			paths[i] = filepath.Join(pattern, path)
		}
	default:
		paths = []string{filepath.Clean(pattern)}
	}
	if err != nil {
		return nil, exitf(exitUsage, "%s: %w", pattern, err)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s names no file of findings; give an output directory, or files such as outputs/04_PARTIAL_*.json", pattern)
	}
	return paths, nil
}

// auditDir is the output directory that a partial file belongs to.
func auditDir(path string) string {
	dir := filepath.Dir(path)
	if targets := filepath.Dir(dir); filepath.Base(targets) == store.TargetsDir {
		if _, err := os.Stat(filepath.Join(targets, "..", store.SettingsFile)); err == nil {
			return filepath.Dir(targets)
		}
	}
	return dir
}

func (s *selection) loadOurs(ctx context.Context, dir string, paths []string) error {
	ids := map[string][]string{} // by the directory of their target
	for _, path := range paths {
		partial, err := store.ReadPartial(path)
		if err != nil {
			return err
		}
		owner := filepath.Dir(path)
		for _, item := range partial.Audits {
			for _, candidate := range item.Candidates {
				ids[owner] = append(ids[owner], candidate.ID)
			}
		}
		for _, challenge := range partial.Challenges {
			ids[owner] = append(ids[owner], challenge.FindingID)
		}
		for _, review := range partial.Reviews {
			ids[owner] = append(ids[owner], review.FindingID)
		}
	}
	cache, err := cacheDir()
	if err != nil {
		return err
	}
	settings, err := pipeline.ReadSettings(store.Dir(dir))
	if err != nil {
		return err
	}
	all, err := pipeline.Load(ctx, dir, cache)
	for i, results := range all {
		owner := dir
		if len(settings.Targets) > 0 {
			owner = filepath.Join(dir, store.TargetsDir, settings.Targets[i])
		}
		s.add(results, ids[owner])
	}
	return err
}

func (s *selection) loadForeign(dir string, paths []string) error {
	beside, err := store.Dir(dir).PartialPaths()
	if err != nil {
		return err
	}
	var (
		reading        errgroup.Group
		named, results *record.Results
	)
	reading.Go(func() (err error) {
		named, err = upstream.Read(paths)
		return err
	})
	reading.Go(func() (err error) {
		results, err = upstream.Read(slices.Compact(slices.Sorted(slices.Values(append(beside, paths...)))))
		return err
	})
	if err := reading.Wait(); err != nil {
		return err
	}
	if results.Target, err = target.ReadInfo(filepath.Join(dir, target.InfoFile)); errors.Is(err, fs.ErrNotExist) {
		results.Target.ProjectName = filepath.Base(dir)
	} else if err != nil {
		return err
	}
	s.add(results, propertyIDs(named))
	return nil
}

func propertyIDs(results *record.Results) (ids []string) {
	for _, property := range results.Properties {
		ids = append(ids, property.ID)
	}
	return ids
}

func (s *selection) add(results *record.Results, ids []string) {
	s.results = append(s.results, results)
	for _, id := range ids {
		s.held[heldID{results, id}] = true
	}
}

func (s *selection) keeps(f finding.Finding) bool {
	return s.held == nil || s.held[heldID{f.Target.Results, f.ID}] || s.held[heldID{f.Target.Results, f.Property.ID}]
}

// audit joins the results with the triage file as it is now, and leaves only the findings selected.
func (s *selection) audit() (*finding.Audit, error) {
	triage, err := finding.ReadTriage(s.triagePath)
	if err != nil {
		return nil, err
	}
	audit := finding.Collect(s.results, triage)
	audit.Findings = audit.Select(s.keeps)
	return audit, nil
}
