package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/task"
)

// answerLimit is far above any answer that a model can write.
const answerLimit = 16 << 20

func (a *app) taskCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "task", Short: "Answer an audit's tasks with your own coding agent", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.taskNextCommand(), a.taskSpecCommand(), a.taskSubmitCommand())
	return command
}

func (a *app) agentInstruction() string {
	return fmt.Sprintf(`    Run "%s --agent NAME", with a name of your choice, and do what it prints.
    Repeat until it says that no task is left for you. Then have a fresh subagent do the
    same under another name, since findings get their second opinion from someone else.
    When all is answered, run "%s".`, a.typed("task next"), a.typed("report"))
}

func (a *app) taskNextCommand() *cobra.Command {
	var request pipeline.Request
	var dir string
	var wait time.Duration
	command := &cobra.Command{
		Use:   "next",
		Short: "Take the most pressing open task",
		Long: `Take an open task on lease, and print it with all that is needed to answer it.

Several agents can work at once. With no task to give, the exit code is 0 if the
audit is finished, and 4 if other agents still have work.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := request.Check(); err != nil {
				return exitError{exitUsage, err}
			}
			assignment, backlog, err := a.nextTask(command.Context(), request, wait)
			switch {
			case err != nil:
				return err
			case assignment == nil:
				return a.printBacklog("no-task", backlog)
			case a.json:
				return json.NewEncoder(a.stdout).Encode(struct {
					Type string `json:"type"`
					*pipeline.Assignment
				}{"task", assignment})
			}
			return a.printTask(assignment, dir)
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Agent, "agent", "", "your `name`, so that you are not asked to judge your own findings")
	flags.StringSliceVar(&request.Kinds, "kind", nil, "take only these `kinds`: "+strings.Join(pipeline.KindNames(), ", "))
	flags.DurationVar(&request.Term, "lease", pipeline.DefaultTerm, "`time` without use after which the task is given to another")
	flags.DurationVar(&wait, "wait", 0, "`time` to wait for a task while other agents are at work")
	flags.StringVar(&dir, "files", "", "write the task into this `directory` and print the file names, for agents whose shell cuts long output")
	return command
}

func (a *app) nextTask(ctx context.Context, request pipeline.Request, wait time.Duration) (*pipeline.Assignment, pipeline.Backlog, error) {
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, pipeline.Backlog{}, err
	}
	for deadline := time.Now().Add(wait); ; {
		began := time.Now()
		assignment, backlog, err := w.NextTask(ctx, request)
		if err != nil || assignment != nil || backlog.Open == 0 || time.Now().After(deadline) {
			return assignment, backlog, err
		}
		select { // mostly asleep, to leave the lock to those who have work
		case <-time.After(min(time.Until(deadline), max(time.Second, 20*time.Since(began)))):
		case <-ctx.Done():
			return nil, backlog, ctx.Err()
		}
	}
}

func (a *app) printTask(t *pipeline.Assignment, dir string) error {
	parts := []struct{ name, text string }{
		{"instructions", fmt.Sprintf("%s\n## Answer schema\n\n%s\n\nEmpty lists and empty strings may be left out.\n", t.Prompt, t.Schema)},
		{"shared", t.Shared},
		{"data", t.Data},
	}
	var out strings.Builder
	if dir != "" {
		fmt.Fprintf(&out, "Task %s. Read these files whole, but for any that you have just read under the same name:\n\n", t.Task)
	}
	for _, part := range parts {
		switch path := filepath.Join(dir, record.ID(t.Kind+"-"+part.name, part.text)+".md"); {
		case part.text == "":
		case dir == "":
			out.WriteString(part.text + "\n")
		default:
			if err := store.WriteFile(path, []byte(part.text)); err != nil {
				return err
			}
			fmt.Fprintf(&out, "    %s  (%s, %d KB)\n", path, plain.Count(strings.Count(part.text, "\n"), "line"), len(part.text)>>10+1)
		}
	}
	if t.Tools {
		fmt.Fprintf(&out, "\nRead the code only with this command, so that the audit knows what your answer rests on:\n\n"+
			"    %s --task %s read FILE[:START-END] | search TEXT [--regex] [--path P] | definition NAME | callers NAME | references NAME | files\n\n"+
			"A search without capitals ignores case.\n",
			a.typed("code"), t.Lease)
		fmt.Fprintf(&out, "\nLook up the rest of the specification with:\n\n    %s %s SECTION | NAME | WORDS...\n", a.typed("task spec"), t.Lease)
	}
	fmt.Fprintf(&out, "\nHand in the JSON answer, from a file or on standard input:\n\n    %s %s [FILE]\n", a.typed("task submit"), t.Lease)
	_, err := io.WriteString(a.stdout, plain.Text(out.String()))
	return err
}

func (a *app) taskSpecCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "spec LEASE QUERY...",
		Short: "Look up a section, a defined name or some words in the specification",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			w, err := a.workspace(command.Context())
			if err != nil {
				return err
			}
			query := record.Query{Tool: "spec", Text: strings.Join(args[1:], " ")}
			text, err := w.Lookup(args[0], query.Text)
			if err != nil {
				return err
			}
			return a.printResult(query, text)
		},
	}
}

func (a *app) taskSubmitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "submit LEASE [FILE]",
		Short: "Check and store the answer to a task",
		Long:  "Check an answer and store it, or say what is wrong with it. Without FILE, or with -, it is read from standard input.",
		Args:  cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			w, err := a.workspace(command.Context())
			if err != nil {
				return err
			}
			answer, err := a.readAnswer(args[1:])
			if err != nil {
				return err
			}
			backlog, err := w.Submit(command.Context(), args[0], answer)
			if errors.Is(err, task.ErrRefused) {
				return fmt.Errorf("%w\nNothing was stored. Mend the answer and submit it again, under the same lease", err)
			} else if err != nil {
				return err
			}
			return a.printBacklog("task-accepted", backlog)
		},
	}
}

func (a *app) readAnswer(file []string) ([]byte, error) {
	source := a.stdin
	if len(file) > 0 && file[0] != "-" {
		opened, err := os.Open(file[0])
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		source = opened
	}
	data, err := io.ReadAll(io.LimitReader(source, answerLimit+1))
	if len(data) > answerLimit {
		return nil, fmt.Errorf("the answer is over the limit of %d MB", answerLimit>>20)
	}
	return plain.Decode(data), err
}

func (a *app) printBacklog(event string, backlog pipeline.Backlog) error {
	accepted := event == "task-accepted"
	switch {
	case a.json:
		if err := json.NewEncoder(a.stdout).Encode(struct {
			Type string `json:"type"`
			pipeline.Backlog
		}{event, backlog}); err != nil {
			return err
		}
	case accepted && backlog.Open > 0:
		fmt.Fprintf(a.stdout, "Accepted. %s open.\n", plain.Count(backlog.Open, "task"))
	case accepted:
		fmt.Fprintf(a.stdout, "Accepted. No task is left; `%s` shows the results.\n", a.typed("report"))
	case backlog.Open == 0:
		fmt.Fprintf(a.stdout, "No task is left; `%s` shows the results.\n", a.typed("report"))
	}
	if !accepted && backlog.Open > 0 {
		return exitf(exitIncomplete, "no task is left for you now: %d are on lease, and %d are second opinions on your own findings or not of your --kind",
			backlog.Leased, backlog.Open-backlog.Leased)
	}
	return nil
}
