package runtime_test

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"speca/internal/bench/fake"
	"speca/internal/record"
	"speca/internal/runtime/loop"
	"speca/internal/task"
)

func TestToolsThenARepairedAnswer(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		long := strings.Repeat("é<", 100)
		s := replies(
			fake.Reply{Text: "Let me look.", Calls: []fake.Call{{Name: "echo", Arguments: `{"text":"` + long + `"}`}, {Name: "echo", Arguments: `{}`}}},
			fake.Reply{Text: wrong}, fake.Reply{Text: right})
		answer, err := start(t, protocol, s.respond).Answer(t.Context(), newCall("shared ", "data"))
		if err != nil || string(answer.JSON) != right || answer.Model != model.Name {
			t.Fatalf("got %s from %s, %v", answer.JSON, answer.Model, err)
		}
		seen := s.seen()
		if first := seen[0]; first.Key != key || first.Input != "shared data" || !strings.HasPrefix(first.System, kind.Prompt) || first.MaxOutput != 16_800 {
			t.Errorf("first request: %s", first.Body)
		}
		if body := strings.ReplaceAll(string(seen[0].Body), `\`, ""); !strings.Contains(body, `"evidence":{"type":"boolean"},"answer":{`) {
			t.Errorf("the schema's fields are out of order: %s", body)
		}
		if want := []string{"echo: " + long, "no text"}; !slices.Equal(seen[1].Results, want) {
			t.Errorf("results %q, want %q", seen[1].Results, want)
		}
		if seen[2].Turn != 2 || !strings.Contains(seen[2].Note, complaint) {
			t.Errorf("turn %d says %q", seen[2].Turn, seen[2].Note)
		}
		if u := answer.Usage; u.Calls != 3 || u.Input == 0 || u.Output == 0 || math.Abs(u.USD-model.Cost(u)) > 1e-9 {
			t.Errorf("usage %+v", u)
		}
	})
}

func TestWhatEachFaultLeadsTo(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		for fault, want := range map[fake.Failure]struct {
			err      error
			words    string
			requests int
			charged  bool // in full
		}{
			fake.RateLimit: {requests: 2}, fake.Overloaded: {requests: 2}, fake.ServerError: {requests: 2}, fake.NoTools: {requests: 2},
			fake.Cut: {requests: 2, charged: true}, fake.EarlyEnd: {requests: 2, charged: true}, fake.StreamError: {requests: 2, charged: true},
			fake.BadKey:     {err: task.ErrFatal, words: "incorrect API key: [key]", requests: 1},
			fake.NoCredit:   {err: task.ErrFatal, words: "credit", requests: 1},
			fake.TooLong:    {err: task.ErrTooLong, words: "too long", requests: 1},
			fake.Truncated:  {err: task.ErrTooLong, words: "reply", requests: 1},
			fake.BadRequest: {words: "malformed", requests: 1},
			fake.Refusal:    {words: "--model PHASE=NAME", requests: 1},
		} {
			if fault == fake.Refusal && protocol == "ollama" {
				continue
			}
			s := replies(fake.Reply{Fault: fault}, fake.Reply{Text: right})
			answer, err := start(t, protocol, s.respond).Answer(t.Context(), newCall("", "data"))
			if (err == nil) != (want.words == "") || !strings.Contains(fmt.Sprint(err), want.words) || want.err != nil && !errors.Is(err, want.err) {
				t.Errorf("%s: got %v, want %+v", fault, err, want)
			}
			if len(s.seen()) != want.requests || (answer.Usage.USD > 0.168) != want.charged {
				t.Errorf("%s: %d requests for $%g, want %+v", fault, len(s.seen()), answer.Usage.USD, want)
			}
		}
	})
}

func TestARefusalNamesItsCategoryAndRemedy(t *testing.T) {
	_, err := start(t, "messages", replies(fake.Reply{Fault: fake.Refusal}).respond).Answer(t.Context(), newCall("", "data"))
	if text := fmt.Sprint(err); !strings.Contains(text, "(cyber)") || !strings.Contains(text, "Cyber Verification Program") {
		t.Error(err)
	}
}

func TestAModelWithoutToolsIsFoundOutOnce(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		var rejected atomic.Int32
		runtime := start(t, protocol, func(request fake.Request) fake.Reply {
			if len(request.Tools) > 0 {
				rejected.Add(1)
				return fake.Reply{Fault: fake.NoTools}
			}
			return fake.Reply{Text: "<think>{hm}</think>Here:\n```json\n" + right + "\n```"}
		})
		for range 3 {
			if answer, err := runtime.Answer(t.Context(), newCall("", "data")); err != nil || string(answer.JSON) != right {
				t.Fatalf("got %s, %v", answer.JSON, err)
			}
		}
		if rejected.Load() != 1 {
			t.Errorf("tools were offered %d times", rejected.Load())
		}
	})
}

func TestAModelThatNeverStopsReadingIsMadeToAnswer(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		answer, err := start(t, protocol, func(request fake.Request) fake.Reply {
			if len(request.Tools) == 0 {
				return fake.Reply{Text: right}
			}
			return fake.Reply{Calls: []fake.Call{{Name: "echo", Arguments: `{"text":"more"}`}}}
		}).Answer(t.Context(), newCall("", "data"))
		if err != nil || answer.Usage.Calls != 52 {
			t.Errorf("%d turns, %v", answer.Usage.Calls, err)
		}
	})
}

// together makes n calls at once, and sums their usage.
func together(tb testing.TB, runtime task.Runtime, n int, call func(i int) task.Call) (total record.Usage) {
	var (
		group sync.WaitGroup
		mu    sync.Mutex
	)
	for i := range n {
		group.Go(func() {
			answer, err := runtime.Answer(tb.Context(), call(i))
			if err != nil || string(answer.JSON) != right {
				tb.Errorf("call %d: got %s, %v", i, answer.JSON, err)
			}
			mu.Lock()
			defer mu.Unlock()
			total.Add(answer.Usage)
		})
	}
	group.Wait()
	return total
}

// readOnce calls a tool, and then answers.
func readOnce(request fake.Request) fake.Reply {
	if request.Turn == 0 {
		return fake.Reply{Calls: []fake.Call{{Name: "echo", Arguments: `{"text":"x"}`}}}
	}
	return fake.Reply{Text: right}
}

func TestNoTextIsPaidForInFullTwice(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		const calls, shared, own = 20, 100_000, 10_000
		server := fake.NewServer(readOnce)
		usage := together(t, loop.New(config(protocol, serve(t, server))), calls, func(i int) task.Call {
			return newCall(source(shared), fmt.Sprint(i, source(own)))
		})
		stats := server.Stats()
		if full := stats.InputBytes + stats.CacheWriteBytes; full > shared+calls*(own+4096) {
			t.Errorf("%d bytes were not read from the cache", full)
		}
		if protocol != "ollama" && usage.CacheRead < stats.CacheReadBytes/4 {
			t.Errorf("usage %+v, but the server counted %+v", usage, stats)
		}
	})
}

func TestEveryCallSurvivesMixedFaults(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		server := fake.NewServer(fake.Faulty(1, 0.2, readOnce))
		together(t, loop.New(config(protocol, serve(t, server))), 100, func(i int) task.Call { return newCall("", fmt.Sprint(i)) })
		if faults := server.Stats().Faults; faults < 20 {
			t.Errorf("only %d faults", faults)
		}
	})
}

func TestAThousandCallsInFlight(t *testing.T) {
	const calls = 1000
	var arrived atomic.Int32
	all := make(chan struct{})
	runtime := start(t, "messages", func(fake.Request) fake.Reply {
		if arrived.Add(1) == calls {
			close(all)
		}
		<-all
		return fake.Reply{Text: right}
	})
	together(t, runtime, calls, func(i int) task.Call { return newCall("", fmt.Sprint(i)) })
}

func TestARedirectIsNotFollowed(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request was sent on") }))
		url := serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect))
		if _, err := loop.New(config(protocol, url)).Answer(t.Context(), newCall("", "data")); !errors.Is(err, task.ErrFatal) {
			t.Error(err)
		}
	})
}

func TestAWebPageIsNoAPI(t *testing.T) {
	url := playback(t, func() []byte { return []byte("<!DOCTYPE html>") })
	eachProtocol(t, func(t *testing.T, protocol string) {
		if _, err := loop.New(config(protocol, url)).Answer(t.Context(), newCall("", "data")); !errors.Is(err, task.ErrFatal) {
			t.Error(err)
		}
	})
}

func TestAServerThatIsNotThereStopsTheRunAndCostsNothing(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	eachProtocol(t, func(t *testing.T, protocol string) {
		answer, err := loop.New(config(protocol, "http://"+listener.Addr().String())).Answer(t.Context(), newCall("", "data"))
		if !errors.Is(err, task.ErrFatal) || answer.Usage.USD != 0 {
			t.Errorf("$%g, %v", answer.Usage.USD, err)
		}
	})
}
