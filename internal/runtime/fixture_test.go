// Package runtime_test takes every provider through the shared loop, against a server on loopback.
package runtime_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"speca/internal/bench/fake"
	"speca/internal/record"
	"speca/internal/runtime/anthropic"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/ollama"
	"speca/internal/runtime/openai"
	"speca/internal/runtime/price"
	"speca/internal/runtime/wire"
	"speca/internal/task"
)

const (
	key       = "dummy-key-0123456789"
	right     = `{"evidence":true,"answer":true}`
	wrong     = `{"evidence":true,"answer":false}`
	complaint = "the answer must be true"
)

type verdict struct {
	Evidence bool `json:"evidence"`
	Answer   bool `json:"answer"`
}

var kind = &task.Kind{Name: "try", Phase: record.Audit, Prompt: "# Task: try\n", Schema: task.SchemaOf[verdict](), Tools: true, TokensPerItem: 200}

var model = loop.Model{Name: "claude-sonnet-5-5", Terms: price.Terms{
	Price: task.Price{Input: 2, Output: 10, CacheRead: 0.2, CacheWrite: 2.5}, Context: 200_000,
}}

// echo is a toolbox whose one tool repeats its text.
type echo struct{}

type echoed struct {
	Text string `json:"text"`
}

func (echo) Tools() []task.Tool {
	return []task.Tool{{Name: "echo", Description: "Repeats text.", Schema: task.SchemaOf[echoed]()()}}
}

func (echo) Call(_ string, arguments json.RawMessage) (string, error) {
	var e echoed
	if err := json.Unmarshal(arguments, &e); err != nil || e.Text == "" {
		return "", errors.New("no text")
	}
	return "echo: " + e.Text, nil
}

func newCall(shared, data string) task.Call {
	return task.Call{
		Kind: kind, Items: []string{"a", "b"}, Input: task.Input{Shared: shared, Data: data}, Tools: echo{},
		Check: func(answer json.RawMessage) error {
			var v verdict
			if json.Unmarshal(answer, &v) != nil || !v.Answer {
				return errors.New(complaint)
			}
			return nil
		},
	}
}

// script gives replies in order, the last one from then on, and keeps the requests.
type script struct {
	mu       sync.Mutex
	replies  []fake.Reply
	requests []fake.Request
}

func replies(all ...fake.Reply) *script { return &script{replies: all} }

func (s *script) respond(request fake.Request) fake.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	return s.replies[min(len(s.requests), len(s.replies))-1]
}

func (s *script) seen() []fake.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func serve(tb testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}

var protocols = []string{"messages", "responses", "chat", "ollama"}

func config(protocol, url string) loop.Config {
	return loop.Config{Model: model, Budget: 1e4, MaxConcurrent: 1000, Key: key, Backoff: time.Millisecond, Provider: map[string]loop.Provider{
		"messages":  anthropic.New(wire.NewEndpoint(url, key)),
		"responses": &openai.Responses{Endpoint: wire.NewEndpoint(url+"/v1", key)},
		"chat":      &openai.Chat{Endpoint: wire.NewEndpoint(url+"/v1", key)},
		"ollama":    ollama.Provider{Endpoint: wire.NewEndpoint(url, key)},
	}[protocol]}
}

func start(tb testing.TB, protocol string, respond func(fake.Request) fake.Reply) *loop.Runtime {
	return loop.New(config(protocol, serve(tb, fake.NewServer(respond))))
}

func eachProtocol(t *testing.T, test func(t *testing.T, protocol string)) {
	for _, protocol := range protocols {
		t.Run(protocol, func(t *testing.T) { test(t, protocol) })
	}
}

// source is about so many bytes of text that needs escaping, as code does.
func source(bytes int) string {
	const line = "123\tif a < b && s != \"\" { return fmt.Errorf(\"bad %d\\n\", n) }\n"
	return strings.Repeat(line, bytes/len(line))
}
