package budget

import (
	"context"
	"errors"
	"math/rand"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"speca/internal/task"
)

func TestReservationsNeverPassTheLimit(t *testing.T) {
	for seed := range int64(30) {
		synctest.Test(t, func(t *testing.T) {
			const limit = 1000
			b := New(limit)
			var (
				group     sync.WaitGroup
				mu        sync.Mutex
				committed int // spent, or in flight at its worst
				spent     int
			)
			for i := range int64(100) {
				random := rand.New(rand.NewSource(seed*100 + i))
				group.Go(func() {
					account := b.Open(random.Intn(4) == 0)
					defer account.Close()
					for range 1 + random.Intn(4) {
						worst := 1 + random.Intn(100)
						if err := account.Reserve(t.Context(), float64(worst)); err != nil {
							if !errors.Is(err, task.ErrBudget) || b.Left() >= float64(worst) {
								t.Errorf("$%d with $%g left: %v", worst, b.Left(), err)
							}
							return
						}
						mu.Lock()
						if committed += worst; committed > limit {
							t.Errorf("$%d is committed", committed)
						}
						mu.Unlock()
						time.Sleep(time.Duration(random.Intn(1000)))
						cost := random.Intn(worst + 1)
						mu.Lock()
						committed, spent = committed-worst+cost, spent+cost
						mu.Unlock()
						account.Charge(float64(cost))
					}
				})
			}
			group.Wait()
			if b.Left() != float64(limit-spent) || b.held != 0 || spent < limit-100 {
				t.Errorf("$%d spent, $%g left, %d held", spent, b.Left(), b.held)
			}
		})
	}
}

func TestStartedThenUrgentThenTheRestAndTheHopelessLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(10)
		blocker, begun := b.Open(false), b.Open(false)
		begun.Charge(0)
		if err := blocker.Reserve(t.Context(), 10); err != nil {
			t.Fatal(err)
		}
		order := make(chan string, 10)
		wait := func(ctx context.Context, name string, account *Account, usd float64) {
			go func() {
				defer account.Close()
				if err := account.Reserve(ctx, usd); err != nil {
					name += " failed"
				}
				order <- name
			}()
			synctest.Wait()
		}
		ctx, cancel := context.WithCancel(t.Context())
		wait(t.Context(), "hopeless", b.Open(true), 11)
		wait(t.Context(), "first", b.Open(false), 6)
		wait(t.Context(), "second", b.Open(false), 6)
		wait(ctx, "impatient", b.Open(true), 6)
		wait(t.Context(), "urgent", b.Open(true), 6)
		wait(t.Context(), "started", begun, 6)
		cancel()
		synctest.Wait()
		blocker.Close()
		got := []string{<-order, <-order, <-order, <-order, <-order, <-order}
		if want := []string{"impatient failed", "started", "urgent", "first", "second", "hopeless failed"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
