// Package task is the one mechanism for model work. A phase plans Tasks, a
// Runtime answers them, and a task's Accept turns the answer into records.
package task

import (
	"encoding/json"
	"slices"

	"speca/internal/record"
)

// Task is one question for a model.
type Task struct {
	Kind *Kind
	// Items are the ids that the answer must account for.
	Items []string
	// Severity orders tasks: the most severe go first.
	Severity record.Severity
	// NotBy is the author of what the task gives a second opinion on.
	NotBy string
	// Input renders the data. It is a function so that waiting tasks take little memory.
	Input func() Input
	// Accept checks an answer. Its error lists the reasons for refusing it, for the model to read.
	Accept func(answer json.RawMessage) (record.Records, error)
	// Split divides a task that proved too long. It is nil for a single item.
	Split func() []Task
}

// Input is the data that travels beside a prompt.
type Input struct {
	// Shared is the part that other tasks of the kind have too, for the provider to cache.
	Shared string
	Data   string
	// Reads is the code that Shared and Data show.
	Reads []record.Read
}

// Name identifies the task by its kind and subject, across runs.
func (t Task) Name() string { return record.ID(t.Kind.Name, t.Items...) }

// Over builds a task for items, and lets it split into halves built the same way.
func Over[T any](items []T, build func([]T) Task) Task {
	task := build(items)
	if half := len(items) / 2; half > 0 {
		task.Split = func() []Task { return []Task{Over(items[:half], build), Over(items[half:], build)} }
	}
	return task
}

// Pack cuts items into runs, in order, each weighing at most limit unless one item alone is more.
func Pack[T any](items []T, limit int, weight func(T) int) [][]T {
	var runs [][]T
	start, sum := 0, 0
	for i, item := range items {
		w := weight(item)
		if i > start && sum+w > limit {
			runs = append(runs, items[start:i:i])
			start, sum = i, 0
		}
		sum += w
	}
	if start < len(items) {
		runs = append(runs, items[start:])
	}
	return runs
}

// Plan is where a phase stands: the records it has and the tasks still open.
type Plan struct {
	Done record.Records
	Open []Task
}

// Merge adds other to p.
func (p *Plan) Merge(other Plan) {
	p.Done.Append(other.Done)
	p.Open = append(p.Open, other.Open...)
}

// Add plans a batch: items that the ledger answers are done, and the rest become one task.
func Add[T any](plan *Plan, ledger record.Ledger, batch []T, key func(T) string, build func([]T) Task) {
	open := slices.DeleteFunc(slices.Clone(batch), func(item T) bool {
		records, done := ledger[key(item)]
		if done {
			plan.Done.Append(*records)
		}
		return done
	})
	if len(open) > 0 {
		plan.Open = append(plan.Open, Over(open, build))
	}
}
