// Package ask holds a conversation with a model about one finding. The model
// reads the target and may propose a diff; nothing in the target is changed or run.
package ask

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

//go:embed ask.md
var prompt string

type answer struct {
	Reply string `json:"reply" jsonschema:"the answer, for a person to read"`
	Diff  string `json:"diff" jsonschema:"a change as git diff prints it, or empty"`
}

var withCode, withoutCode = newKind(true), newKind(false)

func newKind(tools bool) *task.Kind {
	return &task.Kind{Name: "ask", Phase: record.Audit, Prompt: prompt, Schema: task.SchemaOf[answer](), Tools: tools, TokensPerItem: 4000}
}

// Conversation puts questions about one finding to a model.
type Conversation struct {
	Runtime task.Runtime
	// Finding is what the model is told of the finding; see Context.
	Finding string
	// Tree and Tools are nil when the target's files are not at hand.
	Tree    *target.Tree
	Tools   task.Toolbox
	Session *Session
}

// Turn is a question with its answer.
type Turn struct {
	Question string `json:"question"`
	Reply    string `json:"reply"`
	// Diff applies to the target's files as they stood. DiffFile is where it was saved.
	Diff     string  `json:"diff,omitempty"`
	DiffFile string  `json:"diff_file,omitempty"`
	Model    string  `json:"model"`
	CostUSD  float64 `json:"cost_usd"`
}

// Ask gets an answer and adds it to the session. If only saving it fails, the
// turn is returned with the error.
func (c *Conversation) Ask(ctx context.Context, question string) (Turn, error) {
	data, err := c.data(question)
	if err != nil {
		return Turn{}, err
	}
	call := task.Call{
		Kind:  withoutCode,
		Name:  record.ID("ask", c.Session.FindingID, data),
		Items: []string{c.Session.FindingID},
		Input: task.Input{Shared: task.Block("finding", c.Finding), Data: data},
		Check: func(raw json.RawMessage) error {
			_, err := c.accept(raw)
			return err
		},
	}
	if c.Tree != nil {
		call.Kind, call.Tools = withCode, c.Tools
	}
	given, err := c.Runtime.Answer(ctx, call)
	if err != nil {
		return Turn{}, err
	}
	accepted, err := c.accept(given.JSON)
	if err != nil {
		return Turn{}, err
	}
	return c.Session.add(Turn{Question: question, Reply: accepted.Reply, Diff: accepted.Diff, Model: given.Model, CostUSD: given.Usage.USD})
}

// data renders the question after as many of the latest turns as the model has room for.
func (c *Conversation) data(question string) (string, error) {
	blocks := []string{task.Block("question", question)}
	limit := c.Runtime.Model(withCode.Phase).Room()
	room := limit - len(c.Finding) - len(blocks[0])
	if room < 0 {
		return "", fmt.Errorf("the question and the finding take %s, and this model has room for %d; shorten the question or lower --max-context",
			plain.Count(limit-room, "byte"), limit)
	}
	for _, turn := range slices.Backward(c.Session.Turns) {
		block := task.Block("asked", turn.Question) + task.Block("replied", turn.Reply) + task.Block("diff", turn.Diff)
		if room -= len(block); room < 0 {
			break
		}
		blocks = append(blocks, block)
	}
	slices.Reverse(blocks)
	return strings.Join(blocks, ""), nil
}

// accept checks an answer, and gives it with its diff as git would write it.
func (c *Conversation) accept(raw json.RawMessage) (accepted answer, err error) {
	_, err = task.Decoding(func(given answer, faults *task.Faults) record.Records {
		faults.Require("the answer", "reply", given.Reply)
		accepted.Reply = strings.TrimSpace(given.Reply)
		switch {
		case strings.TrimSpace(given.Diff) == "":
		case c.Tree == nil:
			faults.Addf("the code is not at hand, so no diff can be checked: leave diff empty and describe the change in reply")
		default:
			accepted.Diff = checkDiff(c.Tree, given.Diff, faults)
		}
		return record.Records{}
	})(raw)
	return accepted, err
}
