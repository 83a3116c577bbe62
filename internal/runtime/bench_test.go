package runtime_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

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
