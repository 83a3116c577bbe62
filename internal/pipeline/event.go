package pipeline

import (
	"time"

	"speca/internal/record"
)

// Event is something that happened in a run. One stream of them feeds the
// dashboard, the plain lines and --json. Type says which fields are set.
type Event struct {
	Type EventType `json:"type"`
	Time time.Time `json:"-"`
	// Target is set when several are audited.
	Target string       `json:"target,omitempty"`
	Phase  record.Phase `json:"phase,omitempty"`

	*Setup    // PipelineStarted, PhaseStarted
	*Estimate // Estimated
	*Progress // Progressed
	*Ending   // PhaseCompleted, PhaseFailed, BudgetExceeded, BreakerTripped, PipelineCompleted

	// Phases are those asked for: PipelineStarted, PipelineCompleted.
	Phases []record.Phase `json:"phases,omitempty"`
	// Finding is a finding that review has just decided on: Reviewed.
	Finding *Headline `json:"finding,omitempty"`
	// Message is for a person: Log, Warning.
	Message string `json:"message,omitempty"`
	// CostUSD is what the run has spent so far.
	CostUSD float64 `json:"cost_usd"`
}

// EventType names a sort of event.
type EventType string

// The types of events.
const (
	PipelineStarted   EventType = "pipeline-started"
	Estimated         EventType = "estimate"
	PhaseStarted      EventType = "phase-started"
	Progressed        EventType = "progress"
	Reviewed          EventType = "reviewed"
	PhaseCompleted    EventType = "phase-completed"
	PhaseFailed       EventType = "phase-failed"
	BudgetExceeded    EventType = "budget-exceeded"
	BreakerTripped    EventType = "circuit-breaker-tripped"
	PipelineCompleted EventType = "pipeline-completed"
	Log               EventType = "log"
	Warning           EventType = "warning"
)

// Setup is how a run or a phase is configured.
type Setup struct {
	Workers       int     `json:"workers"`
	MaxConcurrent int     `json:"max_concurrent"`
	Force         bool    `json:"force"`
	Model         string  `json:"model,omitempty"`
	BudgetUSD     float64 `json:"budget_usd,omitempty"`
}

// Estimate is the work that a run expects to do.
type Estimate struct {
	ByPhase []PhaseEstimate `json:"estimate"`
}

// PhaseEstimate is the expected work of one phase.
type PhaseEstimate struct {
	Phase        record.Phase `json:"phase"`
	Tasks        int          `json:"tasks"`
	InputTokens  int          `json:"input_tokens"`
	OutputTokens int          `json:"output_tokens"`
	USD          float64      `json:"cost_usd"`
	// Projected is set where the tasks depend on answers not yet given.
	Projected bool `json:"projected"`
}

// Progress counts a phase's tasks. Total grows as proofs lead to challenges and reviews.
type Progress struct {
	Status string `json:"status"` // always "running"
	Done   int    `json:"done"`
	Total  int    `json:"total"`
	// Property and Result are set for each property that 03 decides.
	Property string `json:"property,omitempty"`
	Result   string `json:"result,omitempty"` // holds, gap_found, uncertain or not_applicable
}

// Ending is how a phase or the run ended.
type Ending struct {
	Seconds      float64               `json:"duration_s"`
	TotalResults int                   `json:"total_results"`
	Reason       string                `json:"reason,omitempty"`
	MaxBudgetUSD float64               `json:"max_budget_usd,omitempty"`
	Stats        *Stats                `json:"stats,omitempty"`
	Results      map[record.Phase]bool `json:"results,omitempty"`
}

// Stats counts the tasks of a run by how they ended.
type Stats struct {
	Answered int `json:"answered"`
	Failed   int `json:"failed"`
}

// Headline is a finding in one line.
type Headline struct {
	ID         string          `json:"finding_id"`
	PropertyID string          `json:"property_id"`
	Verdict    record.Verdict  `json:"verdict"`
	Severity   record.Severity `json:"severity"`
	Title      string          `json:"title"`
	File       string          `json:"file"`
	Line       int             `json:"line"`
}
