// Package ollama speaks Ollama's own API, which unlike its compatible one can
// set the context window and forbid the silent dropping of input.
package ollama

import (
	"context"
	"encoding/json"
	"strings"

	"speca/internal/record"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/wire"
)

// Provider implements loop.Provider.
type Provider struct{ wire.Endpoint }

type request struct {
	Model    string          `json:"model"`
	Messages []any           `json:"messages"` // ours, and the model's as they came
	Tools    []tool          `json:"tools,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	Truncate bool            `json:"truncate"`
	Shift    bool            `json:"shift"`
	Options  struct {
		Context int `json:"num_ctx"`
		Predict int `json:"num_predict"`
	} `json:"options"`
}

type message struct {
	Role       string            `json:"role"`
	Content    string            `json:"content"`
	Thinking   string            `json:"thinking,omitempty"`
	ToolCalls  []json.RawMessage `json:"tool_calls,omitempty"`
	ToolName   string            `json:"tool_name,omitempty"`
	ToolCallID string            `json:"tool_call_id,omitempty"`
}

type tool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

type chunk struct {
	Error      json.RawMessage
	Message    message
	Done       bool
	DoneReason string `json:"done_reason"`
	Input      int    `json:"prompt_eval_count"`
	Output     int    `json:"eval_count"`
}

// Turn implements loop.Provider.
func (p Provider) Turn(ctx context.Context, turn *loop.Turn) (loop.Reply, error) {
	body, err := p.Open(ctx, "/api/chat", newRequest(turn))
	if err != nil {
		return loop.Reply{}, err
	}
	defer body.Close()
	var (
		reply          loop.Reply
		text, thinking strings.Builder
		calls          []json.RawMessage
		last           chunk
	)
	for decoder := json.NewDecoder(body); !last.Done; {
		last = chunk{}
		if err := decoder.Decode(&last); err != nil {
			return reply, err
		}
		if last.Error != nil {
			return reply, wire.StreamFault(last.Error)
		}
		turn.Begun()
		text.WriteString(last.Message.Content)
		thinking.WriteString(last.Message.Thinking)
		calls = append(calls, last.Message.ToolCalls...)
	}
	reply.Text, reply.Usage = text.String(), record.Usage{Input: last.Input, Output: last.Output}
	if last.DoneReason == "length" {
		return reply, loop.Faultf(loop.Truncated, "the reply reached its limit of tokens")
	}
	for _, raw := range calls {
		var call struct {
			ID       string
			Function loop.ToolCall
		}
		if err := json.Unmarshal(raw, &call); err != nil {
			return reply, err
		}
		call.Function.ID = call.ID
		reply.Calls = append(reply.Calls, call.Function)
	}
	native, err := json.Marshal(message{Role: "assistant", Content: reply.Text, Thinking: thinking.String(), ToolCalls: calls})
	reply.Native = []json.RawMessage{native}
	return reply, err
}

// newRequest offers tools or enforces the schema, since a model that is held to a format cannot call tools.
func newRequest(turn *loop.Turn) request {
	r := request{Model: turn.Model.Name}
	r.Options.Context, r.Options.Predict = turn.Model.Context, turn.MaxOutput
	if turn.MayCallTools() {
		for _, t := range turn.Tools {
			r.Tools = append(r.Tools, tool{"function", function{t.Name, t.Description, t.Schema}})
		}
	} else {
		r.Format = turn.Kind.Schema()
	}
	r.Messages = []any{
		message{Role: "system", Content: turn.PromptWithSchema()},
		message{Role: "user", Content: turn.Input.Shared + turn.Input.Data},
	}
	for _, exchange := range turn.History {
		for _, said := range exchange.Reply.Native {
			r.Messages = append(r.Messages, said)
		}
		for _, result := range exchange.Results {
			r.Messages = append(r.Messages, message{Role: "tool", Content: result.Text, ToolName: result.Call.Name, ToolCallID: result.Call.ID})
		}
		if exchange.Note != "" {
			r.Messages = append(r.Messages, message{Role: "user", Content: exchange.Note})
		}
	}
	return r
}

// Window gives the context window that a model was trained for, or zero if the server does not say.
func (p Provider) Window(ctx context.Context, model string) int {
	var shown struct {
		Info map[string]json.RawMessage `json:"model_info"`
	}
	var (
		architecture string
		window       int
	)
	if p.Fetch(ctx, "/api/show", map[string]string{"model": model}, &shown) != nil ||
		json.Unmarshal(shown.Info["general.architecture"], &architecture) != nil ||
		json.Unmarshal(shown.Info[architecture+".context_length"], &window) != nil {
		return 0
	}
	return window
}
