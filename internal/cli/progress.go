package cli

import (
	"context"
	"errors"

	"speca/internal/pipeline"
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
	return interruption(terminal.Watch(ctx, a.stderr, run))
}

// terminal gives the terminal, if there is one that a view may draw on.
func (a *app) terminal() (tui.Terminal, bool) {
	return tui.Terminal{In: a.stdin, Out: a.stdout}, a.interactive() && a.getenv("TERM") != "dumb"
}

// interruption gives Ctrl-C its exit code. A view reads it as a key, so no signal comes.
func interruption(err error) error {
	if errors.Is(err, context.Canceled) {
		return exitf(exitInterrupted, "interrupted")
	}
	return err
}
