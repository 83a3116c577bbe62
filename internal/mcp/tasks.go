package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/task"
)

// partSize is in bytes. Clients cut long results short, and a task may carry whole files.
const partSize = 48_000

type nextArguments struct {
	Agent string   `json:"agent,omitempty" jsonschema:"A name for whoever will answer. No agent is asked for a second opinion on its own finding."`
	Kinds []string `json:"kinds,omitempty" jsonschema:"Take only tasks of these kinds."`
}

type partArguments struct {
	Lease string `json:"lease"`
	Part  int    `json:"part" jsonschema:"Counted from 1."`
}

type specArguments struct {
	Lease string `json:"lease"`
	Query string `json:"query" jsonschema:"A section's number or heading, a defined name, or words that must all be in one paragraph."`
}

type submitArguments struct {
	Lease  string          `json:"lease"`
	Answer json.RawMessage `json:"answer"`
}

const submitSchema = `{"type":"object","required":["lease","answer"],"properties":{"lease":{"type":"string"},
	"answer":{"type":"object","description":"The answer, in the schema that the task gave."}}}`

func (s *Server) addTasks(server *sdk.Server) {
	add(server, sdk.Tool{Name: "task_next", Description: "Lease the most pressing open task: its prompt, its data and the schema of its answer."}, false, s.next)
	add(server, sdk.Tool{Name: "task_part", Description: "Read a further part of a long task."}, true, s.part)
	add(server, sdk.Tool{Name: "task_spec", Description: "Look something up anywhere in the specification."}, true, s.spec)
	add(server, sdk.Tool{
		Name: "task_submit", InputSchema: json.RawMessage(submitSchema),
		Description: "Hand in the answer to a leased task. It is checked against the real files; if it is refused, mend it and submit it again.",
	}, false, s.submit)
}

func (s *Server) next(ctx context.Context, arguments nextArguments) (string, error) {
	given, backlog, err := s.Workspace.NextTask(ctx, pipeline.Request{Agent: arguments.Agent, Kinds: arguments.Kinds})
	switch {
	case err != nil:
		return "", err
	case given == nil && backlog.Open == 0:
		return "No task is open. The status tool tells how the audit stands.", nil
	case given == nil:
		return fmt.Sprintf("No task is free for you: %d open, %d of them on lease. Any others are of another kind, or await another agent's second opinion.",
			backlog.Open, backlog.Leased), nil
	}
	text := fmt.Sprintf("lease: %s\nkind: %s\n\n%s\n\n## The schema of the answer\n\n%s\n\n## Data\n\n%s%s",
		given.Lease, given.Kind, strings.TrimSpace(given.Prompt), given.Schema, given.Shared, given.Data)
	var parts []string
	for _, lines := range task.Pack(slices.Collect(strings.Lines(text)), partSize, func(line string) int { return len(line) }) {
		parts = append(parts, strings.Join(lines, ""))
	}
	s.parts.Store(given.Lease, parts)
	return s.part(ctx, partArguments{given.Lease, 1})
}

func (s *Server) part(_ context.Context, arguments partArguments) (string, error) {
	held, _ := s.parts.Load(arguments.Lease)
	parts, _ := held.([]string)
	switch n := arguments.Part; {
	case parts == nil:
		return "", errors.New("this server did not give that lease, or its task is done; take one with task_next")
	case n < 1 || n > len(parts):
		return "", fmt.Errorf("the task has parts 1 to %d", len(parts))
	case n < len(parts):
		return parts[n-1] + fmt.Sprintf("\n[Part %d of %d. Before you answer, read on with task_part: lease %s, part %d.]", n, len(parts), arguments.Lease, n+1), nil
	}
	return parts[len(parts)-1] + fmt.Sprintf("\n[The task ends here. Answer with task_submit: lease %s.]", arguments.Lease), nil
}

func (s *Server) spec(_ context.Context, arguments specArguments) (string, error) {
	return s.Workspace.Lookup(arguments.Lease, arguments.Query)
}

func (s *Server) submit(ctx context.Context, arguments submitArguments) (string, error) {
	backlog, err := s.Workspace.Submit(ctx, arguments.Lease, arguments.Answer)
	if err != nil {
		return "", err
	}
	s.parts.Delete(arguments.Lease)
	return "Accepted. " + plain.Count(backlog.Open, "task") + " open.", nil
}
