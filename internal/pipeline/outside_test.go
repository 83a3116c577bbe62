package pipeline_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"speca/internal/bench/fake"
	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/runtime/agent"
	"speca/internal/task"
)

func forAgents(t *testing.T, requirements int) *project {
	p := newProject(t, requirements)
	if summary, err := pipeline.Run(t.Context(), p.options(agent.Runtime(agent.Name))); err != nil || summary.Open == 0 {
		t.Fatalf("%+v, %v", summary, err)
	}
	return p
}

// serve answers tasks until there is none for the request, and returns their kinds.
func (p *project) serve(request pipeline.Request) (kinds []string, left pipeline.Backlog) {
	for {
		assignment, backlog, err := p.NextTask(p.Context(), request)
		if err == nil && assignment != nil {
			kinds = append(kinds, assignment.Kind)
			_, err = p.Submit(p.Context(), assignment.Lease, fake.Answer(assignment.Prompt, assignment.Shared+assignment.Data))
		}
		if err != nil {
			p.Error(err)
		}
		if err != nil || assignment == nil {
			return kinds, backlog
		}
	}
}

func TestAgentsSideBySideGiveTheRecordsOfARun(t *testing.T) {
	p := forAgents(t, 100)
	var agents sync.WaitGroup
	for range 3 {
		agents.Go(func() { p.serve(pipeline.Request{}) })
	}
	agents.Wait()
	direct := p.elsewhere()
	direct.audit()
	if !slices.Equal(p.records(), direct.records()) || len(p.results().Status.Open) != 0 {
		t.Error("agents gave other records than a run, or left tasks open")
	}
}

func TestAnAgentDoesNotJudgeItsOwnFindings(t *testing.T) {
	p := forAgents(t, small)
	if kinds, left := p.serve(pipeline.Request{Agent: "first"}); slices.Contains(kinds, "challenge") || left.Open != 1 {
		t.Errorf("the finder got %v, and left %+v", kinds, left)
	}
	if kinds, left := p.serve(pipeline.Request{Agent: "second"}); !slices.Equal(kinds, []string{"challenge", "review"}) || left.Open != 0 {
		t.Errorf("the second agent got %v, and left %+v", kinds, left)
	}
}

func TestAnAbandonedTaskComesBack(t *testing.T) {
	p := forAgents(t, small)
	abandoned, _, err := p.NextTask(t.Context(), pipeline.Request{Term: time.Nanosecond})
	must(t, err)
	taken, _, err := p.NextTask(t.Context(), pipeline.Request{})
	must(t, err)
	if taken == nil || taken.Task != abandoned.Task {
		t.Fatalf("got %+v", taken)
	}
	if third, backlog, _ := p.NextTask(t.Context(), pipeline.Request{}); third != nil || backlog.Leased != 1 {
		t.Errorf("a task on lease was given again: %+v", backlog)
	}
	answer := fake.Answer(taken.Prompt, taken.Data)
	if _, err := p.Submit(t.Context(), taken.Lease, []byte(`{"sections":[]}`)); !errors.Is(err, task.ErrRefused) {
		t.Errorf("an empty answer gave %v", err)
	}
	_, err = p.Submit(t.Context(), taken.Lease, answer)
	must(t, err)
	if _, err := p.Submit(t.Context(), abandoned.Lease, answer); err == nil || !strings.Contains(err.Error(), "no longer open") {
		t.Errorf("a second answer gave %v", err)
	}
}

func TestAnAnswerRestsOnWhatItsAgentRead(t *testing.T) {
	p := forAgents(t, small)
	notes := p.repo + "/NOTES.md"
	p.write(notes, "The limit is 100.\n")
	p.serve(pipeline.Request{Kinds: []string{"extract", "derive"}})
	proof, _, err := p.NextTask(t.Context(), pipeline.Request{Kinds: []string{"prove"}})
	must(t, err)
	_, err = p.Query(t.Context(), proof.Lease, record.Query{Tool: "read", Path: "NOTES.md"})
	must(t, err)
	_, err = p.Submit(t.Context(), proof.Lease, fake.Answer(proof.Prompt, proof.Shared+proof.Data))
	must(t, err)

	p.write(notes, "There is no limit.\n")
	if asked := p.audit(); asked["prove"] != small {
		t.Errorf("asked %v", asked)
	}
}
