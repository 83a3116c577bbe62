package loop

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/task"
)

const (
	maxAttempts = 8
	// maxWait is the longest retry-after that is waited for.
	maxWait = 10 * time.Minute
	// maxMessage bounds what a server's words add to an error.
	maxMessage = 800
)

// send gets the next reply, trying again after faults that may pass.
func (c *conversation) send(ctx, waiting context.Context) (Reply, error) {
	if c.outputLimit() < min(c.answerTokens(), cmp.Or(c.turn.Model.MaxOutput, c.answerTokens())) || c.outputLimit() <= 0 {
		return Reply{}, Faultf(Overflow, "about %d tokens of input leave no room for the answer in the %d-token window of %s",
			c.size.likely(), c.turn.Model.Context, c.turn.Model.Name)
	}
	for attempt := 1; ; attempt++ {
		reply, err := c.attempt(ctx, waiting)
		fault, ok := errors.AsType[*Fault](err)
		if !ok {
			return reply, err
		}
		switch fault.Cause {
		case Unreachable:
			if attempt > 1 && !c.reached.Load() {
				return reply, Faultf(Fatal, "%s", fault)
			}
		case Transient, Cut, Throttled:
		default:
			return reply, fault
		}
		if fault.RetryAfter > maxWait {
			return reply, Faultf(fault.Cause, "%s; the provider asks to wait %s", fault, fault.RetryAfter.Round(time.Second))
		}
		if attempt == maxAttempts {
			return reply, Faultf(fault.Cause, "%s (tried %d times)", fault, attempt)
		}
		wait := cmp.Or(fault.RetryAfter, c.config.Backoff<<(attempt-1))
		if err := sleep(waiting, wait+rand.N(wait/4+1)); err != nil {
			return reply, err
		}
	}
}

// attempt sends one request, once the cache, the budget and the throttle allow it, and pays for it.
func (c *conversation) attempt(ctx, waiting context.Context) (Reply, error) {
	began, warmed := false, func() {}
	c.turn.Begun = func() { began = true; warmed() }
	if len(c.turn.History) == 0 {
		c.account.Close() // whoever warms the cache may be waiting for this money
		begun, leave, err := c.warmer.enter(waiting, &c.turn)
		if err != nil {
			return Reply{}, err
		}
		defer leave()
		warmed = begun
	}
	worst, err := c.reserve(waiting)
	if err != nil {
		return Reply{}, err
	}
	release, err := c.throttle.acquire(waiting)
	if err != nil {
		return Reply{}, err
	}
	if err := cmp.Or(waiting.Err(), c.stopped.Err()); err != nil {
		release(nil)
		return Reply{}, err
	}
	reply, err := c.config.Provider.Turn(ctx, &c.turn)
	fault := c.asFault(err)
	release(fault)
	c.pay(reply, fault, worst, began && !c.config.RunsTools) // a program begins before it sends anything
	if fault == nil || fault.Cause != Unreachable {
		c.reached.Store(true)
	}
	if fault == nil {
		return reply, nil
	}
	if fault.Cause == Fatal {
		return reply, c.judge(ctx, fault) // before those who wait for the cache go on
	}
	return reply, fault
}

// reserve sets the limits of the next request and reserves its worst case.
// If that cannot be had, it tries once more with little room for thinking.
func (c *conversation) reserve(ctx context.Context) (float64, error) {
	c.turn.MaxOutput = c.outputLimit()
	worst := c.worstCase()
	if c.config.RunsTools {
		worst = c.planSession()
	}
	if !c.frugal && worst > c.budget.Left() {
		c.frugal = true
		return c.reserve(ctx)
	}
	err := c.account.Reserve(ctx, worst)
	if !c.frugal && errors.Is(err, task.ErrBudget) {
		c.frugal = true
		return c.reserve(ctx)
	}
	return worst, err
}

// pay charges a request. One whose cost the provider did not report is charged in full.
func (c *conversation) pay(reply Reply, fault *Fault, worst float64, began bool) {
	usage := reply.Usage
	// A stream states its input and first token when it opens, and the rest only if it ends well.
	switch {
	case fault != nil && (fault.Cause == Cut || began && (fault.Cause == Throttled || usage.Output == 1)):
		usage.USD = worst
	case usage != record.Usage{}:
		if worst > 0 && usage.USD > 0 { // the provider has priced it
			usage.USD = max(usage.USD, c.turn.Model.Price.Cost(usage))
		} else {
			usage.USD = c.turn.Model.Cost(usage)
		}
	case fault == nil || fault.Cause == Truncated || began:
		usage.USD = worst
	default:
		return
	}
	usage.Calls = max(1, usage.Calls)
	c.usage.Add(usage)
	c.account.Charge(usage.USD)
}

// asFault turns a provider's error into a fault that is fit to show and to store.
func (c *conversation) asFault(err error) *Fault {
	if err == nil {
		return nil
	}
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		fault = Faultf(Cut, "the reply was cut off: %v", err)
	}
	fault.Message = Redact(fault.Message, c.config.Key)
	return fault
}

// Redact makes a server's words one short line without the key.
func Redact(message, key string) string {
	if len(key) >= 8 {
		message = strings.ReplaceAll(message, key, "[key]")
	} else if key != "" { // so short a key may be part of an innocent word
		message = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(key)+`($|\W)`).ReplaceAllString(message, "$1[key]$2")
	}
	if message = plain.Line(message); len(message) > maxMessage {
		return strings.ToValidUTF8(message[:maxMessage], "") + "…"
	}
	return message
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
