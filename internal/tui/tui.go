// Package tui is what speca shows a person while they wait and read: the
// progress of a run, the findings browser and the conversation about a finding.
package tui

import (
	"context"
	"io"

	tea "charm.land/bubbletea/v2"
)

// Terminal is a terminal that a view may take over.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// program prepares a view that ends with ctx. Signals are left to whoever owns ctx.
func (t Terminal) program(ctx context.Context, model tea.Model) *tea.Program {
	return tea.NewProgram(model, tea.WithContext(ctx), tea.WithInput(t.In), tea.WithOutput(t.Out), tea.WithoutSignalHandler())
}
