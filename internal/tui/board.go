package tui

import (
	"cmp"
	"slices"
	"time"

	"speca/internal/pipeline"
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
	// confirmed is ordered by severity, then by arrival.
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
	phase   record.Phase
	targets map[string]*tally
}

// tally is one phase of one target.
type tally struct {
	estimate    pipeline.PhaseEstimate
	running     bool
	ended       bool
	failed      bool
	done, total int
	results     int
	took        time.Duration
}

func (b *board) apply(event pipeline.Event) {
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
			b.tally(estimate.Phase, event.Target).estimate = estimate
		}
	case pipeline.PhaseStarted:
		b.tally(event.Phase, event.Target).running = true
		if b.working.IsZero() && event.Phase != record.Discover {
			b.working = event.Time
		}
	case pipeline.Progressed:
		tally := b.tally(event.Phase, event.Target)
		tally.running, tally.done, tally.total = true, event.Done, event.Total
		if event.Result != "" {
			b.results[event.Result]++
		}
	case pipeline.PhaseCompleted, pipeline.PhaseFailed:
		tally := b.tally(event.Phase, event.Target)
		tally.running, tally.ended, tally.failed = false, true, event.Type == pipeline.PhaseFailed
		tally.results, tally.took = event.TotalResults, seconds(event.Seconds)
	case pipeline.Reviewed:
		b.review(confirmation{*event.Finding, event.Target})
	}
}

func (b *board) review(found confirmation) {
	if !found.Verdict.Confirmed() {
		b.unconfirmed[found.Verdict]++
		return
	}
	at := len(b.confirmed)
	for at > 0 && b.confirmed[at-1].Severity.Rank() < found.Severity.Rank() {
		at--
	}
	b.confirmed = slices.Insert(b.confirmed, at, found)
}

func (b *board) phase(phase record.Phase) *phaseState {
	at, known := slices.BinarySearchFunc(b.phases, phase, func(state *phaseState, phase record.Phase) int {
		return cmp.Compare(state.phase, phase)
	})
	if !known {
		b.phases = slices.Insert(b.phases, at, &phaseState{phase, map[string]*tally{}})
	}
	return b.phases[at]
}

func (b *board) tally(phase record.Phase, target string) *tally {
	targets := b.phase(phase).targets
	if targets[target] == nil {
		targets[target] = &tally{}
	}
	return targets[target]
}

// sum adds up the targets' tallies. The phase runs while any of them does.
func (p *phaseState) sum() tally {
	var sum tally
	for _, t := range p.targets {
		sum.estimate.Tasks += t.estimate.Tasks
		sum.estimate.OutputTokens += t.estimate.OutputTokens
		sum.running, sum.ended, sum.failed = sum.running || t.running, sum.ended || t.ended, sum.failed || t.failed
		sum.done += t.done
		sum.total += t.total
		sum.results += t.results
		sum.took += t.took
	}
	sum.ended = sum.ended && !sum.running
	return sum
}

// timeLeft extends the pace so far to the tasks still expected. A task weighs
// as much as its expected answer, since writing is what takes a model's time.
func (b *board) timeLeft(now time.Time) (left time.Duration, known bool) {
	const fewestTasks, shortestTime = 3, 3 * time.Second
	var tasks int
	var done, remaining float64
	for _, phase := range b.phases {
		sum, weight := phase.sum(), 1000.0
		if sum.estimate.Tasks > 0 && sum.estimate.OutputTokens > 0 {
			weight = float64(sum.estimate.OutputTokens) / float64(sum.estimate.Tasks)
		}
		tasks += sum.done
		done += weight * float64(sum.done)
		if !sum.ended {
			remaining += weight * float64(cmp.Or(sum.total, sum.estimate.Tasks)-sum.done)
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
