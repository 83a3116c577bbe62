package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/brief"
	"speca/internal/phase/audit"
	"speca/internal/phase/review"
	"speca/internal/record"
	"speca/internal/spec/source"
	"speca/internal/store"
	"speca/internal/target"
	"speca/internal/upstream"
)

// Load reads what stands in an output directory, one Results for each target.
// It leaves out answers that the code has outgrown since the last run, and writes nothing.
func Load(ctx context.Context, dir, cacheDir string) ([]*record.Results, error) {
	w := Workspace{Dir: store.Dir(dir), CacheDir: cacheDir}
	settings, err := ReadSettings(w.Dir)
	if err != nil {
		return nil, err
	}
	var all []*record.Results
	for _, name := range settings.names() {
		results, err := w.load(ctx, name, settings.Shard.Count > 0)
		if err != nil {
			return nil, err
		}
		all = append(all, results)
	}
	return all, nil
}

func (w Workspace) load(ctx context.Context, name string, sharded bool) (*record.Results, error) {
	dir := w.TargetDir(name)
	last, err := store.Read[status](dir.Path(store.StatusFile))
	neverRun := errors.Is(err, fs.ErrNotExist)
	if err != nil && !neverRun {
		return nil, err
	}
	files, err := dir.Shown()
	if errors.Is(err, store.ErrForeign) && neverRun {
		paths, _ := dir.PartialPaths() // Shown has just listed them
		return upstream.Read(paths)
	} else if err != nil {
		return nil, err
	}
	results := &record.Results{Status: last.Status}
	if results.Target, err = w.Info(name); err != nil && (neverRun || !errors.Is(err, ErrNoAudit)) {
		return nil, err
	}
	if results.Spec, err = readSpecification(dir); err != nil && (!neverRun || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	answers, err := w.standing(ctx, last, files, results)
	if err != nil {
		return nil, err
	}
	owner := owners(answers)
	results.Held = make(map[string][]string, len(answers))
	for _, a := range answers {
		results.Held[dir.Path(a.Name)] = findingIDs(a.Records)
		a.Route(func(key string) *record.Records {
			if owner[key] != a {
				return nil
			}
			return &results.Records
		})
	}
	results.Status.Open = append(results.Status.Open, w.editedInputs(name, last, results.Spec)...)
	if sharded {
		takeInOtherShards(results, answers)
	}
	return results, nil
}

// editedInputs lists, as work to do, the scope and the local documents that have changed since the last run.
func (w Workspace) editedInputs(name string, last status, spec record.Specification) []record.OpenTask {
	var edited []string
	for _, document := range spec.Documents {
		if filepath.IsAbs(document.URL) && source.Edited(document.URL, document.SHA256) {
			edited = append(edited, document.Name)
		}
	}
	if scope, err := w.scope(name); last.Scope != "" && (err != nil || digestOf(scope) != last.Scope) {
		edited = append(edited, target.ScopeFile)
	}
	if edited == nil {
		return nil
	}
	cause := "out of date: " + strings.Join(edited, ", ") + " changed after the last run"
	return []record.OpenTask{{Phase: record.Discover, Kind: record.Discover.Name(), Items: edited, Cause: cause}}
}

// takeInOtherShards corrects one shard's status for the files that were copied beside it.
func takeInOtherShards(results *record.Results, answers []*answer) {
	type work struct{ kind, item string }
	done := map[work]bool{}
	for _, item := range results.Audits {
		done[work{audit.ProveKind.Name, item.PropertyID}] = true
	}
	for _, survey := range results.Surveys {
		done[work{audit.SurveyKind.Name, survey.Name}] = true
	}
	for _, challenge := range results.Challenges {
		done[work{audit.ChallengeKind.Name, challenge.FindingID}] = true
	}
	for _, item := range results.Reviews {
		done[work{review.Kind.Name, item.FindingID}] = true
	}
	status, seen := &results.Status, examined(answers)
	status.Open = slices.DeleteFunc(status.Open, func(open record.OpenTask) bool {
		return !slices.ContainsFunc(open.Items, func(item string) bool { return !done[work{open.Kind, item}] })
	})
	status.Unexamined = slices.DeleteFunc(status.Unexamined, func(file string) bool { return seen[file] })
}

func findingIDs(records record.Records) (ids []string) {
	for _, item := range records.Audits {
		for _, candidate := range item.Candidates {
			ids = append(ids, candidate.ID)
		}
	}
	for _, challenge := range records.Challenges {
		ids = append(ids, challenge.FindingID)
	}
	for _, review := range records.Reviews {
		ids = append(ids, review.FindingID)
	}
	return ids
}

// standing holds files against the code, if it is at hand and has changed since the last run.
func (w Workspace) standing(ctx context.Context, last status, files []store.File, results *record.Results) ([]*answer, error) {
	var changed *Target
	var digest string
	if filepath.IsAbs(last.Root) {
		// Results outlive their checkout, so one that cannot be opened is no error.
		if tree, err := w.OpenTree(ctx, last.Root, ""); err == nil {
			results.Root = tree.Root
			if digest = tree.Digest(); digest != last.Tree {
				index, err := w.index(ctx, tree)
				if err != nil {
					return nil, err
				}
				changed = brief.NewTarget(index)
			}
		}
	}
	answers := make([]*answer, len(files))
	for i, file := range files {
		answers[i] = &answer{File: file, stands: true}
		if changed != nil {
			answers[i] = check(file, changed, digest)
		}
		if !answers[i].stands {
			results.Status.Stale++
		}
	}
	return slices.DeleteFunc(answers, func(a *answer) bool { return !a.stands }), nil
}
