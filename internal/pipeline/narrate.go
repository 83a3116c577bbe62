package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/task"
)

// phaseState is what has been told of a phase.
type phaseState struct {
	began            time.Time
	done, total      int
	ended, completed bool
}

func (r *run) emit(event Event) {
	event.Time, event.CostUSD = time.Now(), r.usage.USD
	r.Emit(event)
}

func (r *run) say(s *session, format string, args ...any) {
	r.emit(Event{Type: Log, Target: s.name, Message: fmt.Sprintf(format, args...)})
}

func (r *run) warn(s *session, phase record.Phase, format string, args ...any) {
	r.emit(Event{Type: Warning, Target: s.name, Phase: phase, Message: fmt.Sprintf(format, args...)})
}

func (r *run) setup(model string) *Setup {
	return &Setup{Workers: r.Workers, MaxConcurrent: r.MaxConcurrent, Force: r.Force, Model: model, BudgetUSD: r.BudgetUSD}
}

func (r *run) announce() {
	r.emit(Event{Type: PipelineStarted, Phases: r.Phases, Setup: r.setup(r.Runtime.Model(record.Audit).Name)})
}

// describe says what is audited against what, and what was left out.
func (r *run) describe() {
	for i, s := range r.sessions {
		if spec := s.spec; i == 0 || spec.FromTarget {
			if spec.FromTarget {
				r.say(s, "No --spec was given, so the target's own README, docs and doc comments are the specification.")
			}
			limit := ""
			if len(r.Sections) > 0 {
				limit = ", in sections " + strings.Join(r.Sections, ", ")
			}
			r.say(s, "Specification: %s in %s%s.", plain.Count(len(spec.Passages), "statement"), plain.Count(len(spec.Documents), "document"), limit)
			if n := len(spec.Suggested); n > 0 {
				r.say(s, "Cited but not audited (add with --spec): %s.", strings.Join(spec.Suggested[:min(n, 5)], ", "))
			}
			for _, failure := range spec.Failures {
				r.warn(s, record.Discover, "%s: %s", failure.Name, failure.Reason)
			}
		}
		if s.target == nil {
			continue
		}
		r.say(s, "Target: %s in scope, in %s.", plain.Count(len(s.target.Sources()), "source file"), s.target.Tree.Root)
		if s.changes != nil {
			r.say(s, "Only the change since %s is audited: %s.", r.Since, plain.Count(len(s.changes), "file"))
		}
		if file := r.hiddenCode(s.target.Tree.Root); file != "" {
			r.warn(s, record.Resolve, "the output directory %s holds source code, such as %s, which is not audited", r.Dir, file)
		}
		for _, warning := range s.target.Index.Warnings() {
			r.warn(s, record.Resolve, "%s", warning)
		}
	}
}

func (r *run) begin(phase record.Phase) {
	if state := r.phases[phase]; r.asks(phase) && state.began.IsZero() && r.halt == nil {
		state.began = time.Now()
		model := ""
		if phase != record.Discover {
			model = r.Runtime.Model(phase).Name
		}
		r.emit(Event{Type: PhaseStarted, Phase: phase, Setup: r.setup(model)})
	}
}

// progress tells of an answer: of each verdict in it, or else that one more task is done.
func (r *run) progress(result outcome) {
	s, state := result.session, r.phases[result.Kind.Phase]
	tell := func(property, outcome string) {
		r.emit(Event{Type: Progressed, Target: s.name, Phase: result.Kind.Phase, Progress: &Progress{
			Status: "running", Done: state.done, Total: state.total, Property: property, Result: outcome,
		}})
	}
	for _, item := range result.stored.Audits {
		tell(item.PropertyID, proofResult(item))
	}
	if len(result.stored.Audits) == 0 {
		tell("", "")
	}
	for _, item := range result.stored.Reviews {
		c := s.cases[item.FindingID]
		r.emit(Event{Type: Reviewed, Target: s.name, Phase: record.Review, Finding: &Headline{
			ID: c.ID, PropertyID: item.PropertyID, Verdict: item.Verdict, Severity: item.Severity,
			Title: c.Title, File: c.Citations[0].File, Line: c.Citations[0].Lines.Start,
		}})
	}
}

func proofResult(item record.AuditItem) string {
	switch {
	case item.Verdict == record.Finding:
		return "gap_found"
	case item.Verdict == record.Uncertain:
		return "uncertain"
	case item.NotApplicable:
		return "not_applicable"
	}
	return "holds"
}

// unfinished reports whether a phase, or one that it builds on, has open tasks.
func (r *run) unfinished(phase record.Phase) bool {
	return slices.ContainsFunc(r.sessions, func(s *session) bool { return s.waitsBefore(phase) || len(s.plan(phase).Open) > 0 })
}

func (r *run) endIfDone(phase record.Phase) {
	if !r.unfinished(phase) {
		r.end(phase, nil)
	}
}

// end tells that a phase is complete or, with a cause, that it is not.
func (r *run) end(phase record.Phase, cause error) {
	state := r.phases[phase]
	if !r.asks(phase) || state.ended {
		return
	}
	r.begin(phase)
	state.ended, state.completed = true, cause == nil
	ending := &Ending{Seconds: time.Since(cmp.Or(state.began, time.Now())).Seconds(), TotalResults: r.results(phase)}
	if cause == nil {
		r.emit(Event{Type: PhaseCompleted, Phase: phase, Ending: ending})
		return
	}
	ending.Reason = cause.Error()
	if errors.Is(cause, task.ErrBudget) {
		ending.MaxBudgetUSD = r.BudgetUSD
		r.emit(Event{Type: BudgetExceeded, Phase: phase, Ending: ending})
	} else if errors.Is(cause, task.ErrBreaker) {
		ending.Stats = &r.stats
		r.emit(Event{Type: BreakerTripped, Phase: phase, Ending: ending})
	}
	r.emit(Event{Type: PhaseFailed, Phase: phase, Ending: ending})
}

// results counts the items that a phase has.
func (r *run) results(phase record.Phase) (n int) {
	for _, s := range r.sessions {
		done := s.plan(phase).Done
		n += len(done.Behaviours) + len(done.Properties) + len(done.Resolutions) + len(done.Audits) + len(done.Reviews)
		if phase == record.Discover {
			n += len(s.spec.Passages)
		}
	}
	return n
}

// conclude ends the phases. The first unfinished one is given the cause, and
// those after it are told of only if they have begun.
func (r *run) conclude(summary Summary, err error) {
	open := fmt.Errorf("%s still open", plain.Count(summary.Open, "task"))
	results, failed := map[record.Phase]bool{}, false
	for _, phase := range r.Phases {
		switch state := r.phases[phase]; {
		case state.ended || failed && state.began.IsZero():
		case failed:
			r.end(phase, open)
		case err == nil && !r.unfinished(phase):
			r.end(phase, nil)
		default:
			r.end(phase, cmp.Or(err, summary.Stop, open))
			failed = true
		}
		results[phase] = r.phases[phase].completed
	}
	r.emit(Event{Type: PipelineCompleted, Phases: r.Phases, Ending: &Ending{Seconds: time.Since(r.began).Seconds(), Results: results}})
}
