package fake

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
)

// messages is Anthropic's protocol.
type messages struct{}

// answerTool is how Claude Code takes an answer that has a schema.
const answerTool = "StructuredOutput"

type block struct {
	Type, Text, Name, Signature string
	Input                       json.RawMessage
	Content                     blocks
	CacheControl                *struct{} `json:"cache_control"`
}

// blocks is a list of content blocks, which a client may shorten to a string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]block)(b))
	}
	*b = blocks{{Type: "text"}}
	return json.Unmarshal(data, &(*b)[0].Text)
}

func (messages) parse(body []byte) (Request, error) {
	var in struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		System    blocks
		Messages  []struct {
			Role    string
			Content blocks
		}
		Tools []struct {
			Name, Description string
			Schema            json.RawMessage `json:"input_schema"`
		}
		ToolChoice   struct{ Type string }   `json:"tool_choice"`
		OutputConfig struct{ Format format } `json:"output_config"`
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return Request{}, err
	}
	r := Request{Model: in.Model, MaxOutput: in.MaxTokens, paysForWrites: true}
	for _, tool := range in.Tools {
		r.offer(tool.Name, tool.Description, tool.Schema, in.ToolChoice.Type != "none")
	}
	r.add("definition", string(in.OutputConfig.Format.Schema), false)
	for _, b := range in.System {
		r.add("system", b.Text, b.CacheControl != nil)
	}
	for _, message := range in.Messages {
		if n := len(message.Content); n > 0 && message.Content[n-1].Type == "thinking" {
			return r, errors.New("an assistant message cannot end with a thinking block")
		}
		for _, b := range message.Content {
			role, text := message.Role, b.Text+b.Name+string(b.Input)
			switch {
			case b.Type == "text" && b.Text == "":
				return r, errors.New("text content blocks must be non-empty")
			case b.Type == "thinking" && b.Signature != "signed":
				return r, errors.New("invalid signature in thinking block")
			case role == "system": // in mid-conversation, and so not the prompt
				role = "reminder"
			case b.Type == "tool_result":
				role = "tool"
				for _, inner := range b.Content {
					text += inner.Text
				}
			}
			r.add(role, text, b.CacheControl != nil)
		}
	}
	if len(slices.DeleteFunc(slices.Clone(r.segments), func(s segment) bool { return !s.breakpoint })) > 4 {
		return r, errors.New("a maximum of 4 blocks with cache_control may be provided")
	}
	return r, in.OutputConfig.Format.check()
}

func (messages) begin(s *stream) {
	s.event(object{"type": "message_start", "message": object{
		"id": s.callID(-1), "type": "message", "role": "assistant", "model": s.request.Model, "content": []object{},
		"usage": object{
			"input_tokens": tokens(s.bytes.input), "output_tokens": 0,
			"cache_read_input_tokens": tokens(s.bytes.read), "cache_creation_input_tokens": tokens(s.bytes.write),
		},
	}})
}

func (messages) finish(s *stream) {
	index := 0
	send := func(start object, kind, field, content string) {
		s.event(object{"type": "content_block_start", "index": index, "content_block": start})
		for piece := range pieces(content) {
			s.event(object{"type": "content_block_delta", "index": index, "delta": object{"type": kind, field: piece}})
		}
		s.event(object{"type": "content_block_stop", "index": index})
		index++
	}
	reply, end := s.reply, object{"stop_reason": "end_turn"}
	if slices.Contains(s.request.Tools, answerTool) && json.Valid([]byte(reply.Text)) {
		reply.Text, reply.Calls = "", []Call{{answerTool, reply.Text}}
	}
	send(object{"type": "thinking", "thinking": "", "signature": ""}, "signature_delta", "signature", "signed")
	if reply.Text != "" {
		send(object{"type": "text", "text": ""}, "text_delta", "text", reply.Text)
	}
	for i, call := range reply.Calls {
		end["stop_reason"] = "tool_use"
		send(object{"type": "tool_use", "id": s.callID(i), "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", cmp.Or(call.Arguments, "{}"))
	}
	switch reply.Fault {
	case Truncated:
		end["stop_reason"] = "max_tokens"
	case Refusal:
		end = object{"stop_reason": "refusal", "stop_details": object{"type": "refusal", "category": "cyber", "explanation": "Declined by the stand-in."}}
	}
	s.event(object{"type": "message_delta", "delta": end, "usage": object{"output_tokens": tokens(s.bytes.output)}})
	s.event(object{"type": "message_stop"})
}

func (messages) failure(code, message string) object {
	return object{"type": "error", "error": object{"type": code, "message": message}}
}
