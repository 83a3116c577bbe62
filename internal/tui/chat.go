package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"speca/internal/ask"
	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
	"speca/internal/task"
)

// chat is a conversation in the terminal's own scrollback, where it can be copied from.
type chat struct {
	Terminal
	input *os.File
	// text drops the colours that the terminal or the user does not want.
	text   io.Writer
	editor *term.Terminal
	width  int
}

// Chat takes questions about a finding until the user leaves. In must be a file.
func (t Terminal) Chat(ctx context.Context, f finding.Finding, conversation *ask.Conversation) error {
	c := &chat{Terminal: t, input: t.In.(*os.File), text: colorprofile.NewWriter(t.Out, os.Environ())}
	c.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{t.In, t.Out}, "› ")
	c.measure()
	c.print(wrap(ink.Bold, cmp.Or(f.Title, f.Property.ID), c.width)...)
	c.print(dotted(ink.Severity(f.Severity).On(string(f.Severity)), string(f.Verdict), plain.Line(f.Place())), "")
	c.print(wrap(ink.Faint, "Ask a question, or for a fix or a test. Nothing is changed or run. Ctrl-D leaves.", c.width)...)
	c.print("")
	for _, turn := range conversation.Session.Turns {
		c.print(wrap("", "› "+turn.Question, c.width)...)
		c.show(turn)
	}
	for {
		question, err := c.read(ctx)
		if errors.Is(err, io.EOF) || question == "exit" || question == "quit" {
			c.print("")
			return nil
		} else if err != nil {
			return err
		}
		stop := c.spin()
		turn, err := conversation.Ask(ctx, question)
		stop()
		if turn.Reply != "" {
			c.show(turn)
		}
		if ctx.Err() != nil || errors.Is(err, task.ErrFatal) || errors.Is(err, task.ErrBudget) || errors.Is(err, task.ErrBreaker) {
			return err
		} else if err != nil {
			c.print(append(wrap(ink.Red, err.Error(), c.width), "")...)
		}
	}
}

func (c *chat) measure() {
	width, height, _ := term.GetSize(int(c.input.Fd()))
	width = cmp.Or(width, 80)
	_ = c.editor.SetSize(width, height) // it fails only if the terminal has gone, which reading reports
	c.width = min(width, 100)
}

func (c *chat) print(lines ...string) { fmt.Fprintln(c.text, strings.Join(lines, "\n")) }

// read takes a question, with line editing and history. Pasted lines wait for a typed Enter.
func (c *chat) read(ctx context.Context) (string, error) {
	before, err := term.MakeRaw(int(c.input.Fd()))
	if err != nil {
		return "", err
	}
	defer term.Restore(int(c.input.Fd()), before) //nolint:errcheck // nothing is left to do for a terminal that has gone
	c.editor.SetBracketedPasteMode(true)
	defer c.editor.SetBracketedPasteMode(false)
	c.measure()
	var question strings.Builder
	entered := make(chan error, 1)
	go func() {
		for {
			line, err := c.editor.ReadLine()
			question.WriteString(line + "\n")
			if !errors.Is(err, term.ErrPasteIndicator) && (err != nil || strings.TrimSpace(question.String()) != "") {
				entered <- err
				return
			}
		}
	}()
	select {
	case err := <-entered:
		return strings.TrimSpace(question.String()), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// spin shows that an answer is on its way, until stop is called.
func (c *chat) spin() (stop func()) {
	var spinning sync.WaitGroup
	started, stopped := time.Now(), make(chan struct{})
	spinning.Go(func() {
		for {
			select {
			case now := <-time.After(frameEvery):
				fmt.Fprint(c.text, "\r", spinner(now), " ", ink.Faint.On(ink.Fit(duration(now.Sub(started)), 6)))
			case <-stopped:
				fmt.Fprint(c.Out, "\r", ansi.EraseEntireLine)
				return
			}
		}
	})
	return func() {
		close(stopped)
		spinning.Wait()
	}
}

func (c *chat) show(turn ask.Turn) {
	c.print("")
	c.print(replyLines(turn.Reply, c.width)...)
	if turn.Diff != "" {
		c.print("")
		c.print(diffLines(turn.Diff)...)
		c.print("", ink.Green.On("✓")+" The diff applies; it was not built or run. "+plain.Line(turn.DiffFile))
	}
	c.print(ink.Faint.On(plain.Line(turn.Model)+" · "+dollars(turn.CostUSD)), "")
}

// replyLines wraps prose, and colours fenced code, which it leaves whole for copying.
func replyLines(reply string, width int) []string {
	var (
		lines []string
		code  *highlighter
	)
	for line := range strings.SplitSeq(ink.Printable(reply), "\n") {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && code == nil:
			code = newHighlighter("." + language)
		case fence:
			code = nil
		case code != nil:
			lines = append(lines, "  "+code.line(line))
		default:
			lines = append(lines, ansi.Wrap(line, width, ""))
		}
	}
	return lines
}

func diffLines(diff string) []string {
	lines := strings.Split(strings.TrimSuffix(plain.Text(diff), "\n"), "\n")
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "diff "):
			lines[i] = ink.Bold.On(line)
		case strings.HasPrefix(line, "@@"):
			lines[i] = ink.Cyan.On(line)
		case strings.HasPrefix(line, "+"):
			lines[i] = ink.Green.On(line)
		case strings.HasPrefix(line, "-"):
			lines[i] = ink.Red.On(line)
		}
	}
	return lines
}
