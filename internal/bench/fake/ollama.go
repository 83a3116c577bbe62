package fake

import (
	"cmp"
	"encoding/json"
)

// ollama is Ollama's own protocol, whose requests are much like those of chat. It has no refusals.
type ollama struct{ chat }

func said(message object) object {
	message["role"] = "assistant"
	return object{"message": message, "done": false}
}

func (ollama) begin(s *stream) { s.line(said(object{"content": "", "thinking": "Hm."})) }

func (ollama) finish(s *stream) {
	for piece := range pieces(s.reply.Text) {
		s.line(said(object{"content": piece}))
	}
	for _, call := range s.reply.Calls {
		arguments := json.RawMessage(cmp.Or(call.Arguments, "{}"))
		s.line(said(object{"tool_calls": []object{{"function": object{"name": call.Name, "arguments": arguments}}}}))
	}
	reason := "stop"
	if s.reply.Fault == Truncated {
		reason = "length"
	}
	s.line(object{"done": true, "done_reason": reason, "prompt_eval_count": s.bytes.allInput(), "eval_count": tokens(s.bytes.output)})
}

func (ollama) failure(_, message string) object { return object{"error": message} }
