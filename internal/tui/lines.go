package tui

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/record"
)

// progressEvery is the least time between two progress lines.
const progressEvery = 15 * time.Second

// WatchLines runs job and tells w of its progress in a few plain lines.
func WatchLines(ctx context.Context, w io.Writer, job Job) error {
	var (
		state   board
		spokeAt time.Time
	)
	return relay(ctx, job, func(events []pipeline.Event) {
		for _, event := range events {
			if !state.apply(event) {
				continue
			}
			line := describe(event)
			if event.Type == pipeline.Progressed && event.Time.Sub(spokeAt) >= progressEvery {
				line = progressLine(event, &state)
			}
			if line != "" {
				fmt.Fprintln(w, line)
			}
			if line != "" || spokeAt.IsZero() {
				spokeAt = event.Time
			}
		}
	})
}

// describe gives the line for an event, or nothing if it deserves none.
func describe(event pipeline.Event) string {
	var text string
	switch event.Type {
	case pipeline.Log:
		text = event.Message
	case pipeline.Warning:
		text = "warning: " + event.Message
	case pipeline.Estimated:
		return estimateLine(event.Estimate)
	case pipeline.PhaseCompleted:
		text = fmt.Sprintf("%s in %s", yield(event.Phase, event.TotalResults), duration(seconds(event.Seconds)))
	case pipeline.PhaseFailed:
		text = "incomplete: " + event.Reason
	case pipeline.BudgetExceeded:
		text = fmt.Sprintf("budget reached: %s of %s spent", dollars(event.CostUSD), dollars(event.MaxBudgetUSD))
	case pipeline.BreakerTripped:
		text = "stopped: " + event.Reason
	case pipeline.Reviewed:
		if found := event.Finding; found.Verdict.Confirmed() {
			text = fmt.Sprintf("%s %s:%d %s", found.Severity, found.File, found.Line, found.Title)
		}
	}
	if text == "" {
		return ""
	}
	return origin(event) + plain.Line(text)
}

func estimateLine(estimate *pipeline.Estimate) string {
	tasks, usd := 0, 0.0
	for _, phase := range estimate.ByPhase {
		tasks += phase.Tasks
		usd += phase.USD
	}
	if tasks == 0 {
		return ""
	}
	line := "estimate: " + plain.Count(tasks, "task")
	if usd > 0 {
		line += ", about " + dollars(usd)
	}
	return line
}

func progressLine(event pipeline.Event, state *board) string {
	parts := []string{state.phase(event.Phase).progress()}
	if state.cost > 0 {
		parts = append(parts, state.spending())
	}
	if left, known := state.timeLeft(event.Time); known {
		parts = append(parts, remaining(left))
	}
	return origin(pipeline.Event{Phase: event.Phase}) + strings.Join(parts, ", ") // the counts are of all targets
}

// origin names the phase and target that an event is about, if any.
func origin(event pipeline.Event) string {
	var parts []string
	if event.Phase != "" {
		parts = append(parts, string(event.Phase), event.Phase.Name())
	}
	if event.Target != "" {
		parts = append(parts, plain.Line(event.Target))
	}
	if len(parts) == 0 {
		return ""
	}
	return "[" + strings.Join(parts, " ") + "] "
}

// yield counts a phase's results by their name.
func yield(phase record.Phase, n int) string {
	switch phase {
	case record.Discover:
		return plain.Count(n, "statement")
	case record.Extract:
		return plain.Count(n, "section")
	case record.Review:
		return plain.Count(n, "verdict")
	}
	return plain.Count(n, "property")
}

// remaining claims no more precision than a guess has.
func remaining(left time.Duration) string {
	switch {
	case left < 10*time.Second:
		return "a few seconds left"
	case left < 90*time.Second:
		return fmt.Sprintf("about %.0f seconds left", left.Round(10*time.Second).Seconds())
	}
	return fmt.Sprintf("about %.0f minutes left", left.Minutes())
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// duration keeps only the digits that a waiting person cares about.
func duration(d time.Duration) string {
	whole := int(d.Seconds())
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Minute:
		return fmt.Sprintf("%ds", whole)
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", whole/60, whole%60)
	}
	return fmt.Sprintf("%dh%02dm", whole/3600, whole/60%60)
}

func dollars(usd float64) string { return fmt.Sprintf("$%.2f", usd) }
