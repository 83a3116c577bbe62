package connect

import (
	"context"
	"encoding/json"
	"errors"

	"speca/internal/record"
	"speca/internal/task"
)

type pong struct {
	Ready bool `json:"ready"`
}

// Ping asks the model of phase 03 a trivial question, which holds nothing of the user's.
func Ping(ctx context.Context, runtime task.Runtime) (task.Answer, error) {
	kind := &task.Kind{
		Name: "ping", Phase: record.Audit, Schema: task.SchemaOf[pong](), TokensPerItem: 10,
		Prompt: "# Task: ping\n\nThis is a test of the connection.",
	}
	return runtime.Answer(ctx, task.Call{
		Kind: kind, Input: task.Input{Data: "Say that you are ready."},
		Check: func(answer json.RawMessage) error {
			var p pong
			if json.Unmarshal(answer, &p) != nil || !p.Ready {
				return errors.New(`the answer is not {"ready": true}`)
			}
			return nil
		},
	})
}
