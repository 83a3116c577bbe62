package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"speca/internal/ink"
	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/record"
)

// Watch runs job under a live dashboard, which it erases at the end. What must
// outlast the dashboard, such as warnings, is then written to notes. Ctrl-C
// cancels the job and waits for it; the error is then context.Canceled, whatever else failed.
func (t Terminal) Watch(ctx context.Context, notes io.Writer, job Job) error {
	jobCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	view := &dashboard{ctx: jobCtx, cancel: cancel, now: time.Now()}
	program := t.program(context.WithoutCancel(ctx), view)
	var (
		running sync.WaitGroup
		err     error
		lasting []string
	)
	running.Go(func() {
		err = relay(jobCtx, job, func(events []pipeline.Event) {
			for _, event := range events {
				if isNote(event) {
					lasting = append(lasting, describe(event))
				}
			}
			program.Send(events)
		})
		program.Send(jobEnded{})
	})
	if _, err := program.Run(); err != nil {
		fmt.Fprintln(notes, "warning: the run goes on without its dashboard:", err)
	}
	running.Wait()
	for _, line := range lasting {
		fmt.Fprintln(notes, line)
	}
	if jobCtx.Err() == nil {
		return err
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(notes, "warning:", plain.Line(err.Error()))
	}
	return context.Canceled
}

func isNote(event pipeline.Event) bool {
	switch event.Type {
	case pipeline.Log, pipeline.Warning, pipeline.BudgetExceeded, pipeline.BreakerTripped:
		return true
	}
	return false
}

// dashboard is the live view of a board.
type dashboard struct {
	board
	ctx           context.Context
	cancel        func()
	now           time.Time
	note          string
	width, height int
	ended         bool
}

type jobEnded struct{}

const frameEvery = 100 * time.Millisecond

func tick() tea.Cmd {
	return tea.Tick(frameEvery, func(now time.Time) tea.Msg { return now })
}

func spinner(now time.Time) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return ink.Cyan.On(string(frames[now.UnixMilli()/frameEvery.Milliseconds()%int64(len(frames))]))
}

func (d *dashboard) Init() tea.Cmd { return tick() }

func (d *dashboard) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		d.width, d.height = min(message.Width, 110), message.Height
	case tea.KeyPressMsg:
		if message.String() == "ctrl+c" {
			d.cancel()
		}
	case time.Time:
		d.now = message
		return d, tick()
	case []pipeline.Event:
		for _, event := range message {
			d.apply(event)
			if isNote(event) && event.Type != pipeline.Log {
				d.note = describe(event)
			}
		}
	case jobEnded:
		d.ended = true
		return d, tea.Quit
	}
	return d, nil
}

func (d *dashboard) View() tea.View {
	if d.ended {
		return tea.NewView("")
	}
	lines := []string{d.header(), ""}
	for _, phase := range d.phases {
		lines = append(lines, d.phaseRow(phase))
	}
	lines = append(lines, "")
	lines = append(lines, d.totals()...)
	lines = append(lines, d.findingRows(min(d.height-len(lines)-4, 10))...)
	lines = append(lines, "", d.footer())
	return tea.NewView(screen(lines, d.width, d.height-1))
}

func (d *dashboard) header() string {
	var clock, left string
	if !d.started.IsZero() {
		clock = duration(max(d.now.Sub(d.started), 0))
	}
	if estimate, known := d.timeLeft(d.now); known {
		left = remaining(estimate)
	}
	times := dotted(clock, left)
	if d.width < 60 {
		return dotted(ink.Bold.On("speca"), times)
	}
	return spread(dotted(ink.Bold.On("speca"), ink.Clip(plain.Line(d.model), d.width-40)), times, d.width)
}

func (d *dashboard) phaseRow(phase *phaseState) string {
	name := fmt.Sprintf("%-3s %-8s  ", phase.phase, phase.phase.Name())
	var expected string
	if phase.estimate.Tasks > 0 {
		expected = "about " + plain.Count(phase.estimate.Tasks, "task")
	}
	switch {
	case phase.running && phase.total > 0:
		return spinner(d.now) + " " + ink.Bold.On(name) + d.gauge(ink.Cyan, float64(phase.done)/float64(phase.expected())) + phase.progress()
	case phase.running:
		return spinner(d.now) + " " + ink.Bold.On(name) + ink.Faint.On(expected)
	case phase.failed:
		return ink.Red.On("✗") + " " + name + ink.Red.On("incomplete")
	case phase.ended:
		return ink.Green.On("✓") + " " + name + dotted(yield(phase.phase, phase.results), ink.Faint.On(duration(phase.took)))
	}
	return ink.Faint.On("· " + name + expected)
}

// gauge draws a share as a bar and a gap, or nothing on a narrow terminal.
func (d *dashboard) gauge(colour ink.Ink, share float64) string {
	width := min(d.width-44, 36)
	if width < 6 {
		return ""
	}
	full := int(min(max(share, 0), 1) * float64(width))
	return colour.On(strings.Repeat("━", full)) + ink.Faint.On(strings.Repeat("─", width-full)) + "  "
}

func (d *dashboard) totals() []string {
	var rows []string
	row := func(label, text string) {
		if text != "" {
			rows = append(rows, "  "+ink.Fit(label, 14)+text)
		}
	}
	switch {
	case d.budget > 0 && d.cost > 0.9*d.budget:
		row("cost", d.gauge(ink.Red, d.cost/d.budget)+d.spending())
	case d.budget > 0:
		row("cost", d.gauge(ink.Green, d.cost/d.budget)+d.spending())
	case d.cost > 0:
		row("cost", d.spending())
	}
	row("properties", dotted(
		counted(ink.Green, d.results["holds"], "proved"), counted(ink.Red, d.results["gap_found"], "with a gap"),
		counted(ink.Yellow, d.results["uncertain"], "uncertain"), counted(ink.Faint, d.results["not_applicable"], "not applicable")))
	row("findings", dotted(
		counted(ink.BoldRed, len(d.confirmed), "confirmed"), counted(ink.Yellow, d.unconfirmed[record.NeedsManualReview], "to review by hand"),
		counted("", d.unconfirmed[record.Downgraded], "downgraded"), counted(ink.Faint, d.unconfirmed[record.DisputedFP], "disputed")))
	return rows
}

func counted(colour ink.Ink, n int, what string) string {
	if n == 0 {
		return ""
	}
	return colour.On(fmt.Sprintf("%d %s", n, what))
}

// findingRows lists the most severe findings in at most room lines, after an empty one.
func (d *dashboard) findingRows(room int) []string {
	if len(d.confirmed) == 0 || room < 2 {
		return nil
	}
	shown := d.confirmed
	if len(shown) > room {
		shown = shown[:room-1]
	}
	rows := []string{""}
	for _, found := range shown {
		place := plain.Line(fmt.Sprintf("%s %s:%d", found.target, found.File, found.Line))
		rows = append(rows, "  "+severityLabel(found.Severity)+"  "+titleAndPlace(plain.Line(found.Title), place, d.width-12))
	}
	if more := len(d.confirmed) - len(shown); more > 0 {
		rows = append(rows, ink.Faint.On(fmt.Sprintf("  and %d more", more)))
	}
	return rows
}

func (d *dashboard) footer() string {
	if d.ctx.Err() != nil {
		return ink.Yellow.On("Stopping. The answers so far are saved.")
	}
	if d.note != "" {
		return ink.Yellow.On(d.note)
	}
	return ink.Faint.On("Ctrl-C stops; the next run resumes.")
}
