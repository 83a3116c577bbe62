package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"speca/internal/brief"
	"speca/internal/code"
	"speca/internal/phase/derive"
	"speca/internal/phase/discover"
	"speca/internal/record"
	"speca/internal/runtime/replay"
	"speca/internal/store"
	"speca/internal/target"
	"speca/internal/task"
)

// session is the audit of one target, for the length of one command.
type session struct {
	*Options
	name  string
	dir   store.Dir
	scope record.Scope
	spec  *brief.Spec
	// target is nil where only the specification's phases were asked for, and no target is set up.
	target *Target
	// specDigest and treeDigest identify what is audited.
	specDigest, treeDigest string
	// changes is nil without --since.
	changes          []target.Change
	expert, siblings []record.Property

	answers []*answer
	ledger  record.Ledger
	planner
	// causes says why the task that held an item has failed in this run.
	causes map[string]error
}

// openSession loads everything that planning needs. It writes nothing but caches.
func openSession(ctx context.Context, options *Options, name string, rediscover bool) (*session, error) {
	s := &session{Options: options, name: name, dir: options.TargetDir(name), causes: map[string]error{}}
	files, err := s.dir.Answers()
	if err != nil {
		return nil, err
	}
	if err := s.openTarget(ctx); err != nil {
		return nil, err
	}
	spec, err := s.specification(ctx, rediscover)
	if err != nil {
		return nil, err
	}
	s.spec, s.specDigest = brief.NewSpec(&spec), spec.Digest()
	if s.Properties != "" {
		if s.expert, err = derive.ReadExpert(s.Properties, s.spec); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		a := check(file, s.target, s.treeDigest)
		a.stands = a.stands && (a.Metadata.Spec == s.specDigest || a.fits(s.spec))
		s.answers = append(s.answers, a)
	}
	s.tally(true)
	return s, nil
}

func (s *session) openTarget(ctx context.Context) error {
	info, err := s.Info(s.name)
	if s.Infos != nil {
		info, err = s.Infos[slices.Index(s.names(), s.name)], nil
	}
	if errors.Is(err, ErrNoAudit) && !s.last().ReadsCode() {
		s.scope, err = s.Workspace.scope(s.name)
		return err
	} else if err != nil {
		return err
	}
	if s.target, err = s.Workspace.openTarget(ctx, s.name, info); err != nil {
		return err
	}
	s.scope, s.treeDigest = s.target.Scope, s.target.Tree.Digest()
	if err := s.target.Tree.CheckScope(s.scope); err != nil {
		return err
	}
	if s.Since != "" {
		changes, err := s.target.Tree.Changes(ctx, s.Since)
		s.changes = append([]target.Change{}, changes...)
		return err
	}
	return nil
}

// specification runs 01a, or reads its stored result.
func (s *session) specification(ctx context.Context, rediscover bool) (record.Specification, error) {
	if !rediscover {
		if stored, err := readSpecification(s.dir); !errors.Is(err, fs.ErrNotExist) {
			return stored, err
		}
	}
	var index *code.Index
	var configured []string
	if s.target != nil {
		index, configured = s.target.Index, s.target.Info.Specs
	}
	sources := firstOf(s.Specs, configured, s.FallbackSpecs, s.Sources)
	if len(configured) == 0 {
		s.Sources = sources
	}
	if len(sources) == 0 && index == nil {
		return record.Specification{}, fmt.Errorf("there is no specification and no target; %w", ErrNoAudit)
	}
	return discover.Run(ctx, discover.Options{
		Sources: sources, Keywords: s.Keywords, Sections: s.Sections, Scope: s.SpecScope,
		CacheDir: s.CacheDir, Refresh: s.Force && s.asks(record.Discover),
	}, index)
}

func firstOf(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func readSpecification(dir store.Dir) (record.Specification, error) {
	path := dir.Path(store.SpecFile)
	spec, err := store.Read[record.Specification](path)
	if err != nil {
		return spec, err
	}
	if err := store.CheckVersion(path, spec.FormatVersion); err != nil {
		return spec, err
	}
	for section, statement := range spec.Statements() {
		if statement.Offset < 0 || statement.Offset+len(statement.Quote) > len(section.Text) {
			return spec, fmt.Errorf("%s is damaged (%s is not in its section); delete it and run again", path, statement.ID)
		}
	}
	return spec, nil
}

// tally builds the ledger from the answers that stand, the newest last. While
// redoing, those that --force is to replace do not count.
func (s *session) tally(redoing bool) {
	s.ledger = record.Ledger{}
	for _, a := range s.answers {
		if redo := redoing && s.superseded(a.Metadata.Phase, a.Metadata.Time); s.counts(a) && !redo {
			s.ledger.Add(a.Records)
		}
	}
	s.forget(record.Extract)
}

// counts reports whether a stored answer can stand in this run. A replayed one never satisfies a live run.
func (s *session) counts(a *answer) bool {
	return a.stands && (a.Metadata.Runtime != replay.Name || s.replaying())
}

func (s *session) replaying() bool { return s.model(record.Audit).Runtime == replay.Name }

func (s *session) model(phase record.Phase) task.Model { return s.Runtime.Model(phase) }

// enter adds an answer that has just been stored. The plans are the caller's to forget.
func (s *session) enter(file store.File) {
	s.answers = append(s.answers, &answer{File: file, stands: true})
	s.ledger.Add(file.Records)
}
