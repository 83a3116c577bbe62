// Package runs reads output directories, ours and the original SPECA's, as
// flat lists of findings for the matcher.
package runs

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/bench/match"
	"speca/internal/finding"
	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/target"
)

// Run is the audit of one target.
type Run struct {
	*finding.Target
	Scope record.Scope
	// Findings are in the order of the report, the dropped ones last.
	Findings []Finding
}

// Finding is one report of a fault.
type Finding struct {
	match.Item
	Repo       string // owner/name
	PropertyID string
	// Rank is the place in the target's report, from 1. Reports of one fault share it.
	Rank     int
	Verdict  record.Verdict
	Severity record.Severity
	// DroppedBy is the challenge or a gate, and DropReason why.
	DroppedBy, DropReason string
}

// Withdrawn reports whether the challenge took the finding back, so that no review saw it.
func (f Finding) Withdrawn() bool { return f.Verdict == finding.Withdrawn }

// Survives reports whether the finding still stands after review.
func (f Finding) Survives() bool { return !f.Withdrawn() && f.Verdict != record.DisputedFP }

// Findings joins the findings of runs.
func Findings(all []Run) (findings []Finding) {
	for _, run := range all {
		findings = append(findings, run.Findings...)
	}
	return findings
}

// Reports returns the ids of the reports that are merged into one finding with id, its own among them.
func Reports(all []Run, id string) (ids []string) {
	for _, run := range all {
		named := slices.IndexFunc(run.Findings, func(f Finding) bool { return f.ID == id })
		for _, f := range run.Findings {
			if named >= 0 && f.Rank == run.Findings[named].Rank {
				ids = append(ids, f.ID)
			}
		}
	}
	return ids
}

// Items gives findings as the matcher takes them.
func Items(findings []Finding) []match.Item {
	items := make([]match.Item, len(findings))
	for i, f := range findings {
		items[i] = f.Item
	}
	return items
}

// Load reads an output directory. A person's triage is left out, since the tool is what is measured.
func Load(ctx context.Context, dir string) ([]Run, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	results, err := pipeline.Load(ctx, dir, filepath.Join(cache, "speca"))
	if err != nil {
		return nil, err
	}
	if len(results) == 1 && results[0].Target.Repo == "" { // the original's partial files do not name their target
		if results[0].Target, err = target.ReadInfo(filepath.Join(dir, target.InfoFile)); err != nil {
			return nil, fmt.Errorf("cannot tell which repository %s is about: %w", dir, err)
		}
	}
	scope, err := target.ReadScope(filepath.Join(dir, target.ScopeFile))
	if err != nil {
		return nil, err
	}
	loaded := From(results)
	for i := range loaded {
		loaded[i].Scope = scope
	}
	if !slices.ContainsFunc(loaded, func(run Run) bool { return run.Audited() }) {
		return nil, fmt.Errorf("%s holds no results of phase 03; finish the audit with 'speca run' first", dir)
	}
	return loaded, nil
}

// LoadBranch reads the output directory dir as a branch of the git repository repo has it.
func LoadBranch(ctx context.Context, repo, branch, dir string) ([]Run, error) {
	var complaint strings.Builder
	git := exec.CommandContext(ctx, "git", "-C", repo, "archive", "--format=zip", "--end-of-options", branch+":"+path.Clean(filepath.ToSlash(dir)))
	git.Stderr = &complaint
	packed, err := git.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s on branch %s (name a remote one as origin/%[2]s): %w: %s", dir, branch, err, strings.TrimSpace(complaint.String()))
	}
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "speca-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := os.CopyFS(scratch, files); err != nil {
		return nil, fmt.Errorf("branch %s: %w", branch, err)
	}
	loaded, err := Load(ctx, scratch)
	if err != nil {
		return nil, fmt.Errorf("branch %s: %w", branch, err)
	}
	return loaded, nil
}

// From flattens results, one Run for each target.
func From(results []*record.Results) []Run {
	audit := finding.Collect(results, finding.Triage{})
	loaded := make([]Run, len(audit.Targets))
	for i, audited := range audit.Targets {
		loaded[i].Target = audited
		for rank, cluster := range audit.Select(func(f finding.Finding) bool { return f.Target == audited }) {
			for member := range cluster.Members() {
				loaded[i].Findings = append(loaded[i].Findings, flatten(member, rank+1))
			}
		}
	}
	return loaded
}

func flatten(f finding.Finding, rank int) Finding {
	flat := Finding{
		Item: match.Item{ID: f.ID, Title: f.Title, Text: f.Gap + "\n" + f.Path},
		Repo: RepoName(f.Target.Target.Repo), PropertyID: f.Property.ID, Rank: rank, Verdict: f.Verdict, Severity: f.Severity,
	}
	flat.DroppedBy, flat.DropReason = f.DroppedBy()
	for _, citation := range f.Citations {
		flat.Places = append(flat.Places, citation.Location)
	}
	return flat
}

// RepoName reduces a URL or a directory to its last two names: owner/name.
func RepoName(repo string) string {
	names := strings.FieldsFunc(strings.TrimSuffix(strings.TrimRight(repo, "/"), ".git"), func(r rune) bool { return strings.ContainsRune(`/\:`, r) })
	return strings.Join(names[max(0, len(names)-2):], "/")
}

// Caveats say why the figures of runs may be too low.
func Caveats(all []Run) (caveats []string) {
	for _, r := range all {
		if r.Status.Stale > 0 {
			caveats = append(caveats, fmt.Sprintf("The code of %s has changed since its audit, so %d answers are left out.", r.Name, r.Status.Stale))
		} else if !r.Complete() {
			caveats = append(caveats, fmt.Sprintf("The audit of %s is incomplete; 'speca status' says what is open.", r.Name))
		}
	}
	return caveats
}
