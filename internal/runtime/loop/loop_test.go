package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"speca/internal/record"
	"speca/internal/runtime/price"
	"speca/internal/task"
)

type provider func(*Turn) (Reply, error)

func (p provider) Turn(_ context.Context, turn *Turn) (Reply, error) { return p(turn) }

// filler is a toolbox that gives so many bytes.
type filler int

func (filler) Tools() []task.Tool { return []task.Tool{{Name: "read"}} }
func (f filler) Call(string, json.RawMessage) (string, error) {
	return strings.Repeat("x", int(f)), nil
}

var (
	kind    = &task.Kind{Name: "try", Phase: record.Audit, Prompt: "# Task: try", Schema: task.SchemaOf[struct{}](), TokensPerItem: 200}
	sonnet  = Model{"m", price.Terms{Price: task.Price{Input: 2, Output: 10, CacheRead: 0.2, CacheWrite: 2.5}, Context: 200_000}}
	good    = Reply{Text: "{}", Usage: record.Usage{Input: 10, Output: 10}}
	reading = Reply{Calls: []ToolCall{{Name: "read"}}}
)

func newRuntime(usd float64, p provider) *Runtime {
	return New(Config{Provider: p, Model: sonnet, Budget: usd, MaxConcurrent: 64})
}

func newCall(sharedBytes int) task.Call {
	return task.Call{
		Kind: kind, Items: []string{"a", "b"}, Input: task.Input{Shared: strings.Repeat("s", sharedBytes)},
		Check: func(json.RawMessage) error { return nil },
	}
}

// all makes n calls at once.
func all(t *testing.T, r *Runtime, n int, call task.Call) (usage record.Usage, errs []error) {
	var group sync.WaitGroup
	answers, errs := make([]task.Answer, n), make([]error, n)
	for i := range n {
		group.Go(func() { answers[i], errs[i] = r.Answer(t.Context(), call) })
	}
	group.Wait()
	for _, answer := range answers {
		usage.Add(answer.Usage)
	}
	return usage, slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

func TestWaitsGrowOrFollowRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var times []time.Time
		_, err := newRuntime(25, func(*Turn) (Reply, error) {
			if times = append(times, time.Now()); len(times) == 3 {
				return Reply{}, &Fault{Cause: Throttled, RetryAfter: time.Minute}
			}
			return Reply{}, Faultf(Transient, "down")
		}).Answer(t.Context(), newCall(0))
		if len(times) != maxAttempts || fmt.Sprint(err) != "down (tried 8 times)" {
			t.Fatalf("%d attempts: %v", len(times), err)
		}
		for i, want := range []float64{0.5, 1, 60, 4, 8, 16, 32} {
			if got := times[i+1].Sub(times[i]).Seconds(); got < want || got > want*1.26 {
				t.Errorf("wait %d was %g s, want %g", i, got, want)
			}
		}
	})
}

func TestConcurrencyFallsToWhatTheProviderTakesAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var inFlight, capacity, rejected, peak atomic.Int32
		r := newRuntime(1e4, func(*Turn) (Reply, error) {
			n := inFlight.Add(1)
			defer inFlight.Add(-1)
			if n > capacity.Load() {
				rejected.Add(1)
				time.Sleep(time.Millisecond)
				return Reply{}, Faultf(Throttled, "slow down")
			}
			if n == 64 {
				peak.Store(n)
			}
			time.Sleep(10 * time.Second)
			return good, nil
		})
		capacity.Store(8)
		if _, errs := all(t, r, 400, newCall(0)); len(errs) > 0 || rejected.Load() > 200 {
			t.Errorf("%d rejections; %v", rejected.Load(), errs)
		}
		capacity.Store(1000)
		if _, errs := all(t, r, 600, newCall(0)); len(errs) > 0 || peak.Load() != 64 {
			t.Errorf("never back at 64 in flight; %v", errs)
		}
	})
}

func TestOthersWaitUntilTheFirstReplyHasBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cached, failed atomic.Bool
		var misses atomic.Int32
		r := newRuntime(25, func(turn *Turn) (Reply, error) {
			if !failed.Swap(true) {
				return Reply{}, Faultf(Transient, "the first leader fails")
			}
			if !cached.Load() {
				misses.Add(1)
			}
			time.Sleep(time.Second)
			cached.Store(true)
			turn.Begun()
			time.Sleep(9 * time.Second)
			return good, nil
		})
		for round := range int32(2) {
			start := time.Now()
			if _, errs := all(t, r, 20, newCall(10_000)); len(errs) > 0 || misses.Load() != round+1 || time.Since(start) != 11*time.Second {
				t.Errorf("%d misses in %s; %v", misses.Load(), time.Since(start), errs)
			}
			time.Sleep(5 * time.Minute)
			cached.Store(false)
		}
	})
}

func TestTheBudgetHoldsAgainstTheWorstProvider(t *testing.T) {
	for _, usd := range []float64{0, 0.05, 1, 25} {
		synctest.Test(t, func(t *testing.T) {
			var requests atomic.Int32
			usage, errs := all(t, newRuntime(usd, func(turn *Turn) (Reply, error) {
				turn.Begun()
				time.Sleep(time.Second)
				if requests.Add(1)%5 == 0 {
					return Reply{}, errors.New("cut")
				}
				return Reply{Text: "{}", Usage: record.Usage{CacheWrite: turn.openingBytes(), Output: turn.MaxOutput}}, nil
			}), 100, newCall(100_000))
			if usage.USD > usd || usd-usage.USD > 0.3 || len(errs) == 0 || usd >= 1 && len(errs) > 98 {
				t.Errorf("$%g of $%g spent, %d calls unpaid", usage.USD, usd, len(errs))
			}
			if slices.ContainsFunc(errs, func(err error) bool { return !errors.Is(err, task.ErrBudget) }) {
				t.Error(errs)
			}
		})
	}
}

func TestAnAnswerIsSentBackOnce(t *testing.T) {
	reason := errors.New("a: no such line")
	call := newCall(0)
	call.Check = func(json.RawMessage) error { return reason }
	for text, want := range map[string]error{"{}": reason, "I think so.": task.ErrRefused} {
		answer, err := newRuntime(25, func(*Turn) (Reply, error) { return Reply{Text: text}, nil }).Answer(t.Context(), call)
		if !errors.Is(err, task.ErrRefused) || !errors.Is(err, want) || answer.Usage.Calls != 2 || answer.JSON != nil {
			t.Errorf("%s: %d turns, %v", text, answer.Usage.Calls, err)
		}
	}
}

func TestToolsCloseBeforeTheWindowOrTheMoneyRunsOut(t *testing.T) {
	for name, limit := range map[string]struct {
		usd           float64
		real, maxTurn int
	}{"window": {1e4, 200_000, 10}, "smaller window than we were told": {1e4, 50_000, 4}, "money": {0.7, 200_000, 4}} {
		call := newCall(0)
		call.Tools = filler(60_000)
		answer, err := newRuntime(limit.usd, func(turn *Turn) (Reply, error) {
			reply, tokens := reading, 1
			for _, exchange := range turn.History {
				tokens += len(exchange.Results[0].Text) / 3
				if exchange.Note == noteAnswerNow {
					reply = good
				}
			}
			if tokens > limit.real {
				return Reply{}, Faultf(Overflow, "too long")
			}
			reply.Usage = record.Usage{Input: tokens}
			return reply, nil
		}).Answer(t.Context(), call)
		if err != nil || answer.Usage.Calls < 3 || answer.Usage.Calls > limit.maxTurn+1 {
			t.Errorf("%s: %d turns, %v", name, answer.Usage.Calls, err)
		}
	}
}

func TestTooLong(t *testing.T) {
	var limits []int
	r := newRuntime(25, func(turn *Turn) (Reply, error) {
		limits = append(limits, turn.MaxOutput)
		return Reply{}, Faultf(Truncated, "limit")
	})
	single := newCall(0)
	single.Items = single.Items[:1]
	for _, call := range []task.Call{newCall(700_000), newCall(0), single} {
		if _, err := r.Answer(t.Context(), call); !errors.Is(err, task.ErrTooLong) {
			t.Error(err)
		}
	}
	// Oversized input is not sent, and only what cannot be split gets a second, higher limit.
	if want := []int{16_800, 16_400, 49_200}; !slices.Equal(limits, want) {
		t.Errorf("limits %d, want %d", limits, want)
	}
}

func TestTheBreakerCountsFailuresInARowButNotRefusals(t *testing.T) {
	var fault error
	requests := 0
	r := newRuntime(25, func(*Turn) (Reply, error) { requests++; return good, fault })
	repeat := func(n int, with error) (err error) {
		for fault = with; n > 0; n-- {
			_, err = r.Answer(t.Context(), newCall(0))
		}
		return err
	}
	rejected := Faultf(Rejected, "no")
	early := errors.Join(repeat(breakerLimit-1, rejected), repeat(1, nil), repeat(breakerLimit-1, rejected), repeat(20, Faultf(Declined, "policy")))
	if errors.Is(early, task.ErrBreaker) || !errors.Is(repeat(1, rejected), task.ErrBreaker) {
		t.Fatal("the breaker tripped at the wrong time")
	}
	if before := requests; !errors.Is(repeat(1, nil), task.ErrBreaker) || requests != before {
		t.Error("a request was sent after the breaker tripped")
	}
}

func TestABadKeyStopsThoseWhoWait(t *testing.T) {
	var requests atomic.Int32
	_, errs := all(t, newRuntime(25, func(*Turn) (Reply, error) {
		requests.Add(1)
		return Reply{}, Faultf(Fatal, "bad key")
	}), 50, newCall(10_000))
	if requests.Load() != 1 || len(errs) != 50 || slices.ContainsFunc(errs, func(err error) bool { return !errors.Is(err, task.ErrFatal) }) {
		t.Errorf("%d requests; %v", requests.Load(), errs)
	}
}

func TestAProviderThatRunsToolsGetsLimitsThatFitTheBudget(t *testing.T) {
	for _, usd := range []float64{1, 25} {
		call := newCall(50_000)
		call.Tools = filler(20_000)
		r := New(Config{RunsTools: true, Model: sonnet, Budget: usd, Provider: provider(func(turn *Turn) (Reply, error) {
			read := 0
			for text, err := "", error(nil); err == nil; text, err = turn.Toolbox.Call("read", nil) {
				read += len(text)
			}
			if last := sonnet.Worst(50_000+read, turn.MaxOutput); read == 0 || turn.Allowance < last || turn.Allowance+last > usd {
				t.Errorf("with $%g: %d bytes read, $%g allowed", usd, read, turn.Allowance)
			}
			return good, nil
		})})
		if _, err := r.Answer(t.Context(), call); err != nil {
			t.Error(err)
		}
	}
}

func FuzzFindJSON(f *testing.F) {
	f.Add("a ```json {} ``` b", "<think>{</think>")
	f.Fuzz(func(t *testing.T, value, noise string) {
		if found, ok := findJSON(noise); ok && !json.Valid(found) {
			t.Errorf("found %q", found)
		}
		object, _ := json.Marshal(map[string]string{"k": value})
		for _, text := range []string{string(object), "Here {it} is:\n```json\n" + string(object) + "\n```"} {
			if found, _ := findJSON(text); string(found) != string(object) {
				t.Errorf("found %q in %q", found, text)
			}
		}
	})
}
