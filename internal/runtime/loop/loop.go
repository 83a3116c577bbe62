// Package loop is the task.Runtime behind every live model. A Provider sends
// single turns; the loop owns tools, retries, concurrency, the breaker and the budget.
package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"speca/internal/record"
	"speca/internal/runtime/budget"
	"speca/internal/runtime/price"
	"speca/internal/task"
)

// breakerLimit is how many calls in a row may fail before the run stops.
const breakerLimit = 8

// Model is a model's name and terms.
type Model struct {
	Name string
	price.Terms
}

// Config describes a runtime.
type Config struct {
	Name     string
	Provider Provider
	// Local says that the server is on this machine or a private network.
	Local bool
	// RunsTools says that one turn of the provider is a whole conversation, tools included.
	RunsTools bool
	// Model answers the phases that Phases does not list.
	Model  Model
	Phases map[record.Phase]Model
	// Budget is in dollars.
	Budget        float64
	MaxConcurrent int
	// Key is removed from every error, and Remedy is added to a fatal one.
	Key, Remedy string
	// Backoff is the first wait between attempts; half a second if unset.
	Backoff time.Duration
}

// Runtime answers calls through a provider.
type Runtime struct {
	config   Config
	budget   *budget.Budget
	throttle *throttle
	warmer   warmer
	toolless sync.Map    // names of models that cannot call tools
	reached  atomic.Bool // the provider has responded at least once
	failures atomic.Int32

	// stopped ends, with the reason as its cause, when no further request may be sent.
	stopped context.Context
	stop    context.CancelCauseFunc
}

// New returns the runtime that config describes.
func New(config Config) *Runtime {
	config.Backoff = cmp.Or(config.Backoff, time.Second/2)
	r := &Runtime{config: config, budget: budget.New(config.Budget), throttle: newThrottle(config.MaxConcurrent)}
	r.stopped, r.stop = context.WithCancelCause(context.Background())
	return r
}

// Model implements task.Runtime.
func (r *Runtime) Model(phase record.Phase) task.Model {
	model := r.model(phase)
	return task.Model{Runtime: r.config.Name, Name: model.Name, Context: model.Context, Price: model.Price, Local: r.config.Local}
}

func (r *Runtime) model(phase record.Phase) Model {
	return cmp.Or(r.config.Phases[phase], r.config.Model)
}

// Answer implements task.Runtime.
func (r *Runtime) Answer(ctx context.Context, call task.Call) (task.Answer, error) {
	// A stop ends every wait at once, but lets a reply that is already paid for arrive.
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.stopped, cancel)()

	c := r.newConversation(call)
	defer c.account.Close()
	answer, err := c.run(ctx, waiting)
	return task.Answer{JSON: answer, Model: c.turn.Model.Name, Usage: c.usage}, r.judge(ctx, err)
}

// judge counts the outcome of a call towards the breaker, and gives the error to report.
func (r *Runtime) judge(ctx context.Context, err error) error {
	switch {
	case err == nil:
		r.failures.Store(0)
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, task.ErrFatal):
		r.stop(fmt.Errorf("%w: %w\n%s", task.ErrFatal, err, r.config.Remedy))
	case errors.Is(err, task.ErrBudget), errors.Is(err, task.ErrTooLong), causedBy(err, Declined):
		// These say nothing about the provider's health.
	case r.failures.Add(1) >= breakerLimit:
		// The last error is quoted, not wrapped: it must not tell the pipeline anything else.
		r.stop(fmt.Errorf("%w: %d calls in a row failed, the last with: %s", task.ErrBreaker, breakerLimit, err.Error()))
	}
	return cmp.Or(context.Cause(r.stopped), err)
}

func causedBy(err error, cause Cause) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.Cause == cause
}
