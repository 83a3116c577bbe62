package claudecli

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"speca/internal/record"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/wire"
)

// event is a line of the program's output.
type event struct {
	Type, Subtype string

	// Of the first event.
	Tools []string

	// Of the last.
	IsError        bool            `json:"is_error"`
	Status         int             `json:"api_error_status"`
	StopReason     string          `json:"stop_reason"`
	TerminalReason string          `json:"terminal_reason"`
	Answer         json.RawMessage `json:"structured_output"`
	USD            float64         `json:"total_cost_usd"`
	Result         string
	Errors         []string
	// ModelUsage, unlike "usage", counts the request that passed the allowance.
	ModelUsage map[string]struct{ InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int }
}

// session is what one run of the program has reported.
type session struct {
	started bool
	result  *event
}

func (s *session) read(output io.Reader, turn *loop.Turn) error {
	for decoder := json.NewDecoder(output); ; {
		var e event
		err := decoder.Decode(&e)
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch && e.Type != "result" {
			continue // another kind of event, which uses one of these names in its own way
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case e.Type == "result" && !e.IsError && !s.started:
			return loop.Faultf(loop.Fatal, "Claude Code answered without saying which tools it offered the model")
		case e.Type == "result":
			s.result = &e
		case e.Type == "system" && e.Subtype == "init":
			s.started = true
			turn.Begun() // the program decides what is cached, so others gain nothing by waiting
			if err := checkTools(e.Tools, turn); err != nil {
				return err
			}
		}
	}
}

// checkTools insists that the model has our tools and no others. The program carries on if our server fails.
func checkTools(offered []string, turn *loop.Turn) error {
	const ours = "mcp__" + serverName + "__"
	for _, name := range offered {
		if name != "StructuredOutput" && !strings.HasPrefix(name, ours) {
			return loop.Faultf(loop.Fatal, "Claude Code offered the model its tool %q, though told to offer none", name)
		}
	}
	if turn.MayCallTools() && !slices.Contains(offered, ours+turn.Tools[0].Name) {
		return loop.Faultf(loop.Rejected, "Claude Code did not connect to speca's tools; a proxy or a managed policy may block MCP on 127.0.0.1")
	}
	return nil
}

func (s *session) reply() (loop.Reply, error) {
	r := s.result
	reply := loop.Reply{Text: cmp.Or(string(r.Answer), r.Result)}
	for _, u := range r.ModelUsage {
		reply.Usage.Add(record.Usage{Input: u.InputTokens, Output: u.OutputTokens, CacheRead: u.CacheReadInputTokens, CacheWrite: u.CacheCreationInputTokens})
	}
	reply.Usage.USD = r.USD
	words := strings.TrimSpace(r.Result + " " + strings.Join(r.Errors, "; "))
	switch {
	case r.StopReason == "refusal":
		return reply, wire.Declined("refusal", words)
	case !r.IsError:
		return reply, nil
	case strings.Contains(words, "/login"), strings.Contains(words, "hit your") && strings.Contains(words, "limit"):
		return reply, loop.Faultf(loop.Fatal, "Claude Code: %s", words)
	case r.StopReason == "max_tokens", strings.Contains(words, "output token maximum"):
		return reply, loop.Faultf(loop.Truncated, "Claude Code: %s", words)
	case r.Subtype == "error_max_budget_usd":
		return reply, loop.Faultf(loop.Truncated, "Claude Code used up the money reserved for this task")
	case r.Status != 0:
		return reply, wire.Classify(r.Status, nil, []byte(words))
	case r.TerminalReason == "api_error":
		fault := wire.StreamFault([]byte(words))
		if fault.Cause == loop.Throttled {
			fault.Cause = loop.Cut // the program's count may lack the reply that it lost
		}
		return reply, fault
	case r.TerminalReason == "prompt_too_long", r.TerminalReason == "blocking_limit":
		return reply, loop.Faultf(loop.Overflow, "Claude Code: %s", words)
	}
	return reply, loop.Faultf(loop.Rejected, "Claude Code stopped (%s): %s", cmp.Or(r.TerminalReason, r.Subtype), words)
}
