// Package openai speaks OpenAI's two protocols: Responses, and the Chat Completions that other servers copy.
package openai

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"speca/internal/record"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/wire"
)

// Responses implements loop.Provider over the Responses API. It asks the provider to store nothing.
type Responses struct {
	wire.Endpoint
	older sync.Map // names of models that reject cache breakpoints and encrypted reasoning
}

type responsesRequest struct {
	Model           string   `json:"model"`
	Instructions    string   `json:"instructions"`
	Input           []any    `json:"input"` // our items, and the model's as they came
	Tools           []tool   `json:"tools,omitempty"`
	ToolChoice      string   `json:"tool_choice,omitempty"`
	MaxOutputTokens int      `json:"max_output_tokens"`
	PromptCacheKey  string   `json:"prompt_cache_key"`
	Include         []string `json:"include,omitempty"`
	Store           bool     `json:"store"`
	Stream          bool     `json:"stream"`
	Text            struct {
		Format format `json:"format"`
	} `json:"text"`
}

type tool struct {
	Type        string          `json:"type,omitempty"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      *bool           `json:"strict,omitempty"`
}

type format struct {
	Type   string          `json:"type,omitempty"`
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"schema"`
	Strict bool            `json:"strict"`
}

type userItem struct {
	Role    string      `json:"role"`
	Content []inputText `json:"content"`
}

type inputText struct {
	Type       string `json:"type"`
	Text       string `json:"text"`
	Breakpoint struct {
		Mode string `json:"mode"`
	} `json:"prompt_cache_breakpoint,omitzero"`
}

type callOutput struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Output string `json:"output"`
}

type response struct {
	Output            []json.RawMessage
	Error             json.RawMessage
	IncompleteDetails struct{ Reason string } `json:"incomplete_details"`
	Usage             struct {
		Input   int          `json:"input_tokens"`
		Details cacheDetails `json:"input_tokens_details"`
		Output  int          `json:"output_tokens"`
	}
}

// cacheDetails are parts of the input tokens.
type cacheDetails struct {
	Read  int `json:"cached_tokens"`
	Write int `json:"cache_write_tokens"`
}

func (d cacheDetails) usage(input, output int) record.Usage {
	return record.Usage{Input: max(0, input-d.Read-d.Write), CacheRead: d.Read, CacheWrite: d.Write, Output: output}
}

// Turn implements loop.Provider.
func (p *Responses) Turn(ctx context.Context, turn *loop.Turn) (loop.Reply, error) {
	_, older := p.older.Load(turn.Model.Name)
	body, err := p.Open(ctx, "/responses", newResponsesRequest(turn, older))
	if !older && wire.Rejects(err, "prompt_cache_breakpoint", "encrypted content") {
		p.older.Store(turn.Model.Name, true)
		return p.Turn(ctx, turn)
	}
	if err != nil {
		return loop.Reply{}, err
	}
	defer body.Close()
	type event struct {
		Type, Code, Message string
		Error               json.RawMessage
		Response            response
	}
	for e, err := range wire.Events[event](body) {
		if err != nil {
			return loop.Reply{}, err
		}
		switch e.Type {
		case "response.output_item.added":
			turn.Begun()
		case "response.completed", "response.incomplete":
			return e.Response.reply()
		case "response.failed":
			return loop.Reply{}, wire.StreamFault(e.Response.Error)
		case "error":
			return loop.Reply{}, wire.StreamFault(append(e.Error, e.Code+" "+e.Message...))
		}
	}
	return loop.Reply{}, io.ErrUnexpectedEOF
}

// newResponsesRequest marks the end of the shared data for the cache. The provider itself marks the end of the request.
func newResponsesRequest(turn *loop.Turn, older bool) responsesRequest {
	r := responsesRequest{
		Model: turn.Model.Name, Instructions: turn.Kind.Prompt, MaxOutputTokens: turn.MaxOutput, Stream: true,
		PromptCacheKey: turn.Kind.Key(turn.Input.Shared),
	}
	if !older {
		r.Include = []string{"reasoning.encrypted_content"}
	}
	r.Text.Format = format{"json_schema", "answer", turn.Kind.Schema(), true}
	for _, t := range turn.Tools {
		r.Tools = append(r.Tools, tool{"function", t.Name, t.Description, t.Schema, new(false)})
	}
	if len(turn.Tools) > 0 && turn.AnswerOnly {
		r.ToolChoice = "none"
	}
	say := func(text string, cached bool) {
		content := inputText{Type: "input_text", Text: text}
		if cached {
			content.Breakpoint.Mode = "explicit"
		}
		if text != "" {
			r.Input = append(r.Input, userItem{"user", []inputText{content}})
		}
	}
	say(turn.Input.Shared, !older)
	say(turn.Input.Data, false)
	for _, exchange := range turn.History {
		for _, item := range exchange.Reply.Native {
			r.Input = append(r.Input, item)
		}
		for _, result := range exchange.Results {
			r.Input = append(r.Input, callOutput{"function_call_output", result.Call.ID, result.Text})
		}
		say(exchange.Note, false)
	}
	return r
}

func (r response) reply() (loop.Reply, error) {
	reply := loop.Reply{Native: r.Output, Usage: r.Usage.Details.usage(r.Usage.Input, r.Usage.Output)}
	switch reason := r.IncompleteDetails.Reason; reason {
	case "":
	case "content_filter":
		return reply, wire.Declined(reason, "")
	default:
		return reply, loop.Faultf(loop.Truncated, "the reply is incomplete: %s", reason)
	}
	for _, raw := range r.Output {
		var item struct {
			Type, Name, Arguments string
			CallID                string `json:"call_id"`
			Content               []struct{ Type, Text, Refusal string }
		}
		if err := json.Unmarshal(raw, &item); err != nil {
			return reply, err
		}
		switch item.Type {
		case "function_call":
			reply.Calls = append(reply.Calls, loop.ToolCall{ID: item.CallID, Name: item.Name, Arguments: json.RawMessage(item.Arguments)})
		case "message":
			reply.Text = "" // any message before the last is commentary
			for _, content := range item.Content {
				if content.Type == "refusal" {
					return reply, wire.Declined("refusal", content.Refusal)
				}
				reply.Text += content.Text
			}
		}
	}
	return reply, nil
}
