package loop

import (
	"encoding/json"
	"errors"
	"sync/atomic"

	"speca/internal/task"
)

// What a provider that runs the tools itself may read in one turn, in bytes, and the same when money is short.
const sessionBytes, frugalSessionBytes = 300_000, 30_000

// planSession sets the limits of a turn that is a whole conversation, and returns its worst case.
// The provider stops only once it has passed its allowance, so one more request is reserved.
func (c *conversation) planSession() float64 {
	room, requests := sessionBytes, 1.5
	if c.frugal {
		room, requests = frugalSessionBytes, 1
	}
	// Such a provider starts afresh each turn, so what it read before does not count.
	input := c.turn.openingBytes() + framingTokens
	for _, exchange := range c.turn.History {
		input += exchange.Reply.bytes() + len(exchange.Note)
	}
	if len(c.turn.Tools) > 0 {
		box := &rationed{Toolbox: c.call.Tools}
		box.room.Store(int64(min(room, c.Model(c.call.Kind.Phase).Room())))
		c.turn.Toolbox, input = box, input+room
	}
	request := c.turn.Model.Worst(input, c.turn.MaxOutput)
	c.turn.Allowance = requests * request
	return c.turn.Allowance + request
}

// rationed is a toolbox that closes after maxToolTurns calls or so many bytes of results.
type rationed struct {
	task.Toolbox
	room, calls atomic.Int64
}

func (r *rationed) Call(name string, arguments json.RawMessage) (string, error) {
	if r.calls.Add(1) <= maxToolTurns && r.room.Load() > 0 {
		if text, err := r.Toolbox.Call(name, arguments); r.room.Add(-int64(len(text))) >= 0 {
			return text, err
		}
	}
	return "", errors.New(noteAnswerNow) //nolint:staticcheck // a sentence for the model
}
