// Package fake is the stand-in model: a server that speaks every provider's
// protocol, for tests and for measuring load and cost. It judges nothing.
package fake

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Window is the context window that the server reports, in tokens.
const Window = 131_072

// Request is what a client asked, whatever the protocol.
type Request struct {
	Model, Key string
	// System is the prompt, and Input the text that opened the conversation.
	System, Input string
	// Tools names the tools that the reply may call.
	Tools []string
	// Turn counts the model's earlier replies.
	Turn int
	// Results are the tools' results since the model's last reply, and Note is any text beside them.
	Results []string
	Note    string
	// MaxOutput is the reply's limit, in tokens.
	MaxOutput int
	Body      []byte

	input         []string
	segments      []segment
	paysForWrites bool // to the cache
}

// Reply is what the server sends back.
type Reply struct {
	Text  string
	Calls []Call
	Fault Failure
	// RetryAfter goes with a fault that is an HTTP status.
	RetryAfter time.Duration
	// Latency is the time that the reply takes. It begins after a tenth of that.
	Latency time.Duration
}

// Respond is the stand-in as it usually runs: it gives Answer at once, and calls no tool.
func Respond(r Request) Reply {
	if strings.HasPrefix(r.System, "# Task: ping\n") {
		return Reply{Text: `{"ready":true}`}
	}
	return Reply{Text: string(Answer(r.System, r.Input))}
}

// Call is a tool call; its Arguments are JSON.
type Call struct{ Name, Arguments string }

// Stats counts what the server has seen. GET /stats gives it as JSON.
type Stats struct {
	Requests int `json:"requests"`
	Faults   int `json:"faults"`
	// Peak is the most requests that were in flight at once.
	Peak int `json:"peak_in_flight"`
	// BodyBytes counts requests as they were sent. The next three count the text in them, by what the cache did with it.
	BodyBytes       int `json:"body_bytes"`
	InputBytes      int `json:"input_bytes"`
	CacheReadBytes  int `json:"cache_read_bytes"`
	CacheWriteBytes int `json:"cache_write_bytes"`
	OutputBytes     int `json:"output_bytes"`
}

// Server is an http.Handler.
type Server struct {
	*http.ServeMux
	respond func(Request) Reply
	cache   cache

	mu       sync.Mutex
	stats    Stats
	inFlight int
}

// protocol is one provider's wire format.
type protocol interface {
	parse(body []byte) (Request, error)
	// begin sends the first event of a reply, and finish the rest.
	begin(s *stream)
	finish(s *stream)
	// failure is the body of an error.
	failure(code, message string) object
}

// NewServer returns a server that answers with respond, which it calls from many goroutines.
func NewServer(respond func(Request) Reply) *Server {
	s := &Server{ServeMux: http.NewServeMux(), respond: respond}
	for path, p := range map[string]protocol{
		"/v1/messages": messages{}, "/v1/responses": responses{}, "/v1/chat/completions": chat{}, "/api/chat": ollama{},
	} {
		s.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) { s.serve(p, w, r) })
	}
	s.HandleFunc("GET /stats", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, s.Stats()) })
	for pattern, body := range map[string]object{
		"GET /props":     {"default_generation_settings": object{"n_ctx": Window}},
		"POST /api/show": {"model_info": object{"general.architecture": "fake", "fake.context_length": Window}},
	} {
		s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, body) })
	}
	return s
}

// Stats returns the counts so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

func (s *Server) count(change func(*Stats)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.stats)
}

func (s *Server) serve(p protocol, w http.ResponseWriter, r *http.Request) {
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 32<<20)+bytes.MinRead))
	if _, err := body.ReadFrom(r.Body); err != nil {
		return // the client has gone
	}
	s.count(func(stats *Stats) {
		s.inFlight++
		stats.Requests++
		stats.BodyBytes += body.Len()
		stats.Peak = max(stats.Peak, s.inFlight)
	})
	defer s.count(func(*Stats) { s.inFlight-- })

	request, err := p.parse(body.Bytes())
	if err != nil {
		writeJSON(w, http.StatusBadRequest, p.failure("invalid_request_error", err.Error()))
		return
	}
	request.Input, request.Key, request.Body = strings.Join(request.input, ""), key(r.Header), body.Bytes()
	reply := s.respond(request)
	if reply.Fault != "" {
		s.count(func(stats *Stats) { stats.Faults++ })
	}
	if !reject(p, w, request, reply) {
		s.stream(r.Context(), p, &stream{w: w, request: request, reply: reply})
	}
}

func (s *Server) stream(ctx context.Context, p protocol, out *stream) {
	reply := &out.reply
	if limit := out.request.MaxOutput * bytesPerToken; limit > 0 && len(reply.Text) > limit {
		reply.Text, reply.Fault = reply.Text[:limit], Truncated
	}
	var store func()
	out.bytes, store = s.cache.use(out.request)
	out.bytes.output = len(reply.Text)
	for _, call := range reply.Calls {
		out.bytes.output += len(call.Name) + len(call.Arguments)
	}
	s.count(func(stats *Stats) {
		stats.InputBytes += out.bytes.input
		stats.CacheReadBytes += out.bytes.read
		stats.CacheWriteBytes += out.bytes.write
		stats.OutputBytes += out.bytes.output
	})

	wait(ctx, reply.Latency/10)
	store()
	out.w.Header().Set("Content-Type", "text/event-stream")
	p.begin(out)
	_ = http.NewResponseController(out.w).Flush() // a client that has gone needs no reply
	wait(ctx, reply.Latency-reply.Latency/10)
	switch reply.Fault {
	case Cut:
		panic(http.ErrAbortHandler) // how a handler drops its connection
	case EarlyEnd:
	case StreamError:
		out.fail(p)
	default:
		p.finish(out)
	}
}

func wait(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // as above
}
