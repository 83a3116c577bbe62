package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"

	"speca/internal/runtime/loop"
	"speca/internal/runtime/wire"
)

// Chat implements loop.Provider over Chat Completions. Many servers cannot
// call tools while they enforce a schema, so a request has one or the other.
type Chat struct {
	wire.Endpoint
	schemaless atomic.Bool // the server has rejected response_format
}

type chatRequest struct {
	Model          string      `json:"model"`
	Messages       []any       `json:"messages"` // ours, and the model's as they came
	Tools          []chatTool  `json:"tools,omitempty"`
	ToolChoice     string      `json:"tool_choice,omitempty"`
	ResponseFormat *chatFormat `json:"response_format,omitempty"`
	MaxTokens      int         `json:"max_tokens"`
	Stream         bool        `json:"stream"`
	StreamOptions  struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
}

type message struct {
	Role       string `json:"role"`
	Content    string `json:"content"`
	ToolCallID string `json:"tool_call_id,omitempty"`
}

type chatTool struct {
	Type     string `json:"type"`
	Function tool   `json:"function"`
}

type chatFormat struct {
	Type       string `json:"type"`
	JSONSchema format `json:"json_schema"`
}

// Turn implements loop.Provider.
func (p *Chat) Turn(ctx context.Context, turn *loop.Turn) (loop.Reply, error) {
	request := newChatRequest(turn)
	if !turn.MayCallTools() && !p.schemaless.Load() {
		request.ResponseFormat = &chatFormat{"json_schema", format{Name: "answer", Schema: turn.Kind.Schema(), Strict: true}}
	}
	body, err := p.Open(ctx, "/chat/completions", request)
	if request.ResponseFormat != nil && wire.Rejects(err, "response_format", "json_schema") {
		p.schemaless.Store(true)
		return p.Turn(ctx, turn)
	}
	if err != nil {
		return loop.Reply{}, err
	}
	defer body.Close()
	return readChat(body, turn.Begun)
}

func newChatRequest(turn *loop.Turn) chatRequest {
	r := chatRequest{Model: turn.Model.Name, MaxTokens: turn.MaxOutput, Stream: true}
	r.StreamOptions.IncludeUsage = true
	if len(turn.Tools) > 0 && turn.AnswerOnly && slices.ContainsFunc(turn.History, signedByClaude) {
		r.ToolChoice = "none"
	}
	if turn.MayCallTools() || r.ToolChoice != "" {
		for _, t := range turn.Tools {
			r.Tools = append(r.Tools, chatTool{"function", tool{Name: t.Name, Description: t.Description, Parameters: t.Schema}})
		}
	}
	r.Messages = []any{
		message{Role: "system", Content: turn.PromptWithSchema()},
		message{Role: "user", Content: turn.Input.Shared + turn.Input.Data},
	}
	for _, exchange := range turn.History {
		if native := exchange.Reply.Native; native != nil {
			r.Messages = append(r.Messages, native[0])
		} else { // some servers insist that roles alternate, and some that no message is empty
			r.Messages = append(r.Messages, message{Role: "assistant", Content: "(nothing)"})
		}
		for _, result := range exchange.Results {
			r.Messages = append(r.Messages, message{"tool", result.Text, result.Call.ID})
		}
		if exchange.Note != "" {
			r.Messages = append(r.Messages, message{Role: "user", Content: exchange.Note})
		}
	}
	return r
}

// signedByClaude reports whether a reply holds reasoning that is valid only while the tools stay the same.
func signedByClaude(exchange loop.Exchange) bool {
	native := exchange.Reply.Native
	return native != nil && bytes.Contains(native[0], []byte(`"format":"anthropic-claude`))
}

// Window asks the server for the size of a model's context window, as llama.cpp,
// vLLM and OpenRouter each report it. It is zero if the server does not say.
func (p *Chat) Window(ctx context.Context, model string) int {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	root := p.Endpoint
	root.URL = strings.TrimSuffix(root.URL, "/v1")
	if root.Fetch(ctx, "/props", nil, &props) == nil && props.Settings.Context > 0 {
		return props.Settings.Context
	}
	var list struct{ Data []json.RawMessage }
	if p.Fetch(ctx, "/models", nil, &list) != nil {
		return 0
	}
	for _, raw := range list.Data {
		var entry struct {
			ID            string
			ContextLength int `json:"context_length"`
			MaxModelLen   int `json:"max_model_len"`
		}
		if json.Unmarshal(raw, &entry) == nil && entry.ID == model {
			return cmp.Or(entry.MaxModelLen, entry.ContextLength)
		}
	}
	return 0
}
