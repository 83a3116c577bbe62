package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"speca/internal/record"
	"speca/internal/task"
)

// Provider speaks one protocol. It keeps no conversation and never retries.
type Provider interface {
	// Turn sends one request. Its error is a *Fault, or else counts as a cut stream.
	// A Reply carries its Usage even beside an error.
	Turn(ctx context.Context, turn *Turn) (Reply, error)
}

// Turn is a conversation so far, and the limits of the next reply.
type Turn struct {
	Model   Model
	Kind    *task.Kind
	Input   task.Input
	Tools   []task.Tool
	History []Exchange
	// AnswerOnly forbids tool calls in this reply.
	AnswerOnly bool
	// MaxOutput is in tokens, thinking included.
	MaxOutput int
	// Begun is to be called when the reply starts to arrive.
	Begun func()

	// Toolbox and Allowance, in dollars, are for a provider that runs the tools itself.
	Toolbox   task.Toolbox
	Allowance float64
}

// Exchange is a reply and what was said to it.
type Exchange struct {
	Reply   Reply
	Results []Result
	Note    string
}

// Reply is what the model said in one turn.
type Reply struct {
	Text  string
	Calls []ToolCall
	// Native is the reply in the provider's own form, to be sent back unchanged. It is nil if the model said nothing.
	Native []json.RawMessage
	Usage  record.Usage
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID, Name  string
	Arguments json.RawMessage
}

// Result is what a tool call gave.
type Result struct {
	Call   ToolCall
	Text   string
	Failed bool
}

// MayCallTools reports whether the reply may be something other than the answer.
func (t *Turn) MayCallTools() bool { return len(t.Tools) > 0 && !t.AnswerOnly }

// PromptWithSchema is the system prompt for servers that do not show the schema to their model.
func (t *Turn) PromptWithSchema() string {
	return t.Kind.Prompt + "\n\nYour final message is one JSON object, and nothing else, with this schema:\n" + string(t.Kind.Schema())
}

// Cause says what a fault means for the call.
type Cause int

// The causes.
const (
	// Rejected requests would fail again, though others may succeed.
	Rejected Cause = iota
	// Transient faults are retried.
	Transient
	// Cut is Transient, but the provider may have billed the request.
	Cut
	// Throttled is Transient, and lowers the number of requests in flight.
	Throttled
	// Unreachable is Transient, or Fatal if the provider has never answered.
	Unreachable
	// Fatal means that no request can succeed.
	Fatal
	// Overflow means that the input does not fit the context window.
	Overflow
	// Truncated means that the reply reached its limit.
	Truncated
	// Declined means that the provider's policy stopped the reply.
	Declined
	// NoTools means that the model cannot call tools.
	NoTools
)

// Fault is a failed turn.
type Fault struct {
	Cause   Cause
	Message string
	// RetryAfter is how long the provider asked us to wait, if it did.
	RetryAfter time.Duration
}

// Faultf makes a fault.
func Faultf(cause Cause, format string, args ...any) *Fault {
	return &Fault{Cause: cause, Message: fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string { return f.Message }

// Unwrap gives the error that tells the pipeline what to do, if there is one.
func (f *Fault) Unwrap() error {
	switch f.Cause {
	case Fatal:
		return task.ErrFatal
	case Overflow, Truncated:
		return task.ErrTooLong
	}
	return nil
}
