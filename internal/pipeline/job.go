package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"speca/internal/record"
	"speca/internal/runtime/replay"
	"speca/internal/store"
	"speca/internal/task"
	"speca/internal/tools"
)

// job is a task of one session.
type job struct {
	task.Task
	session *session
}

// outcome is how a job ended: with a stored answer, or with an error.
type outcome struct {
	job
	stored store.File
	usage  record.Usage
	err    error
}

// errStore marks a failure to write an answer down, after which nothing more should be paid for.
var errStore = errors.New("cannot store an answer")

// urgent reports whether the job finishes a finding that has been paid for already.
func (j job) urgent() bool { return j.Kind.SecondOpinion }

// splits reports whether the job's halves may succeed where it failed. If the money
// is too little for a whole unit or review, part of one is worth more than nothing.
func (j job) splits(err error) bool {
	return j.Split != nil && (errors.Is(err, task.ErrTooLong) || errors.Is(err, task.ErrBudget) && j.Kind.Phase >= record.Audit)
}

func (j job) call() task.Call {
	s := j.session
	return task.Call{
		Kind: j.Kind, Name: j.Name(), Items: j.Items, Input: j.Input(), Spec: s.specDigest, Tree: s.treeDigest, Urgent: j.urgent(),
		Check: func(answer json.RawMessage) error {
			_, err := j.Accept(answer)
			return err
		},
	}
}

// perform gets the job answered, from the cache or by the runtime, and stores the answer.
// It is safe to call while the session plans.
func (j job) perform(ctx context.Context) outcome {
	s, call := j.session, j.call()
	if cache, ok := j.cache(); ok {
		if entry, found := cache.Get(call); found && !s.superseded(j.Kind.Phase, entry.Time) {
			answer, err := entry.Give()
			return j.conclude(call, replay.Entry{Runtime: entry.Runtime}, answer, err, fromCache)
		}
	}
	box := &toolbox{spec: s.spec}
	if j.Kind.Tools {
		box.Session, call.Tools = s.target.Tools.Session(), box
	}
	answer, err := s.Runtime.Answer(ctx, call)
	entry := replay.Entry{Runtime: s.model(j.Kind.Phase).Runtime, BytesIn: size(call)}
	if j.Kind.Tools {
		reads, bytes := box.used()
		answer.Reads, entry.BytesIn = append(answer.Reads, reads...), entry.BytesIn+bytes
	}
	return j.conclude(call, entry, answer, err, fromModel)
}

// cache is for the phases that depend on no target, and a replay must not fill it.
// A local server may be a stand-in or a toy, so its answers serve only other local runs.
func (j job) cache() (replay.Cache, bool) {
	s, shelf := j.session, "answers"
	if s.model(j.Kind.Phase).Local {
		shelf = "local-answers"
	}
	return replay.Cache(filepath.Join(s.CacheDir, shelf)), !j.Kind.Phase.ReadsCode() && !s.replaying()
}

func size(call task.Call) int {
	return len(call.Kind.Prompt) + len(call.Kind.Schema()) + len(call.Input.Shared) + len(call.Input.Data)
}

// origin is where an answer came from.
type origin int

const (
	fromModel origin = iota
	fromCache
)

// conclude accepts, logs and stores what a runtime or the cache returned.
func (j job) conclude(call task.Call, entry replay.Entry, answer task.Answer, err error, from origin) outcome {
	s, result := j.session, outcome{job: j, usage: answer.Usage, err: err}
	entry.Task, entry.Spec, entry.Tree, entry.Time = call.Name, call.Spec, call.Tree, time.Now().UTC()
	entry.Model, entry.Usage = answer.Model, answer.Usage
	entry.Split = j.splits(err)
	if err != nil && !entry.Split {
		return result
	}
	var storing error
	if !entry.Split {
		records, refusal := j.Accept(answer.JSON)
		if refusal != nil {
			result.err = fmt.Errorf("%w:\n%w", task.ErrRefused, refusal)
			return result
		}
		entry.Answer, entry.Reads = answer.JSON, answer.Reads
		result.stored, storing = s.dir.Add(j.partial(call, entry, records))
	}
	if cache, ok := j.cache(); ok && from == fromModel {
		_ = cache.Put(call, entry) // a cache that cannot be written only saves nothing
	}
	if err := errors.Join(storing, replay.Append(s.dir.Path(store.LogsDir, s.Shard.logName()), entry)); err != nil {
		result.err = fmt.Errorf("%w: %w", errStore, err)
	}
	return result
}

func (j job) partial(call task.Call, entry replay.Entry, records record.Records) record.Partial {
	for i := range records.Audits {
		records.Audits[i].Task, records.Audits[i].Author = call.Name, entry.Model
	}
	meta := record.Metadata{
		Phase: j.Kind.Phase, Task: call.Name, Prompt: j.Kind.Digest(), Runtime: entry.Runtime, Model: entry.Model, Time: entry.Time,
	}
	if meta.Phase.ReadsCode() {
		meta.Tree, meta.Spec = call.Tree, call.Spec
		meta.Reads, meta.Lookups = bySource(tools.Merge(call.Input.Reads, entry.Reads))
	}
	return record.Partial{Metadata: meta, Records: records}
}
