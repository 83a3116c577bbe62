package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"speca/internal/record"
	"speca/internal/runtime/budget"
	"speca/internal/task"
)

// maxToolTurns is how many replies of one call may use tools.
const maxToolTurns = 50

// What the loop itself says to a model.
const (
	noteAnswerNow = "The tools are now closed. Give your answer from what you have read, and say so where that was not enough to decide."
	noteNotJSON   = "That was not the answer. Reply with one JSON object that follows the schema, and nothing else."
	noteRefused   = "Your answer was not accepted, for the reasons below. Mend them all and give the whole answer again.\n\n"
	noteNoTools   = "No tools are available for this task. Work from what is shown, and say so where that is not enough to decide.\n"
	resultNoRoom  = "There is no room for this result."
)

// conversation is the state of one call.
type conversation struct {
	*Runtime
	call    task.Call
	turn    Turn
	account *budget.Account
	usage   record.Usage
	size    size

	closed   bool // the model has been told to stop using tools
	reminded bool // it has been told that prose is no answer
	refused  bool // an answer has been sent back
	roomy    bool // the output limit has been raised
	frugal   bool // the output limit has been lowered, for want of money
}

func (r *Runtime) newConversation(call task.Call) *conversation {
	c := &conversation{Runtime: r, call: call, account: r.budget.Open(call.Urgent)}
	c.turn = Turn{Model: r.model(call.Kind.Phase), Kind: call.Kind, Input: call.Input}
	if call.Tools != nil {
		c.turn.Tools = call.Tools.Tools()
		if _, toolless := r.toolless.Load(c.turn.Model.Name); toolless {
			c.dropTools()
		}
	}
	c.size.pending = c.turn.openingBytes()
	return c
}

// run takes turns until the model gives an answer that passes the call's check.
func (c *conversation) run(ctx, waiting context.Context) (json.RawMessage, error) {
	for {
		reply, err := c.send(ctx, waiting)
		if err != nil {
			if err = c.adapt(err); err != nil {
				return nil, err
			}
			continue
		}
		if !c.config.RunsTools {
			c.size.measure(reply)
		}
		if len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "" {
			reply.Native = nil // providers do not take back reasoning that nothing follows
		}
		next := Exchange{Reply: reply}
		answer, isJSON := findJSON(reply.Text)
		switch {
		case len(reply.Calls) > 0 && c.turn.AnswerOnly:
			return nil, fmt.Errorf("%w: the model kept calling tools after it was asked for the answer", task.ErrRefused)
		case len(reply.Calls) > 0:
			c.runTools(&next)
		case !isJSON && c.reminded:
			return nil, fmt.Errorf("%w: the model's reply is not a JSON object", task.ErrRefused)
		case !isJSON:
			c.reminded, c.turn.AnswerOnly, next.Note = true, true, noteNotJSON
		default:
			reasons := c.call.Check(answer)
			if reasons == nil {
				return answer, nil
			}
			if c.refused {
				return nil, fmt.Errorf("%w: %w", task.ErrRefused, reasons)
			}
			c.refused, next.Note = true, noteRefused+task.Block("reasons", reasons.Error())
		}
		c.size.pending += len(next.Note)
		c.turn.History = append(c.turn.History, next)
	}
}

// adapt changes the conversation so that a failed turn can succeed, or returns the error to give up with.
func (c *conversation) adapt(err error) error {
	history := c.turn.History
	switch {
	case causedBy(err, NoTools) && len(c.turn.Tools) > 0 && len(history) == 0:
		c.toolless.Store(c.turn.Model.Name, true)
		c.dropTools()
	case causedBy(err, Truncated) && c.frugal:
		return fmt.Errorf("%w: the money left did not pay for a whole answer", task.ErrBudget)
	case causedBy(err, Truncated) && !c.roomy && len(c.call.Items) <= 1:
		c.roomy = true // the task cannot be split
		if c.outputLimit() <= c.turn.MaxOutput {
			return err
		}
	case causedBy(err, Overflow) && !c.closed && len(history) > 0:
		// The provider has accepted all but the last results, so only those may change.
		last := &history[len(history)-1]
		if len(last.Results) == 0 {
			return err
		}
		for i := range last.Results {
			c.size.pending += len(resultNoRoom) - len(last.Results[i].Text)
			last.Results[i].Text, last.Results[i].Failed = resultNoRoom, true
		}
		c.size.pending += len(noteAnswerNow)
		c.closed, last.Note = true, noteAnswerNow
	default:
		return err
	}
	return nil
}

func (c *conversation) dropTools() {
	c.turn.Tools = nil
	c.turn.Input.Data += noteNoTools
}

// runTools answers a reply's tool calls, and closes the tools when turns, room or money run out.
// It asks before it forbids, because forbidding them spoils the provider's cache.
func (c *conversation) runTools(next *Exchange) {
	c.turn.AnswerOnly = c.closed
	for _, call := range next.Reply.Calls {
		result := Result{Call: call, Text: resultNoRoom, Failed: true}
		if !c.closed && len(c.turn.Tools) > 0 {
			if text, failed := runTool(c.call.Tools, call); c.hasRoomFor(len(text)) {
				result.Text, result.Failed = text, failed
			}
		}
		c.closed = c.closed || result.Text == resultNoRoom
		c.size.pending += len(result.Text) + resultFraming
		next.Results = append(next.Results, result)
	}
	if c.closed || len(c.turn.History)+1 >= maxToolTurns || c.budget.Left() < 2*c.worstCase() {
		c.closed, next.Note = true, noteAnswerNow
	}
}

func runTool(box task.Toolbox, call ToolCall) (text string, failed bool) {
	if len(call.Arguments) == 0 {
		call.Arguments = json.RawMessage("{}")
	}
	text, err := box.Call(call.Name, call.Arguments)
	switch {
	case err != nil:
		return err.Error(), true
	case text == "":
		return "(nothing)", false
	}
	return text, false
}

// findJSON finds the object in a reply. Models that no schema constrains put
// it after their thoughts or in a code fence.
func findJSON(text string) (json.RawMessage, bool) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	if _, fenced, ok := strings.Cut(text, "```json"); ok && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = fenced
	}
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}")
	if start < 0 || end < start {
		return nil, false
	}
	object := json.RawMessage(text[start : end+1])
	return object, json.Valid(object)
}
