package tui

import (
	"context"
	"sync"
	"time"

	"speca/internal/pipeline"
)

// Job is a run that reports through emit, from one goroutine at a time.
type Job func(ctx context.Context, emit func(pipeline.Event)) error

// relay runs job and hands its events to show, in order and in batches. The
// job never waits for show, so a paused terminal or a full pipe stalls no work.
func relay(ctx context.Context, job Job, show func([]pipeline.Event)) error {
	var (
		mutex   sync.Mutex
		waiting []pipeline.Event
		shower  sync.WaitGroup
	)
	wake := make(chan struct{}, 1)
	shower.Go(func() {
		for range wake {
			mutex.Lock()
			batch := waiting
			waiting = nil
			mutex.Unlock()
			show(batch)
		}
	})
	defer shower.Wait()
	defer close(wake)
	return job(ctx, func(event pipeline.Event) {
		if event.Time.IsZero() {
			event.Time = time.Now()
		}
		mutex.Lock()
		waiting = append(waiting, event)
		mutex.Unlock()
		select {
		case wake <- struct{}{}:
		default:
		}
	})
}
