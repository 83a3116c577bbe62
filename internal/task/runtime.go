package task

import (
	"context"
	"encoding/json"
	"errors"

	"speca/internal/record"
)

// Runtime turns a task into an answer. It knows nothing about phases.
type Runtime interface {
	// Model describes what answers the tasks of a phase.
	Model(phase record.Phase) Model
	// Answer may be called from many goroutines. It reports usage even when it fails.
	Answer(ctx context.Context, call Call) (Answer, error)
}

// Call is a task as a runtime sees it.
type Call struct {
	Kind  *Kind
	Name  string
	Items []string
	Input Input
	// Spec and Tree are the digests of the specification and the code under audit.
	Spec, Tree string
	// Tools is nil for a kind that has none.
	Tools Toolbox
	// Check gives the reasons for refusing an answer. It has no effects.
	Check func(answer json.RawMessage) error
	// Urgent calls finish work already paid for, and go first when money is short.
	Urgent bool
}

// Digest hashes all that the model is sent.
func (c Call) Digest() string { return c.Kind.Key(c.Input.Shared, c.Input.Data) }

// Answer is what a runtime got for a call.
type Answer struct {
	JSON json.RawMessage
	// Model is who answered.
	Model string
	// Reads is code that the answer saw other than through the call's Input and Tools.
	Reads []record.Read
	Usage record.Usage
}

// Toolbox runs the read-only code tools for one call.
type Toolbox interface {
	Tools() []Tool
	// Call's error is meant for the model, which can try again.
	Call(name string, arguments json.RawMessage) (string, error)
}

// Tool describes a tool to a model.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// Model is what planning needs to know about a model.
type Model struct {
	Runtime, Name string
	// Context is the size of the context window, in tokens.
	Context int
	Price   Price
	// Local is set for a server on this machine or a private network.
	Local bool
}

// Price is in dollars per million tokens.
type Price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
}

// Cost is the price of usage, in dollars.
func (p Price) Cost(u record.Usage) float64 {
	return (float64(u.Input)*p.Input + float64(u.Output)*p.Output +
		float64(u.CacheRead)*p.CacheRead + float64(u.CacheWrite)*p.CacheWrite) / 1e6
}

// UsualContext is the window assumed of a model that cannot be asked.
const UsualContext = 200_000

// BytesPerToken is a cautious figure for code and technical prose.
const BytesPerToken = 3

// Room is how many bytes of data a task may carry, leaving the rest of the
// window to the prompt, the tools' results and the answer.
func (m Model) Room() int { return m.Context * BytesPerToken * 2 / 5 }

// Errors that tell the pipeline what to do next. Any other error leaves its task not checked.
var (
	// ErrDeferred leaves the task open for somebody else.
	ErrDeferred = errors.New("waiting for an answer")
	// ErrTooLong asks for the task to be split: its input or its answer does not fit.
	ErrTooLong = errors.New("too long for the model")
	// ErrRefused means that no answer passed Check.
	ErrRefused = errors.New("answer refused")
	// ErrBudget means that the call does not fit the money left, with nothing else in flight.
	ErrBudget = errors.New("budget reached")
	// ErrBreaker stops the run: too many calls in a row have failed.
	ErrBreaker = errors.New("circuit breaker tripped")
	// ErrFatal stops the run at once: no call can succeed, as with a bad key.
	ErrFatal = errors.New("cannot use the model")
)
