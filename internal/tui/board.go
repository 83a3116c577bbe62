package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/record"
)

// board is where a run stands, as far as its events tell.
type board struct {
	started time.Time
	// working is when the first task was planned; the pace is measured from there.
	working      time.Time
	model        string
	cost, budget float64
	phases       []*phaseState
	// results counts the properties that 03 has decided, by result.
	results map[string]int
	// confirmed has the most severe finding at each place, by severity and then by arrival.
	// Many properties may lead to one fault.
	confirmed []confirmation
	// unconfirmed counts the other reviewed findings, by verdict.
	unconfirmed map[record.Verdict]int
}

type confirmation struct {
	pipeline.Headline
	target string
}

// phaseState is one phase, over all targets.
type phaseState struct {
	phase                  record.Phase
	estimate               pipeline.PhaseEstimate
	running, ended, failed bool
	done, total            int
	results                int
	took                   time.Duration
}

// expected is how many tasks the phase will have had when it ends. Those planned so
// far are too few, since answers lead to more, and a running phase has at least one left.
func (p *phaseState) expected() int {
	tasks := max(p.total, p.estimate.Tasks)
	if p.running && p.total > 0 {
		return max(tasks, p.done+1)
	}
	return tasks
}

// progress reads "3 of 8 tasks", or "3 of about 8 tasks" while some are yet to be planned.
func (p *phaseState) progress() string {
	about := ""
	if p.expected() > p.total {
		about = "about "
	}
	return fmt.Sprintf("%d of %s%s", p.done, about, plain.Count(p.expected(), "task"))
}

// apply enters an event, and reports whether it told anything new.
func (b *board) apply(event pipeline.Event) bool {
	if b.started.IsZero() {
		b.started, b.results, b.unconfirmed = event.Time, map[string]int{}, map[record.Verdict]int{}
	}
	b.cost = max(b.cost, event.CostUSD)
	if event.Setup != nil {
		b.model, b.budget = cmp.Or(event.Model, b.model), cmp.Or(event.BudgetUSD, b.budget)
	}
	switch event.Type {
	case pipeline.PipelineStarted:
		for _, phase := range event.Phases {
			b.phase(phase)
		}
	case pipeline.Estimated:
		for _, estimate := range event.ByPhase {
			b.phase(estimate.Phase).estimate = estimate
		}
	case pipeline.PhaseStarted:
		b.phase(event.Phase).running = true
		if b.working.IsZero() && event.Phase != record.Discover {
			b.working = event.Time
		}
	case pipeline.Progressed:
		phase := b.phase(event.Phase)
		phase.running, phase.done, phase.total = true, event.Done, event.Total
		if event.Result != "" {
			b.results[event.Result]++
		}
	case pipeline.PhaseCompleted, pipeline.PhaseFailed:
		phase := b.phase(event.Phase)
		phase.running, phase.ended, phase.failed = false, true, event.Type == pipeline.PhaseFailed
		phase.results, phase.took = event.TotalResults, seconds(event.Seconds)
	case pipeline.Reviewed:
		return b.review(confirmation{*event.Finding, event.Target})
	}
	return true
}

func (b *board) review(found confirmation) bool {
	if !found.Verdict.Confirmed() {
		b.unconfirmed[found.Verdict]++
		return true
	}
	if same := slices.IndexFunc(b.confirmed, found.samePlace); same >= 0 {
		if b.confirmed[same].Severity.Rank() >= found.Severity.Rank() {
			return false
		}
		b.confirmed = slices.Delete(b.confirmed, same, same+1)
	}
	at := len(b.confirmed)
	for at > 0 && b.confirmed[at-1].Severity.Rank() < found.Severity.Rank() {
		at--
	}
	b.confirmed = slices.Insert(b.confirmed, at, found)
	return true
}

func (c confirmation) samePlace(other confirmation) bool {
	return c.Line == other.Line && c.File == other.File && c.target == other.target
}

func (b *board) phase(phase record.Phase) *phaseState {
	at, known := slices.BinarySearchFunc(b.phases, phase, func(state *phaseState, phase record.Phase) int {
		return cmp.Compare(state.phase, phase)
	})
	if !known {
		b.phases = slices.Insert(b.phases, at, &phaseState{phase: phase})
	}
	return b.phases[at]
}

// timeLeft extends the pace so far to the tasks still expected. A task weighs
// as much as its expected answer, since writing is what takes a model's time.
func (b *board) timeLeft(now time.Time) (left time.Duration, known bool) {
	const fewestTasks, shortestTime = 3, 3 * time.Second
	var tasks int
	var done, remaining float64
	for _, phase := range b.phases {
		weight := 1000.0
		if phase.estimate.Tasks > 0 && phase.estimate.OutputTokens > 0 {
			weight = float64(phase.estimate.OutputTokens) / float64(phase.estimate.Tasks)
		}
		tasks += phase.done
		done += weight * float64(phase.done)
		if !phase.ended {
			remaining += weight * float64(phase.expected()-phase.done)
		}
	}
	elapsed := now.Sub(b.working)
	if b.working.IsZero() || tasks < fewestTasks || elapsed < shortestTime || remaining <= 0 {
		return 0, false
	}
	return time.Duration(float64(elapsed) * remaining / done), true
}

func (b *board) spending() string {
	if b.budget == 0 {
		return dollars(b.cost)
	}
	return dollars(b.cost) + " of " + dollars(b.budget)
}
