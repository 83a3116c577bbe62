package loop

import (
	"cmp"
	"math"

	"speca/internal/task"
)

const (
	// thinkingTokens is the room that a reply has beside its answer, and frugalTokens the same when money is short.
	thinkingTokens, frugalTokens = 16_000, 2_000
	// framingTokens covers what a provider adds to a request: roles, and its own words on tools and schemas.
	framingTokens = 2_000
	// resultFraming is the same for each tool result, in bytes.
	resultFraming = 100
)

// size tracks how long a conversation is.
type size struct {
	counted int // tokens that the provider has counted
	pending int // bytes added since
}

func (s *size) measure(reply Reply) {
	u := reply.Usage
	if input := u.Input + u.CacheRead + u.CacheWrite; input > 0 {
		*s = size{counted: input + u.Output}
		return
	}
	s.pending += reply.bytes()
}

// likely is the expected number of tokens.
func (s size) likely() int { return s.counted + s.pending/task.BytesPerToken }

// atMost bounds the number of tokens: no token is shorter than a byte.
func (s size) atMost() int { return s.counted + s.pending + framingTokens }

func (t *Turn) openingBytes() int {
	n := len(t.Kind.Prompt) + len(t.Kind.Schema()) + len(t.Input.Shared) + len(t.Input.Data)
	for _, tool := range t.Tools {
		n += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	return n
}

func (r Reply) bytes() int {
	n := len(r.Text)
	for _, call := range r.Calls {
		n += len(call.Name) + len(call.Arguments)
	}
	return n
}

// answerTokens is the usual length of the call's answer.
func (c *conversation) answerTokens() int {
	return c.call.Kind.TokensPerItem * max(1, len(c.call.Items))
}

// outputLimit is the most that the next reply may take.
func (c *conversation) outputLimit() int {
	limit := thinkingTokens + 2*c.answerTokens()
	switch {
	case c.frugal:
		limit = frugalTokens + 3*c.answerTokens()/2
	case c.roomy:
		limit *= 3
	}
	model := c.turn.Model
	return min(limit, cmp.Or(model.MaxOutput, math.MaxInt), model.Context-c.size.likely())
}

// hasRoomFor reports whether so many more bytes would leave the window room for an answer and its repair.
func (c *conversation) hasRoomFor(bytes int) bool {
	window := c.turn.Model.Context
	return c.size.likely()+bytes/task.BytesPerToken+2*c.answerTokens()+min(thinkingTokens, window/8) <= window
}

// worstCase is the most that the next request can cost, in dollars.
func (c *conversation) worstCase() float64 {
	return c.turn.Model.Worst(c.size.atMost(), c.outputLimit())
}
