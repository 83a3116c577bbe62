package loop

import (
	"context"
	"hash/maphash"
	"sync"
	"time"
)

const (
	// minCached is the size, in bytes, below which no provider caches a prefix.
	minCached = 2048
	// cacheLife is a little less than the five minutes that an unused prefix stays cached.
	cacheLife = 270 * time.Second
)

// warmer lets one request with a prefix go ahead of the others, because a
// provider's cache can be read only once the first reply has begun.
type warmer struct {
	mu       sync.Mutex
	hash     maphash.Hash
	prefixes map[uint64]*prefix
}

type prefix struct {
	lead chan struct{} // holds a token while a request leads the way
	used time.Time     // guarded by lead
}

// enter waits until the prefix of turn is cached, or it falls to the caller to cache it.
// The caller calls begun when its reply starts, and leave when the request is over.
func (w *warmer) enter(ctx context.Context, turn *Turn) (begun, leave func(), err error) {
	nothing := func() {}
	if turn.openingBytes()-len(turn.Input.Data) < minCached {
		return nothing, nothing, nil
	}
	p := w.prefix(turn)
	select {
	case p.lead <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	var once sync.Once
	begun = func() { once.Do(func() { p.used = time.Now(); <-p.lead }) }
	leave = func() { once.Do(func() { <-p.lead }) }
	if time.Since(p.used) < cacheLife {
		begun()
	}
	return begun, leave, nil
}

func (w *warmer) prefix(turn *Turn) *prefix {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hash.Reset()
	w.hash.WriteString(turn.Kind.Digest())
	w.hash.WriteString(turn.Input.Shared)
	key := w.hash.Sum64()
	if w.prefixes == nil {
		w.prefixes = map[uint64]*prefix{}
	}
	if w.prefixes[key] == nil {
		w.prefixes[key] = &prefix{lead: make(chan struct{}, 1)}
	}
	return w.prefixes[key]
}
