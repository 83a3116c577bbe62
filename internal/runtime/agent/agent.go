// Package agent leaves tasks to outside coding agents, which take them on lease.
package agent

import (
	"context"

	"speca/internal/record"
	"speca/internal/task"
)

// What --runtime calls the two runtimes that answer nothing themselves.
const (
	Name = "agent"
	// None does not expect anybody else to answer, either.
	None = "none"
)

// Runtime defers every task. Its value is Name or None.
type Runtime string

// Model implements task.Runtime.
func (r Runtime) Model(record.Phase) task.Model {
	return task.Model{Runtime: string(r), Context: task.UsualContext}
}

// Answer implements task.Runtime.
func (Runtime) Answer(context.Context, task.Call) (task.Answer, error) {
	return task.Answer{}, task.ErrDeferred
}
