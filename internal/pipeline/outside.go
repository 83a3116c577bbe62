package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"speca/internal/brief"
	"speca/internal/record"
	"speca/internal/runtime/agent"
	"speca/internal/runtime/replay"
	"speca/internal/store"
	"speca/internal/task"
	"speca/internal/tools"
)

// Request is an outside agent's wish for a task.
type Request struct {
	// Agent, if named, is never asked for a second opinion on its own findings.
	Agent string
	// Kinds limits the task to these kinds, if there are any.
	Kinds []string
	// Term is how long the lease lasts without use; zero means DefaultTerm.
	Term time.Duration
}

// Check refuses a request that no task could ever fit.
func (r Request) Check() error {
	for _, kind := range r.Kinds {
		if !slices.Contains(KindNames(), kind) {
			return fmt.Errorf("%q is not one of the kinds of tasks, %v", kind, KindNames())
		}
	}
	return nil
}

// DefaultTerm is how long an abandoned task takes to come back.
const DefaultTerm = 30 * time.Minute

// Assignment is a task on lease, with all that it takes to answer it.
type Assignment struct {
	Lease  string          `json:"lease"`
	Task   string          `json:"task"`
	Kind   string          `json:"kind"`
	Phase  record.Phase    `json:"phase"`
	Tools  bool            `json:"tools"`
	Prompt string          `json:"prompt"`
	Schema json.RawMessage `json:"schema"`
	Shared string          `json:"shared,omitempty"`
	Data   string          `json:"data"`
}

// Backlog counts the tasks that can be worked on now. More may follow from their answers.
type Backlog struct {
	Open   int `json:"open"`
	Leased int `json:"leased"`
}

// NextTask leases the most pressing task that fits the request. If there is none, the Assignment is nil.
func (w Workspace) NextTask(ctx context.Context, request Request) (*Assignment, Backlog, error) {
	if err := request.Check(); err != nil {
		return nil, Backlog{}, err
	}
	r, unlock, err := w.resume(ctx)
	if err != nil {
		return nil, Backlog{}, err
	}
	defer unlock()
	held, err := w.leases().Held()
	if err != nil {
		return nil, Backlog{}, err
	}
	jobs := r.backlog()
	backlog := Backlog{Open: len(jobs)}
	for _, j := range jobs {
		if held[j.leaseKey()] {
			backlog.Leased++
		}
	}
	for _, j := range jobs {
		ownFinding := request.Agent != "" && j.NotBy == author(request.Agent)
		if held[j.leaseKey()] || ownFinding || len(request.Kinds) > 0 && !slices.Contains(request.Kinds, j.Kind.Name) {
			continue
		}
		call := j.call()
		lease, err := w.leases().Grant(agent.Lease{
			Task: j.leaseKey(), Target: j.session.name, Input: call.Digest(), Agent: request.Agent, Term: cmp.Or(request.Term, DefaultTerm),
		})
		return &Assignment{
			Lease: lease.ID, Task: call.Name, Kind: j.Kind.Name, Phase: j.Kind.Phase, Tools: j.Kind.Tools,
			Prompt: j.Kind.Prompt, Schema: j.Kind.Schema(), Shared: call.Input.Shared, Data: call.Input.Data,
		}, backlog, err
	}
	return nil, backlog, nil
}

// Submit checks and stores the answer to a leased task. If the error is
// task.ErrRefused, the lease stands and a mended answer can be submitted.
func (w Workspace) Submit(ctx context.Context, leaseID string, answer json.RawMessage) (Backlog, error) {
	r, unlock, err := w.resume(ctx)
	if err != nil {
		return Backlog{}, err
	}
	defer unlock()
	lease, err := w.leases().Get(leaseID)
	if err != nil {
		return Backlog{}, err
	}
	lookups, err := w.leases().Lookups(lease)
	if err != nil {
		return Backlog{}, err
	}
	jobs := r.backlog()
	i := slices.IndexFunc(jobs, func(j job) bool { return j.leaseKey() == lease.Task })
	if i < 0 {
		return Backlog{}, errors.Join(errors.New("this task is no longer open; take another with `speca task next`"), w.leases().End(lease))
	}
	j, call := jobs[i], jobs[i].call()
	code, spec := bySource(lookups.Reads)
	if call.Digest() != lease.Input || len(code) > 0 && !j.session.target.Tools.Hold(code) || !stillSays(j.session.spec, spec) {
		return Backlog{}, errors.Join(errors.New("the code or the specification has changed under this task; take it anew with `speca task next`"), w.leases().End(lease))
	}
	entry := replay.Entry{Runtime: agent.Name, BytesIn: size(call) + lookups.Bytes}
	result := j.conclude(call, entry, task.Answer{JSON: answer, Model: author(lease.Agent), Reads: tools.Merge(lookups.Reads)}, nil, fromModel)
	if result.err != nil {
		return Backlog{}, errors.Join(result.err, w.leases().Note(lease, agent.Lookup{})) // which renews it
	}
	j.session.enter(result.stored)
	j.session.forget(j.Kind.Phase)
	r.crossCheck()
	r.drawOnCache(ctx)
	_, err = r.settle()
	return Backlog{Open: len(r.backlog())}, errors.Join(err, w.leases().End(lease))
}

// Query runs a code tool for a leased task, and notes what it showed.
func (w Workspace) Query(ctx context.Context, leaseID string, query record.Query) (string, error) {
	lease, err := w.leases().Get(leaseID)
	if err != nil {
		return "", err
	}
	info, err := w.Info(lease.Target)
	if err != nil {
		return "", err
	}
	t, err := w.openTarget(ctx, lease.Target, info)
	if err != nil {
		return "", err
	}
	session := t.Tools.Session()
	text, err := session.Do(query)
	return text, errors.Join(err, w.leases().Note(lease, agent.Lookup{Reads: session.Reads(), Bytes: len(text)}))
}

// Lookup finds something in the specification for a leased task.
func (w Workspace) Lookup(leaseID, query string) (string, error) {
	lease, err := w.leases().Get(leaseID)
	if err != nil {
		return "", err
	}
	spec, err := readSpecification(w.TargetDir(lease.Target))
	if err != nil {
		return "", err
	}
	text, reads := lookUp(brief.NewSpec(&spec), query)
	return text, w.leases().Note(lease, agent.Lookup{Reads: reads, Bytes: len(text)})
}

// resume locks the directory and plans anew, with the settings of the last run.
func (w Workspace) resume(ctx context.Context) (r *run, unlock func(), err error) {
	if _, err := os.Stat(w.Dir.Path(store.SettingsFile)); err != nil {
		return nil, nil, fmt.Errorf("no run has left tasks in %s; %w", w.Dir, ErrNoAudit)
	}
	if unlock, err = w.Dir.Lock(ctx, 2*time.Minute); err != nil {
		return nil, nil, err
	}
	options := Options{Workspace: w, Runtime: agent.Runtime(agent.Name), MaxConcurrent: 1}
	if options.Settings, err = ReadSettings(w.Dir); err == nil {
		r = newRun(&options)
		err = r.open(ctx, false)
	}
	if err != nil {
		unlock()
		return nil, nil, err
	}
	return r, unlock, nil
}

// drawOnCache gives every target the answers about the specification that one of them has got.
func (r *run) drawOnCache(ctx context.Context) {
	r.forecast = forecast{Estimate: &Estimate{}}
	for _, s := range r.sessions {
		r.work(ctx, record.Extract, 0, s.ready(record.Extract))
		r.work(ctx, record.Derive, 0, s.ready(record.Derive))
		clear(s.causes)
	}
}

// backlog lists the jobs that can be done now, each once, earliest phase and most pressing first.
func (r *run) backlog() []job {
	var jobs []job
	seen := map[string]bool{}
	for _, stage := range [][]record.Phase{{record.Extract}, {record.Derive}, {record.Resolve}, {record.Audit, record.Review}} {
		var queue []job
		for _, j := range r.ready(stage...) {
			if !seen[j.leaseKey()] {
				seen[j.leaseKey()], queue = true, inOrder(queue, j)
			}
		}
		jobs = append(jobs, queue...)
	}
	return jobs
}

// leaseKey is the same in every target for a task that depends on none.
func (j job) leaseKey() string {
	if j.Kind.Phase.ReadsCode() {
		return path.Join(j.session.name, j.Name())
	}
	return j.Name()
}

// author is how an agent's answers are signed.
func author(name string) string { return strings.TrimSpace(agent.Name + " " + name) }

func (w Workspace) leases() agent.Leases { return agent.Leases(w.Dir.Path(store.LeasesDir)) }
