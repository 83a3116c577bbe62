package replay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"speca/internal/record"
	"speca/internal/task"
)

// Name is what --runtime calls this runtime, and what marks its records.
const Name = "replay"

// Runtime answers from the logs of an earlier run.
type Runtime struct {
	entries      map[string][]Entry // by task, oldest first
	specs, trees map[string]bool
}

// Open reads the logs in an output directory.
func Open(dir fs.FS) (*Runtime, error) {
	paths, err := doublestar.Glob(dir, "{,targets/*/}logs/answers*.jsonl")
	if err != nil {
		return nil, err
	}
	r := &Runtime{map[string][]Entry{}, map[string]bool{}, map[string]bool{}}
	for _, path := range paths {
		data, err := fs.ReadFile(dir, path)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			// A line that a crash cut short leaves its task without an answer, which the run reports.
			if entry := (Entry{}); json.Unmarshal(line, &entry) == nil {
				r.entries[entry.Task] = append(r.entries[entry.Task], entry)
				r.specs[entry.Spec], r.trees[entry.Tree] = true, true
			}
		}
	}
	if len(r.entries) == 0 {
		return nil, errors.New("it holds no logs/answers.jsonl with answers; name the output directory of an earlier run")
	}
	return r, nil
}

// Model implements task.Runtime.
func (*Runtime) Model(record.Phase) task.Model {
	return task.Model{Runtime: Name, Name: "a recording", Context: task.UsualContext}
}

// Answer gives the recorded answer to the same task on the same specification and code.
func (r *Runtime) Answer(_ context.Context, call task.Call) (task.Answer, error) {
	switch {
	case !r.specs[call.Spec]:
		return task.Answer{}, fmt.Errorf("%w: the recording was made with another specification", task.ErrFatal)
	case !r.trees[call.Tree] && call.Tree != "":
		return task.Answer{}, fmt.Errorf("%w: the recording was made with other code", task.ErrFatal)
	}
	for _, entry := range slices.Backward(r.entries[call.Name]) {
		if entry.Spec == call.Spec && (entry.Tree == call.Tree || !call.Kind.Phase.ReadsCode()) {
			return entry.Give()
		}
	}
	return task.Answer{}, errors.New("the recording has no answer to this task")
}

// Give returns what a runtime returned when the entry was made, at no cost.
func (e Entry) Give() (task.Answer, error) {
	if e.Split {
		return task.Answer{}, task.ErrTooLong
	}
	return task.Answer{JSON: e.Answer, Model: e.Model, Reads: e.Reads}, nil
}
