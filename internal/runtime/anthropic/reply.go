package anthropic

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"speca/internal/record"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/wire"
)

type event struct {
	Type         string
	Index        int
	Message      struct{ Usage usage }
	ContentBlock json.RawMessage `json:"content_block"`
	Delta        delta
	Usage        usage
	Error        json.RawMessage
}

type delta struct {
	Text, Thinking, Signature string
	PartialJSON               string                                 `json:"partial_json"`
	StopReason                sdk.StopReason                         `json:"stop_reason"`
	StopDetails               struct{ Category, Explanation string } `json:"stop_details"`
}

type usage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
}

// raise updates total, given that the API's counts are cumulative and that an event may leave some out.
func (u usage) raise(total *record.Usage) {
	total.Input = max(total.Input, u.Input)
	total.CacheRead = max(total.CacheRead, u.CacheRead)
	total.CacheWrite = max(total.CacheWrite, u.CacheWrite)
	total.Output = max(total.Output, u.Output)
}

// part is a content block that is still arriving.
type part struct {
	start           json.RawMessage
	body, signature strings.Builder
}

func readReply(body io.ReadCloser, begun func()) (loop.Reply, error) {
	var (
		reply loop.Reply
		parts []*part
		end   delta
	)
	for e, err := range wire.Events[event](body) {
		if err != nil {
			return reply, err
		}
		switch e.Type {
		case "message_start":
			begun()
			e.Message.Usage.raise(&reply.Usage)
		case "content_block_start":
			parts = append(parts, &part{start: e.ContentBlock})
		case "content_block_delta":
			if e.Index < 0 || e.Index >= len(parts) {
				return reply, fmt.Errorf("block %d never started", e.Index)
			}
			parts[e.Index].body.WriteString(e.Delta.Text + e.Delta.Thinking + e.Delta.PartialJSON)
			parts[e.Index].signature.WriteString(e.Delta.Signature)
		case "message_delta":
			end = e.Delta
			e.Usage.raise(&reply.Usage)
		case "error":
			return reply, wire.StreamFault(e.Error)
		case "message_stop":
			err := finish(&reply, parts, end)
			return reply, err
		}
	}
	return reply, io.ErrUnexpectedEOF
}

func finish(reply *loop.Reply, parts []*part, end delta) error {
	switch end.StopReason {
	case sdk.StopReasonRefusal:
		return wire.Declined(end.StopDetails.Category, end.StopDetails.Explanation)
	case sdk.StopReasonMaxTokens:
		return loop.Faultf(loop.Truncated, "the reply reached its limit of tokens")
	case sdk.StopReasonModelContextWindowExceeded:
		return loop.Faultf(loop.Overflow, "the reply reached the end of the context window")
	}
	var err error
	for _, p := range parts {
		err = errors.Join(err, p.addTo(reply))
	}
	return err
}

// addTo completes the block. Fields that we do not know go back to the API as they came.
func (p *part) addTo(reply *loop.Reply) error {
	var (
		head   struct{ Type, ID, Name, Text, Thinking, Signature string }
		fields map[string]any
	)
	if err := errors.Join(json.Unmarshal(p.start, &head), json.Unmarshal(p.start, &fields)); err != nil {
		return err
	}
	switch body := p.body.String(); head.Type {
	case "text":
		if strings.TrimSpace(head.Text+body) == "" {
			return nil
		}
		fields["text"] = head.Text + body
		reply.Text += head.Text + body
	case "thinking":
		fields["thinking"], fields["signature"] = head.Thinking+body, head.Signature+p.signature.String()
	case "tool_use":
		if json.Valid([]byte(body)) {
			fields["input"] = json.RawMessage(body)
		}
		reply.Calls = append(reply.Calls, loop.ToolCall{ID: head.ID, Name: head.Name, Arguments: json.RawMessage(body)})
	}
	native, err := json.Marshal(fields)
	reply.Native = append(reply.Native, native)
	return err
}
