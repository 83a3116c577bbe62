package runtime_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"speca/internal/bench/fake"
	"speca/internal/runtime/loop"
)

var paths = map[string]string{"messages": "/v1/messages", "responses": "/v1/responses", "chat": "/v1/chat/completions", "ollama": "/api/chat"}

// recorded is the stand-in's stream for a reply.
func recorded(protocol string, reply fake.Reply) []byte {
	w := httptest.NewRecorder()
	fake.NewServer(replies(reply).respond).ServeHTTP(w, httptest.NewRequest(http.MethodPost, paths[protocol], strings.NewReader("{}")))
	return w.Body.Bytes()
}

// playback is a server that does next to no work of its own.
func playback(tb testing.TB, stream func() []byte) string {
	return serve(tb, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(stream())
	}))
}

// BenchmarkCall is a call of 120 KB with an answer of 8 KB: about what ten properties take.
func BenchmarkCall(b *testing.B) {
	for _, protocol := range protocols {
		b.Run(protocol, func(b *testing.B) {
			stream := recorded(protocol, fake.Reply{Text: `{"answer":true,"why":"` + strings.Repeat("word ", 1600) + `"}`})
			runtime := loop.New(config(protocol, playback(b, func() []byte { return stream })))
			call := newCall(source(110_000), source(10_000))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := runtime.Answer(b.Context(), call); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkInFlight keeps many such calls going against a model that takes a second.
// Its peak is that of the whole process, server included, so run one size at a time.
func BenchmarkInFlight(b *testing.B) {
	const rounds = 5
	for _, inFlight := range []int{64, 1000} {
		b.Run(fmt.Sprint(inFlight), func(b *testing.B) {
			stream := recorded("messages", fake.Reply{Text: right})
			runtime := loop.New(config("messages", playback(b, func() []byte { time.Sleep(time.Second); return stream })))
			run := func(workers, calls int) {
				var group sync.WaitGroup
				for range workers {
					group.Go(func() {
						for range calls {
							if _, err := runtime.Answer(b.Context(), newCall(source(110_000), source(10_000))); err != nil {
								b.Error(err)
							}
						}
					})
				}
				group.Wait()
			}
			run(1, 1) // warms the cache
			for b.Loop() {
				run(inFlight, rounds)
			}
			var usage syscall.Rusage
			if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N*rounds), "wall/ideal")
		})
	}
}
