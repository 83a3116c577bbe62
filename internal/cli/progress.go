package cli

import (
	"context"
	"errors"
	"os"

	"golang.org/x/term"

	"speca/internal/pipeline"
	"speca/internal/report"
	"speca/internal/tui"
)

// watch shows a run's events: as NDJSON, as a dashboard or as plain lines.
func (a *app) watch(ctx context.Context, run func(ctx context.Context, emit func(pipeline.Event)) error) error {
	if a.json {
		return tui.WatchJSON(ctx, a.stdout, run)
	}
	terminal, ok := a.terminal()
	if !ok {
		return tui.WatchLines(ctx, a.stderr, run)
	}
	err := terminal.Watch(ctx, a.stderr, run)
	if errors.Is(err, context.Canceled) { // the dashboard reads Ctrl-C as a key, so no signal has come
		return exitf(exitInterrupted, "interrupted; `%s` goes on from here", a.typed("run"))
	}
	return err
}

// terminal gives the terminal, if there is one that a view may draw on.
func (a *app) terminal() (tui.Terminal, bool) {
	return tui.Terminal{In: a.stdin, Out: a.stdout}, a.interactive() && a.getenv("TERM") != "dumb"
}

// style is how to lay out text for standard output. A pipe gets no colour and no wrapping.
func (a *app) style() report.Style {
	out, _ := a.stdout.(*os.File)
	width, _, err := term.GetSize(int(out.Fd()))
	if err != nil {
		return report.Style{}
	}
	return report.Style{Width: min(width, 120), Color: a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"}
}
