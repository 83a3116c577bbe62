package anthropic

import (
	"encoding/json"

	"speca/internal/runtime/loop"
)

type request struct {
	Model        string    `json:"model"`
	MaxTokens    int       `json:"max_tokens"`
	Stream       bool      `json:"stream"`
	Tools        []tool    `json:"tools,omitempty"`
	ToolChoice   typed     `json:"tool_choice,omitzero"`
	System       []block   `json:"system"`
	Messages     []message `json:"messages"`
	OutputConfig struct {
		Format typed `json:"format"`
	} `json:"output_config"`
}

type typed struct {
	Type   string          `json:"type"`
	Schema json.RawMessage `json:"schema,omitempty"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
}

type message struct {
	Role string `json:"role"`
	// Content is []block from us, and []json.RawMessage from the model.
	Content any `json:"content"`
}

type block struct {
	Type         string  `json:"type"`
	Text         string  `json:"text,omitempty"`
	ToolUseID    string  `json:"tool_use_id,omitempty"`
	Content      []block `json:"content,omitempty"`
	IsError      bool    `json:"is_error,omitempty"`
	CacheControl typed   `json:"cache_control,omitzero"`
}

// newRequest uses the four cache breakpoints for the tools and prompt, the
// shared data, what the last request cached, and what the next one will read.
func newRequest(turn *loop.Turn) request {
	r := request{Model: turn.Model.Name, MaxTokens: turn.MaxOutput, Stream: true}
	r.OutputConfig.Format = typed{"json_schema", turn.Kind.Schema()}
	r.System = cached(withText(nil, turn.Kind.Prompt))
	for _, t := range turn.Tools {
		r.Tools = append(r.Tools, tool{t.Name, t.Description, t.Schema})
	}
	if len(turn.Tools) > 0 && turn.AnswerOnly {
		r.ToolChoice.Type = "none"
	}
	say := func(index int, blocks []block) {
		if turn.MayCallTools() && index >= len(turn.History)-1 {
			cached(blocks)
		}
		r.Messages = append(r.Messages, message{"user", blocks})
	}
	say(0, withText(cached(withText(nil, turn.Input.Shared)), turn.Input.Data))
	for i, exchange := range turn.History {
		if len(exchange.Reply.Native) > 0 {
			r.Messages = append(r.Messages, message{"assistant", exchange.Reply.Native})
		}
		var blocks []block
		for _, result := range exchange.Results {
			blocks = append(blocks, block{Type: "tool_result", ToolUseID: result.Call.ID, Content: withText(nil, result.Text), IsError: result.Failed})
		}
		say(i+1, withText(blocks, exchange.Note))
	}
	return r
}

// withText appends a text block, unless it would be empty, which the API rejects.
func withText(blocks []block, text string) []block {
	if text == "" {
		return blocks
	}
	return append(blocks, block{Type: "text", Text: text})
}

// cached puts a breakpoint after blocks.
func cached(blocks []block) []block {
	if len(blocks) > 0 {
		blocks[len(blocks)-1].CacheControl.Type = "ephemeral"
	}
	return blocks
}
