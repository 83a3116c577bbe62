// Package pipeline runs an audit: it plans each phase from the stored records,
// has a runtime answer the open tasks, and stores each answer as it arrives.
package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"speca/internal/record"
	"speca/internal/runtime/agent"
	"speca/internal/store"
	"speca/internal/task"
)

// Summary is how a run ended.
type Summary struct {
	// Open counts the tasks that the phases asked for still lack.
	Open int
	// NothingAudited is set if 03 was asked for and had no property to prove.
	NothingAudited bool
	// Stop is task.ErrBudget or task.ErrBreaker, wrapped, if that is what left tasks open.
	Stop error
}

// run is one invocation, over all targets.
type run struct {
	*Options
	sessions []*session
	began    time.Time
	usage    record.Usage
	stats    Stats
	// forecast is the latest estimate.
	forecast forecast
	phases   map[record.Phase]*phaseState
	// halt is what stops new tasks from starting, and unfunded the last refusal for lack of money.
	halt, unfunded error
	// broke is set once even the smallest proof or review does not fit, so more properties would be of no use.
	broke bool
}

// Run does the open tasks of the phases asked for. It is safe to run again after any failure.
func Run(ctx context.Context, options Options) (Summary, error) {
	r := newRun(&options)
	r.announce()
	summary, err := r.execute(ctx)
	r.conclude(summary, err)
	return summary, err
}

func newRun(options *Options) *run {
	if options.Emit == nil {
		options.Emit = func(Event) {}
	}
	r := &run{Options: options, began: time.Now(), phases: map[record.Phase]*phaseState{}}
	if r.Force {
		redo := map[record.Phase]time.Time{}
		maps.Copy(redo, r.RedoBefore)
		for _, phase := range r.Phases {
			redo[phase] = r.began.UTC()
		}
		r.RedoBefore = redo
	}
	for _, phase := range record.Phases {
		r.phases[phase] = &phaseState{}
	}
	return r
}

func (r *run) execute(ctx context.Context) (Summary, error) {
	unlock, err := r.Dir.Lock(ctx, 2*time.Second)
	if err != nil {
		return Summary{}, err
	}
	defer unlock()
	r.begin(record.Discover)
	if err := r.open(ctx, r.rediscovers()); err != nil {
		return Summary{}, err
	}
	if err := r.checkShard(); err != nil {
		return Summary{}, err
	}
	if r.Opened != nil {
		if err := r.Opened(); err != nil {
			return Summary{}, err
		}
	}
	for _, s := range r.sessions {
		if err := store.Write(s.dir.Path(store.SpecFile), s.spec.Specification); err != nil {
			return Summary{}, err
		}
	}
	if _, err := r.settle(); err != nil {
		return Summary{}, err
	}
	if err := r.saveSettings(r.outsourced()); err != nil {
		return Summary{}, err
	}
	r.describe()
	r.end(record.Discover, nil)
	r.forecast = r.estimate()
	r.emit(Event{Type: Estimated, Estimate: r.forecast.Estimate})

	r.advance(ctx)

	summary, err := r.settle()
	if summary.Open > 0 && r.unfunded != nil {
		summary.Stop, err = r.unfunded, errors.Join(err, r.saveSettings(true))
	}
	if errors.Is(r.halt, task.ErrBreaker) {
		summary.Stop = r.halt
		return summary, err
	}
	return summary, errors.Join(r.halt, err)
}

// saveSettings stores RUN.json. A --force carries over to later commands only if
// it waits for agents or for money; after a failure or Ctrl-C the old answers stand again.
func (r *run) saveSettings(keepForce bool) error {
	settings := r.Settings
	if !keepForce {
		settings.RedoBefore = nil
	}
	return store.Write(r.Dir.Path(store.SettingsFile), settings)
}

// rediscovers reports whether 01a has to run: if asked for, or if its stored result is for other flags.
func (r *run) rediscovers() bool {
	last, err := ReadSettings(r.Dir)
	return err != nil || r.asks(record.Discover) || len(r.Specs) > 0 || r.Infos != nil || !r.selectsAs(last)
}

func (r *run) open(ctx context.Context, rediscover bool) error {
	for _, name := range r.names() {
		s, err := openSession(ctx, r.Options, name, rediscover)
		if err != nil {
			return err
		}
		r.sessions = append(r.sessions, s)
	}
	r.crossCheck()
	return nil
}

// checkShard refuses to divide work whose units are not settled yet.
func (r *run) checkShard() error {
	for _, s := range r.sessions {
		if r.Shard.Count > 0 && s.waitsBefore(record.Audit) {
			return errors.New("--shard divides 03 and 04 over finished records: run `speca run --target 02c` first, and give each shard a copy of its output directory")
		}
	}
	return nil
}

// advance works through the phases, and again while that gets anything done:
// money left over funds more of the specification, a survey may earn another
// pass, and a finding in one target is looked for in the others.
func (r *run) advance(ctx context.Context) {
	for answered := -1; r.stats.Answered > answered && r.halt == nil && !r.broke; {
		answered = r.stats.Answered
		for _, phase := range []record.Phase{record.Extract, record.Derive} {
			// One target after another: all but the first find the answers in the cache.
			ceiling := r.ceiling(phase)
			for _, s := range r.sessions {
				r.work(ctx, phase, ceiling, s.ready(phase))
			}
			r.endIfDone(phase)
		}
		r.work(ctx, record.Resolve, r.ceiling(record.Resolve), r.ready(record.Resolve))
		r.endIfDone(record.Resolve)
		r.work(ctx, record.Audit, r.ceiling(record.Audit), r.ready(record.Audit, record.Review))
		r.crossCheck()
	}
}

// ready lists the jobs of all targets that can be done now.
func (r *run) ready(phases ...record.Phase) []job {
	var jobs []job
	for _, s := range r.sessions {
		for _, phase := range phases {
			jobs = append(jobs, s.ready(phase)...)
		}
	}
	return jobs
}

// ready lists a phase's open tasks that have not been tried in this run. While
// outside agents owe earlier answers, later tasks wait: units depend on all properties.
func (s *session) ready(phase record.Phase) []job {
	if !s.asks(phase) || phase.ReadsCode() && s.outsourced() && s.waitsBefore(min(phase, record.Audit)) {
		return nil
	}
	return s.untried(s.plan(phase).Open)
}

func (s *session) untried(tasks []task.Task) []job {
	var jobs []job
	for _, t := range tasks {
		if s.asks(t.Kind.Phase) && slices.ContainsFunc(t.Items, func(item string) bool { return s.causes[t.Kind.Name+item] == nil }) {
			jobs = append(jobs, job{t, s})
		}
	}
	return jobs
}

// outsourced reports whether the runtime answers nothing itself.
func (o *Options) outsourced() bool {
	_, defers := o.Runtime.(agent.Runtime)
	return defers
}

// waitsBefore reports whether any phase before the given one has open tasks.
func (s *session) waitsBefore(phase record.Phase) bool {
	return slices.ContainsFunc(s.phases(), func(p record.Phase) bool { return p < phase && len(s.plan(p).Open) > 0 })
}
