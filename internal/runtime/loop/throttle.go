package loop

import (
	"context"
	"sync"
	"time"
)

// throttle adapts the number of requests in flight: it halves when the
// provider pushes back, and grows again with each success.
type throttle struct {
	mu          sync.Mutex
	changed     *sync.Cond
	limit, most float64
	inFlight    int
	halvings    int
	resume      time.Time // no request is sent before
}

func newThrottle(most int) *throttle {
	t := &throttle{limit: float64(max(1, most)), most: float64(max(1, most))}
	t.changed = sync.NewCond(&t.mu)
	return t
}

// acquire waits for a place. The caller gives it back with the request's fault, if any.
func (t *throttle) acquire(ctx context.Context) (release func(*Fault), err error) {
	defer context.AfterFunc(ctx, t.wake)()
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.inFlight >= int(t.limit) || time.Now().Before(t.resume) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.changed.Wait()
	}
	t.inFlight++
	halvings := t.halvings
	return func(fault *Fault) { t.release(fault, halvings) }, nil
}

func (t *throttle) release(fault *Fault, halvings int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case fault == nil:
		t.limit = min(t.most, t.limit+0.25)
	case fault.Cause == Throttled:
		if halvings == t.halvings { // requests that were sent together count once
			t.halvings++
			t.limit = max(1, min(t.limit, float64(t.inFlight))/2)
		}
		if until := time.Now().Add(fault.RetryAfter); fault.RetryAfter <= maxWait && until.After(t.resume) {
			t.resume = until
			time.AfterFunc(fault.RetryAfter, t.wake)
		}
	}
	t.inFlight--
	t.changed.Broadcast()
}

func (t *throttle) wake() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.changed.Broadcast()
}
