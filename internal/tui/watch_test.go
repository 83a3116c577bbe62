package tui

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"speca/internal/pipeline"
	"speca/internal/record"
)

// hostile is text that would retitle the window and clear the screen.
const hostile = "\x1b]0;owned\a\x1b[2J\u202e日本語\r\n"

var start = time.Date(2026, 5, 1, 14, 0, 0, 0, time.FixedZone("", 2*60*60))

// halfway is a run that has done 500 of its 1000 proofs in 100 seconds.
func halfway() []pipeline.Event {
	events := []pipeline.Event{
		{Type: pipeline.PipelineStarted, Time: start, Phases: record.Phases, Setup: &pipeline.Setup{Model: "model" + hostile, BudgetUSD: 10}},
		{Type: pipeline.Warning, Time: start, Message: "mind the gap" + hostile},
		{Type: pipeline.PhaseStarted, Time: start, Phase: record.Audit, Setup: &pipeline.Setup{}},
	}
	for done := 1; done <= 500; done++ {
		events = append(events, pipeline.Event{
			Type: pipeline.Progressed, Time: start.Add(time.Duration(done) * 200 * time.Millisecond), Phase: record.Audit, CostUSD: float64(done) / 100,
			Progress: &pipeline.Progress{Status: "running", Done: done, Total: 1000, Result: "holds"},
		})
	}
	for _, found := range []pipeline.Headline{
		{Verdict: record.ConfirmedPotential, Severity: record.Low, Title: "lesser" + hostile, File: hostile},
		{Verdict: record.DisputedFP, Severity: record.High, Title: "mistaken"},
		{Verdict: record.ConfirmedVulnerability, Severity: record.High, Title: "greater", File: "a.go", Line: 7},
		{Verdict: record.ConfirmedVulnerability, Severity: record.Low, Title: "mistaken for another", File: "a.go", Line: 7},
	} {
		events = append(events, pipeline.Event{Type: pipeline.Reviewed, Time: start.Add(100 * time.Second), Phase: record.Review, Finding: &found})
	}
	return events
}

func emitHalfway(_ context.Context, emit func(pipeline.Event)) error {
	for _, event := range halfway() {
		emit(event)
	}
	return nil
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(ansi.Strip(text), part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// wantFit checks that a view fills no more than the terminal, and holds no escape but our colours.
func wantFit(t *testing.T, view string, width, height int) {
	t.Helper()
	lines := strings.Split(view, "\n")
	if len(lines) > height {
		t.Fatalf("%d lines in a height of %d", len(lines), height)
	}
	for _, line := range lines {
		if ansi.StringWidth(line) > width || strings.ContainsAny(line, "\a\r\t\u202e") || strings.Contains(line, "\x1b[2J") {
			t.Fatalf("in a width of %d: %q", width, line)
		}
	}
}

func TestJSONHasEveryEventInOrderWithItsTime(t *testing.T) {
	var out bytes.Buffer
	if err := WatchJSON(t.Context(), &out, emitHalfway); err != nil {
		t.Fatal(err)
	}
	lines, events := strings.Split(strings.TrimSpace(out.String()), "\n"), halfway()
	if len(lines) != len(events) {
		t.Fatalf("%d lines for %d events", len(lines), len(events))
	}
	for i, line := range lines {
		var got struct {
			Type pipeline.EventType
			TS   time.Time
		}
		if err := json.Unmarshal([]byte(line), &got); err != nil || got.Type != events[i].Type || !got.TS.Equal(events[i].Time) {
			t.Fatalf("line %d: %s (%v)", i, line, err)
		}
	}
	wantAll(t, lines[3], `"ts":"2026-05-01T12:00:00.200Z"`, `"phase":"03"`, `"status":"running"`)
}

func TestAFullPipeDoesNotStallTheRun(t *testing.T) {
	reader, writer := io.Pipe()
	err := WatchJSON(t.Context(), writer, func(ctx context.Context, emit func(pipeline.Event)) error {
		defer reader.Close() // nothing was ever read
		return emitHalfway(ctx, emit)
	})
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("lost output gave %v", err)
	}
}

func TestPlainLinesAreFew(t *testing.T) {
	var out bytes.Buffer
	if err := WatchLines(t.Context(), &out, emitHalfway); err != nil {
		t.Fatal(err)
	}
	wantFit(t, out.String(), 200, 12)
	wantAll(t, out.String(), "warning: mind the gap", "[03 audit] 450 of 1000 tasks, $4.50 of $10.00, about 2 minutes left", "[04 review] HIGH a.go:7 greater")
	if strings.Contains(out.String(), "mistaken") {
		t.Error("a disputed or repeated finding was announced")
	}
}

func TestTheDashboardFitsAnyTerminal(t *testing.T) {
	d := &dashboard{ctx: t.Context(), now: start.Add(100 * time.Second)}
	d.Update(halfway())
	for width := 1; width < 130; width += 3 {
		for _, height := range []int{1, 5, 16, 40} {
			d.Update(tea.WindowSizeMsg{Width: width, Height: height})
			wantFit(t, d.View().Content, width, height)
		}
	}
	view := d.View().Content
	wantAll(t, view, "500 of 1000 tasks", "about 2 minutes left", "$5.00 of $10.00", "500 proved", "2 confirmed", "1 disputed", "a.go:7")
	if strings.Index(view, "greater") > strings.Index(view, "lesser") {
		t.Errorf("the most severe finding is not first:\n%s", view)
	}
}

func TestARunningPhaseNeverLooksDone(t *testing.T) {
	for estimate, want := range map[int]string{0: "4 of about 5 tasks", 9: "4 of about 9 tasks"} {
		d := &dashboard{ctx: t.Context(), width: 100, height: 30}
		d.Update([]pipeline.Event{
			{Type: pipeline.Estimated, Time: start, Estimate: &pipeline.Estimate{ByPhase: []pipeline.PhaseEstimate{{Phase: record.Audit, Tasks: estimate}}}},
			{Type: pipeline.Progressed, Time: start, Phase: record.Audit, Progress: &pipeline.Progress{Done: 4, Total: 4}},
		})
		wantAll(t, d.View().Content, "━─", want)
	}
}

func TestCtrlCCancelsTheRunAndWaitsForIt(t *testing.T) {
	keys, keyboard := io.Pipe()
	defer keyboard.Close()
	var notes bytes.Buffer
	err := Terminal{In: keys, Out: io.Discard}.Watch(t.Context(), &notes, func(ctx context.Context, emit func(pipeline.Event)) error {
		fmt.Fprint(keyboard, "\x03")
		<-ctx.Done()
		emit(pipeline.Event{Type: pipeline.Log, Message: "saved"})
		return errors.New("disk full")
	})
	if !errors.Is(err, context.Canceled) || notes.String() != "saved\nwarning: disk full\n" {
		t.Errorf("got %v, with the notes %q", err, &notes)
	}
}
