package cli

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"speca/internal/ask"
	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/task"
)

const (
	leastContext = 1000
	// longestQuestion is more than any model has room for.
	longestQuestion = 8 << 20
)

type askFlags struct {
	runtimeFlags
	from          []string
	session, repo string
	maxContext    int
}

func (a *app) askCommand() *cobra.Command {
	var flags askFlags
	command := &cobra.Command{
		Use:   "ask [ID]",
		Short: "Talk with a model about one finding",
		Long: `Talk with a model about one finding. It is given the finding and can read the code.
Asked for a fix or a regression test, it gives a diff that is checked to apply.
Nothing in the target is changed or run.

Without an ID you choose from a list. Without a terminal, or with --no-tui, one
question is read from standard input.`,
		Example: `  speca ask FIND-3f2a
  echo "Write a regression test." | speca ask FIND-3f2a
  speca ask --from old-run/04_PARTIAL_*.json`,
		// A shell glob after --from leaves all but its first file among the arguments.
		Args: func(_ *cobra.Command, args []string) error {
			if ids, _ := flags.split(args); len(ids) > 1 {
				return fmt.Errorf("give one finding's id, not %q; a question is typed afterwards, or piped in", ids)
			}
			if flags.maxContext < leastContext {
				return fmt.Errorf("--max-context must be at least %d", leastContext)
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if flags.list {
				return a.listRuntimes()
			}
			ids, files := flags.split(args)
			flags.from = append(flags.from, files...)
			return a.ask(command.Context(), strings.Join(ids, ""), &flags)
		},
	}
	set := command.Flags()
	flags.register(set)
	set.StringArrayVar(&flags.from, "from", nil, "read findings from these `files`: partials, or what browse --json printed")
	set.StringVar(&flags.session, "session", "", "continue the conversation with this `name`, or begin it")
	set.IntVar(&flags.maxContext, "max-context", 50000, "tell the model at most this many `bytes` of the finding and its section")
	a.repoFlag(set, &flags.repo)
	a.triageFlag(set)
	return command
}

func (f *askFlags) split(args []string) (ids, files []string) {
	for _, arg := range args {
		if _, err := os.Stat(arg); err == nil && len(f.from) > 0 {
			files = append(files, arg)
		} else {
			ids = append(ids, arg)
		}
	}
	return ids, files
}

func (a *app) ask(ctx context.Context, id string, flags *askFlags) error {
	_, audit, err := a.selectFindings(ctx, flags.from, flags.repo)
	if err != nil {
		return err
	}
	session, err := ask.OpenSession(a.outputDir, cmp.Or(flags.session, strings.ToLower(rand.Text()[:8])))
	if err != nil {
		return err
	}
	runtime, err := a.liveRuntime(ctx, &flags.runtimeFlags)
	if errors.Is(err, errNoModel) {
		return fmt.Errorf("%w; use `speca auth login`, or a --runtime from `speca ask --list-runtimes`. A coding agent can read the findings through `speca mcp`", err)
	} else if err != nil {
		return err
	}
	f, err := a.choose(ctx, audit, cmp.Or(id, session.Subject()))
	if f == nil {
		return err
	}
	if err := session.Concern(*f); err != nil {
		return err
	}
	conversation := &ask.Conversation{Runtime: runtime, Finding: ask.Context(audit, *f, flags.maxContext), Session: session}
	if f.Target.Root == "" {
		fmt.Fprintln(a.stderr, "The target's files are not at hand, so the model sees only the finding. Name their directory with --repo.")
	} else {
		target, err := a.openTarget(ctx, record.TargetInfo{Repo: f.Target.Root})
		if err != nil {
			return err
		}
		conversation.Tree, conversation.Tools = target.Tree, target.Tools.Session()
	}
	if terminal, ok := a.terminal(); ok {
		err = terminal.Chat(ctx, *f, conversation)
	} else {
		err = a.askOnce(ctx, conversation)
	}
	if len(session.Turns) > 0 && !a.json {
		fmt.Fprintln(a.stderr, "To go on, add --session", plain.Line(session.Name))
	}
	switch {
	case errors.Is(err, task.ErrBudget):
		return exitError{exitBudget, err}
	case errors.Is(err, task.ErrBreaker):
		return exitError{exitBreaker, err}
	}
	return err
}

// choose gives the finding that id names, or the only one, or the one that the user picks, if they do.
func (a *app) choose(ctx context.Context, audit *finding.Audit, id string) (*finding.Finding, error) {
	terminal, canPick := a.terminal()
	switch {
	case id != "":
		f, err := audit.Find(id)
		if err != nil {
			return nil, err
		}
		return &f, nil
	case len(audit.Findings) == 0:
		return nil, errors.New("there is no finding to ask about; `speca status` tells where the audit stands")
	case len(audit.Findings) == 1:
		return &audit.Findings[0], nil
	case canPick:
		return terminal.Pick(ctx, a.listing(audit))
	}
	return nil, exitf(exitUsage, "give the id of one of the %d findings; `speca browse` lists them", len(audit.Findings))
}

type printedTurn struct {
	Type      string `json:"type"`
	Session   string `json:"session"`
	FindingID string `json:"finding_id"`
	ask.Turn
}

func (a *app) askOnce(ctx context.Context, conversation *ask.Conversation) error {
	question, err := a.readQuestion(ctx)
	if err != nil {
		return err
	}
	if question == "" {
		return exitf(exitUsage, "no question came on standard input; try: echo \"Is this reachable?\" | speca ask ID")
	}
	turn, err := conversation.Ask(ctx, question)
	if turn.Reply == "" {
		return err
	}
	if a.json {
		return errors.Join(err, json.NewEncoder(a.stdout).Encode(printedTurn{"answer", conversation.Session.Name, conversation.Session.FindingID, turn}))
	}
	_, printErr := fmt.Fprintln(a.stdout, strings.TrimRight(plain.Text(turn.Reply+"\n\n"+turn.Diff), "\n"))
	if turn.DiffFile != "" {
		fmt.Fprintln(a.stderr, "The diff applies; it was not built or run. Saved as", plain.Line(turn.DiffFile))
	}
	return errors.Join(err, printErr)
}

// readQuestion takes a line from a terminal, and all of a pipe.
func (a *app) readQuestion(ctx context.Context) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(a.stdin, longestQuestion)) }
	if in, _ := a.stdin.(*os.File); term.IsTerminal(int(in.Fd())) {
		fmt.Fprint(a.stderr, "Question: ")
		read = func() ([]byte, error) { return bufio.NewReader(in).ReadBytes('\n') }
	}
	return awaitText(ctx, read)
}
