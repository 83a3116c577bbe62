package pipeline

import (
	"errors"
	"slices"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
	"speca/internal/task"
	"speca/internal/tools"
)

// status is STATUS.json.
type status struct {
	FormatVersion int `json:"format_version"`
	// Root is where the target's files were, and Tree their digest.
	Root string `json:"root,omitempty"`
	Tree string `json:"tree,omitempty"`
	// Scope is the digest of the scope that the run went by.
	Scope string `json:"scope,omitempty"`
	record.Status
}

func digestOf(scope record.Scope) string { return record.Digest(string(target.EncodeScope(scope))) }

// settle brings the output directories up to date with the plans, and sums them up.
func (r *run) settle() (Summary, error) {
	var summary Summary
	statuses := make([]status, len(r.sessions))
	for i, s := range r.sessions {
		statuses[i] = r.status(s)
		for _, phase := range s.phases() {
			if phase <= r.last() {
				summary.Open += len(s.plan(phase).Open)
			}
		}
		if r.last() >= record.Audit && !s.auditable {
			summary.NothingAudited = true
		}
	}
	// Work that --force has not replaced yet stays on show.
	if len(r.RedoBefore) > 0 {
		r.tally(false)
		defer r.tally(true)
	}
	for i, s := range r.sessions {
		if s.target != nil {
			statuses[i].Unexamined = s.unexamined()
		}
		if err := errors.Join(s.publish(), store.Write(s.dir.Path(store.StatusFile), statuses[i])); err != nil {
			return summary, err
		}
	}
	return summary, nil
}

func audited(resolution record.Resolution) bool { return resolution.CodeScope.Status.Audited() }

func (r *run) tally(redoing bool) {
	for _, s := range r.sessions {
		s.tally(redoing)
	}
	r.crossCheck()
}

func (r *run) status(s *session) status {
	result := status{FormatVersion: record.FormatVersion, Scope: digestOf(s.scope), Status: record.Status{Since: s.Since, Replayed: s.replaying(), Usage: r.usage}}
	for _, phase := range s.phases() {
		for _, t := range s.plan(phase).Open {
			result.Open = append(result.Open, record.OpenTask{Phase: phase, Kind: t.Kind.Name, Items: t.Items, Cause: r.cause(s, t)})
		}
	}
	for _, t := range s.elsewhere {
		result.Open = append(result.Open, record.OpenTask{Phase: t.Kind.Phase, Kind: t.Kind.Name, Items: t.Items, Cause: "it is another shard's"})
	}
	if s.target != nil {
		tree := s.target.Tree
		result.Root, result.Tree, result.Commit, result.LeftOut = tree.Root, s.treeDigest, tree.Commit, tree.LeftOut
	}
	return result
}

// cause says why a task is still open.
func (r *run) cause(s *session, t task.Task) string {
	err := s.causes[t.Kind.Name+t.Items[0]]
	switch {
	case !r.asks(t.Kind.Phase):
		return "phase " + string(t.Kind.Phase) + " was not asked for"
	case r.outsourced():
		return "no model has answered yet"
	case err != nil:
		return plain.Line(err.Error())
	case r.halt != nil:
		return "the run stopped: " + plain.Line(r.halt.Error())
	}
	return "the run has not come to it"
}

// unexamined lists the files in scope that no standing proof or survey has seen any of.
// Generated code counts, since a comment is all that it takes to pass for that.
func (s *session) unexamined() []string {
	current := record.Ledger{}
	current.Add(s.plan(record.Audit).Done)
	seen := examined(slices.DeleteFunc(slices.Clone(s.answers), func(a *answer) bool {
		return !s.counts(a) || !slices.ContainsFunc(a.Keys(), func(key string) bool { return current[key] != nil })
	}))
	var files []string
	for _, file := range slices.Concat(s.target.Sources(), slices.DeleteFunc(slices.Clone(s.target.Tree.Files), func(file target.File) bool {
		return file.Class != target.Generated || !target.InScope(s.scope, file.Path)
	})) {
		if !seen[file.Path] && (s.changes == nil || s.changed(file.Path)) {
			seen[file.Path], files = true, append(files, file.Path)
		}
	}
	return files
}

// examined is the set of files that proofs and surveys among answers have read or cited.
func examined(answers []*answer) map[string]bool {
	seen := map[string]bool{}
	for _, a := range answers {
		if a.Metadata.Phase != record.Audit {
			continue
		}
		for _, read := range a.Metadata.Reads {
			seen[read.Path] = seen[read.Path] || read.Tool == tools.Read
		}
		for citation := range a.Citations() {
			seen[citation.File] = true
		}
	}
	return seen
}
