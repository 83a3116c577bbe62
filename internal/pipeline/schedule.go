package pipeline

import (
	"context"
	"errors"
	"slices"
	"sort"

	"speca/internal/record"
	"speca/internal/task"
)

// shares is how much of the money left a phase may take in one round, when
// there is too little for everything. The rest goes to proofs and reviews.
var shares = map[record.Phase]float64{record.Extract: 0.05, record.Derive: 0.25, record.Resolve: 0.1}

// work does jobs, and those that follow from them, most pressing first, while spending
// stays under ceiling. It is the only goroutine that touches the sessions' plans and ledgers.
func (r *run) work(ctx context.Context, phase record.Phase, ceiling float64, jobs []job) {
	if len(jobs) == 0 || r.halt != nil {
		return
	}
	var queue []job
	enqueue := func(jobs []job) {
		for _, j := range jobs {
			r.phases[j.Kind.Phase].total++
			queue = inOrder(queue, j)
		}
	}
	enqueue(jobs)

	// A bad key stops the calls in flight too; after other failures they may still be stored.
	calls, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := make(chan outcome)
	inFlight, committed, answered := 0, 0.0, r.stats.Answered
	for {
		for len(queue) > 0 && inFlight < r.MaxConcurrent && r.halt == nil {
			next := queue[0]
			// Whether one more call fits is the runtime's to say, but a share ends with its first answer.
			lastChance := inFlight == 0 && (phase == record.Audit || r.stats.Answered == answered)
			if !next.urgent() && !lastChance && r.usage.USD+committed+r.forecast.cost(next) > ceiling {
				break
			}
			queue, inFlight, committed = queue[1:], inFlight+1, committed+r.forecast.cost(next)
			r.begin(next.Kind.Phase)
			go func() { outcomes <- next.perform(calls) }()
		}
		if inFlight == 0 {
			break
		}
		result := <-outcomes
		inFlight, committed = inFlight-1, committed-r.forecast.cost(result.job)
		enqueue(r.receive(ctx, result))
		if errors.Is(r.halt, task.ErrFatal) {
			cancel()
		}
	}
	for _, j := range queue {
		r.phases[j.Kind.Phase].total--
	}
	if r.stats.Answered > answered {
		for _, s := range r.sessions {
			s.forget(phase)
		}
	}
}

// ceiling is the total spending at which a phase stops starting tasks in this round.
func (r *run) ceiling(phase record.Phase) float64 {
	left := r.BudgetUSD - r.usage.USD
	if share, limited := shares[phase]; limited && r.forecast.Sum().USD > r.BudgetUSD {
		return r.usage.USD + share*left
	}
	return r.BudgetUSD
}

// inOrder queues a job behind all that are as pressing: second opinions first, then by severity.
func inOrder(queue []job, j job) []job {
	at := sort.Search(len(queue), func(i int) bool {
		if queue[i].urgent() != j.urgent() {
			return j.urgent()
		}
		return queue[i].Severity.Rank() < j.Severity.Rank()
	})
	return slices.Insert(queue, at, j)
}

// receive books an outcome, and returns the jobs that follow from it.
func (r *run) receive(ctx context.Context, result outcome) []job {
	s, state := result.session, r.phases[result.Kind.Phase]
	r.usage.Add(result.usage)
	switch err := result.err; {
	case err == nil:
		r.stats.Answered++
		state.done++
		s.enter(result.stored)
		r.progress(result)
		return s.untried(s.followUps(result.stored.Records))
	case result.splits(err) && (!r.broke || errors.Is(err, task.ErrTooLong)):
		state.total--
		return s.untried(result.Split())
	case errors.Is(err, errStore) && ctx.Err() == nil:
		r.halt = err
	case r.halt != nil:
		return nil
	case ctx.Err() != nil:
		r.halt = ctx.Err()
	case errors.Is(err, task.ErrFatal), errors.Is(err, task.ErrBreaker):
		r.halt = err
	case errors.Is(err, task.ErrBudget):
		r.unfunded, r.broke = err, r.broke || result.Kind.Phase >= record.Audit
	case !errors.Is(err, task.ErrDeferred):
		r.stats.Failed++
		r.warn(s, result.Kind.Phase, "%s is not checked: %v", result.Name(), err)
	}
	for _, item := range result.Items {
		s.causes[result.Kind.Name+item] = result.err
	}
	return nil
}
