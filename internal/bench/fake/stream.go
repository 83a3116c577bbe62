package fake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"unicode/utf8"
)

// object is JSON that is only ever written.
type object map[string]any

// stream is a reply on its way out.
type stream struct {
	w       http.ResponseWriter
	request Request
	reply   Reply
	bytes   usage
}

// event sends a server-sent event, named after its type if it has one.
func (s *stream) event(data object) {
	if name, named := data["type"]; named {
		fmt.Fprintf(s.w, "event: %s\n", name)
	}
	fmt.Fprint(s.w, "data: ")
	s.line(data)
	fmt.Fprintln(s.w)
}

func (s *stream) line(data object) {
	_ = json.NewEncoder(s.w).Encode(data) // a client that has gone needs no reply
}

func (s *stream) fail(p protocol) {
	send := s.event
	if p == (ollama{}) {
		send = s.line
	}
	failure := p.failure("overloaded_error", "Overloaded")
	if p == (responses{}) {
		failure = object{"type": "response.failed", "response": failure}
	}
	send(failure)
}

func (s *stream) callID(i int) string { return fmt.Sprintf("call_%d_%d", s.request.Turn, i) }

// pieces cuts text into deltas of about the size that providers send.
func pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			n := min(64, len(text))
			for n < len(text) && !utf8.RuneStart(text[n]) {
				n++
			}
			if !yield(text[:n]) {
				return
			}
			text = text[n:]
		}
	}
}

func key(header http.Header) string {
	return cmp.Or(header.Get("X-Api-Key"), strings.TrimPrefix(header.Get("Authorization"), "Bearer "))
}

// add takes in one piece of a conversation. Its role is system, user, assistant or tool.
func (r *Request) add(role, text string, breakpoint bool) {
	continued := len(r.segments) > 0 && r.segments[len(r.segments)-1].role == role
	r.segments = append(r.segments, segment{role, text, breakpoint})
	switch {
	case role == "system":
		r.System = text // a client's own preamble comes first
	case role == "assistant" && !continued:
		r.Turn++
		r.Results, r.Note = nil, ""
	case role == "tool":
		r.Results = append(r.Results, text)
	case role == "user" && r.Turn == 0:
		r.input = append(r.input, text)
	case role == "user":
		r.Note += text
	}
}

// offer takes in the definition of a tool.
func (r *Request) offer(name, description string, schema json.RawMessage, callable bool) {
	r.add("definition", name+description+string(schema), false)
	if callable {
		r.Tools = append(r.Tools, name)
	}
}
