package fake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

type function struct {
	Name, Description string
	Parameters        json.RawMessage
}

// responses is OpenAI's Responses protocol.
type responses struct{ chat }

func (responses) parse(body []byte) (Request, error) {
	var in struct {
		Model, Instructions string
		MaxOutput           int    `json:"max_output_tokens"`
		ToolChoice          string `json:"tool_choice"`
		Tools               []function
		Text                struct{ Format format }
		Input               []struct {
			Type, Role, Output, Arguments string
			Content                       blocks
		}
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return Request{}, err
	}
	r := Request{Model: in.Model, MaxOutput: in.MaxOutput}
	for _, tool := range in.Tools {
		r.offer(tool.Name, tool.Description, tool.Parameters, in.ToolChoice != "none")
	}
	r.add("system", in.Instructions, true)
	for i, item := range in.Input {
		if item.Type == "reasoning" && (i+1 == len(in.Input) || in.Input[i+1].Role == "user") {
			return r, errors.New("a reasoning item came without the item that followed it")
		}
		role, text := cmp.Or(item.Role, "assistant"), item.Output+item.Arguments
		if item.Type == "function_call_output" {
			role = "tool"
		}
		for _, b := range item.Content {
			text += b.Text
		}
		r.add(role, text, true)
	}
	return r, in.Text.Format.check()
}

func (responses) begin(s *stream) {
	s.event(object{"type": "response.created", "response": object{"status": "in_progress", "error": nil, "usage": nil}})
	s.event(object{"type": "response.output_item.added", "output_index": 0, "item": object{"type": "reasoning"}})
}

func (responses) finish(s *stream) {
	output := []object{{"type": "reasoning", "id": "rs", "summary": []object{}, "encrypted_content": "sealed"}}
	content := object{"type": "output_text", "text": s.reply.Text}
	if s.reply.Fault == Refusal {
		content = object{"type": "refusal", "refusal": "Declined by the stand-in."}
	}
	for piece := range pieces(s.reply.Text) {
		s.event(object{"type": "response.output_text.delta", "delta": piece})
	}
	if s.reply.Text != "" || s.reply.Fault == Refusal {
		output = append(output, object{"type": "message", "role": "assistant", "content": []object{content}})
	}
	for i, call := range s.reply.Calls {
		output = append(output, object{"type": "function_call", "call_id": s.callID(i), "name": call.Name, "arguments": call.Arguments})
	}
	response := object{"status": "completed", "output": output, "usage": object{
		"input_tokens": s.bytes.allInput(), "output_tokens": tokens(s.bytes.output),
		"input_tokens_details": object{"cached_tokens": tokens(s.bytes.read)},
	}}
	if s.reply.Fault == Truncated {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	s.event(object{"type": fmt.Sprint("response.", response["status"]), "response": response})
}

// chat is Chat Completions.
type chat struct{}

func (chat) parse(body []byte) (Request, error) {
	var in struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		Options   struct {
			Predict int `json:"num_predict"`
		}
		Tools      []struct{ Function function }
		ToolChoice string `json:"tool_choice"`
		Messages   []struct {
			Role, Content string
			ToolCalls     json.RawMessage `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return Request{}, err
	}
	r := Request{Model: in.Model, MaxOutput: cmp.Or(in.MaxTokens, in.Options.Predict)}
	for _, tool := range in.Tools {
		r.offer(tool.Function.Name, tool.Function.Description, tool.Function.Parameters, in.ToolChoice != "none")
	}
	for _, message := range in.Messages {
		text := message.Content + string(message.ToolCalls)
		if text == "" && message.Role == "assistant" {
			return r, errors.New("an assistant message needs content or tool calls")
		}
		for ; message.Role == "user" && len(text) > minCached; text = text[minCached:] { // these servers cache any prefix
			r.add("user", text[:minCached], true)
		}
		r.add(message.Role, text, true)
	}
	return r, nil
}

func delta(content object) object { return object{"choices": []object{{"index": 0, "delta": content}}} }

func (chat) begin(s *stream) { s.event(delta(object{"role": "assistant", "content": nil})) }

func (chat) finish(s *stream) {
	for piece := range pieces(s.reply.Text) {
		s.event(delta(object{"content": piece}))
	}
	reason := "stop"
	for i, call := range s.reply.Calls {
		reason = "tool_calls"
		s.event(delta(object{"tool_calls": []object{{"index": i, "id": s.callID(i), "type": "function", "function": object{"name": call.Name}}}}))
		for piece := range pieces(call.Arguments) {
			s.event(delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}))
		}
	}
	reason = cmp.Or(map[Failure]string{Truncated: "length", Refusal: "content_filter"}[s.reply.Fault], reason)
	s.event(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}})
	s.event(object{"choices": []object{}, "usage": object{
		"prompt_tokens": s.bytes.allInput(), "completion_tokens": tokens(s.bytes.output),
		"prompt_tokens_details": object{"cached_tokens": tokens(s.bytes.read)},
	}})
	fmt.Fprint(s.w, "data: [DONE]\n\n")
}

func (chat) failure(code, message string) object {
	return object{"error": object{"code": code, "message": message}}
}
