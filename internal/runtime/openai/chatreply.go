package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"speca/internal/runtime/loop"
	"speca/internal/runtime/wire"
)

type chunk struct {
	Error   *json.RawMessage
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Delta        struct {
			Content, Refusal string
			ReasoningContent string      `json:"reasoning_content"`
			ReasoningDetails []thought   `json:"reasoning_details"`
			ToolCalls        []callDelta `json:"tool_calls"`
		}
	}
	Usage *struct {
		Prompt     int          `json:"prompt_tokens"`
		Details    cacheDetails `json:"prompt_tokens_details"`
		Completion int          `json:"completion_tokens"`
		Total      int          `json:"total_tokens"`
	}
}

type callDelta struct {
	Index int
	chatCall
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	// Extra holds Gemini's thought signature, which it wants back.
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// assistant is a reply as it is sent back, with the reasoning that some servers require beside tool calls.
type assistant struct {
	message
	ReasoningContent string     `json:"reasoning_content,omitempty"`
	ReasoningDetails []thought  `json:"reasoning_details,omitempty"`
	ToolCalls        []chatCall `json:"tool_calls,omitempty"`
}

func readChat(body io.ReadCloser, begun func()) (loop.Reply, error) {
	var (
		reply                    loop.Reply
		said                     assistant
		text, refusal, reasoning strings.Builder
		calls                    []callDelta
		finish                   string
	)
	for c, err := range wire.Events[chunk](body) {
		if err != nil {
			if finish != "" { // only the usage or "[DONE]" is missing
				break
			}
			return reply, err
		}
		if c.Error != nil {
			return reply, wire.StreamFault(*c.Error)
		}
		begun()
		if u := c.Usage; u != nil { // Gemini counts thinking in the total alone
			reply.Usage = u.Details.usage(u.Prompt, max(u.Completion, u.Total-u.Prompt))
		}
		for _, choice := range c.Choices {
			finish = cmp.Or(choice.FinishReason, finish)
			text.WriteString(choice.Delta.Content)
			refusal.WriteString(choice.Delta.Refusal)
			reasoning.WriteString(choice.Delta.ReasoningContent)
			said.ReasoningDetails = append(said.ReasoningDetails, choice.Delta.ReasoningDetails...)
			for _, delta := range choice.Delta.ToolCalls {
				calls = extend(calls, delta)
			}
		}
	}
	switch {
	case finish == "" || finish == "error":
		return reply, io.ErrUnexpectedEOF
	case finish == "length":
		return reply, loop.Faultf(loop.Truncated, "the reply reached its limit of tokens")
	case strings.HasPrefix(finish, "content_filter"), finish == "refusal":
		return reply, wire.Declined(finish, refusal.String())
	case strings.HasPrefix(finish, "function_call_filter"): // Gemini has dropped a malformed tool call
		return reply, loop.Faultf(loop.Transient, "the reply ended with %s", finish)
	case refusal.Len() > 0:
		return reply, wire.Declined("refusal", refusal.String())
	}
	reply.Text = text.String()
	said.Role, said.Content, said.ReasoningContent = "assistant", reply.Text, reasoning.String()
	said.ReasoningDetails = joinThoughts(said.ReasoningDetails)
	for i, call := range calls {
		call.ID, call.Type = cmp.Or(call.ID, fmt.Sprint("call_", i)), "function"
		reply.Calls = append(reply.Calls, loop.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
		if !json.Valid([]byte(call.Function.Arguments)) {
			call.Function.Arguments = "{}" // servers parse the history, and would reject it
		}
		said.ToolCalls = append(said.ToolCalls, call.chatCall)
	}
	native, err := json.Marshal(said)
	reply.Native = []json.RawMessage{native}
	return reply, err
}

// extend adds a piece of a tool call. Some servers give every call the same index, so a new id starts a new call too.
func extend(calls []callDelta, delta callDelta) []callDelta {
	for i, call := range slices.Backward(calls) {
		if call.Index == delta.Index && (delta.ID == "" && delta.Function.Name == "" || delta.ID != "" && delta.ID == call.ID) {
			calls[i].Function.Name = cmp.Or(call.Function.Name, delta.Function.Name)
			calls[i].Function.Arguments += delta.Function.Arguments
			return calls
		}
	}
	return append(calls, delta)
}
