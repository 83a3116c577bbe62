package finding

import (
	"encoding/json"

	"speca/internal/record"
)

// JSON is a finding as --json prints it.
type JSON struct {
	Type        string              `json:"type"` // always "finding"
	FindingID   string              `json:"finding_id"`
	PropertyID  string              `json:"property_id"`
	Target      string              `json:"target"`
	Verdict     record.Verdict      `json:"verdict"`
	Severity    record.Severity     `json:"severity"`
	Standing    string              `json:"standing"`
	File        string              `json:"file"`
	Line        int                 `json:"line"`
	Symbol      string              `json:"symbol,omitempty"`
	Title       string              `json:"title"`
	Property    string              `json:"property,omitempty"`
	Origin      record.Origin       `json:"origin,omitempty"`
	Requirement string              `json:"requirement,omitempty"`
	Source      string              `json:"source,omitempty"`
	Gap         string              `json:"proof_gap"`
	Path        string              `json:"attack_path,omitempty"`
	Looked      string              `json:"looked,omitempty"`
	Impact      string              `json:"impact,omitempty"`
	Citations   []record.Citation   `json:"citations,omitempty"`
	Gates       []record.GateResult `json:"gate_results,omitempty"`
	DroppedBy   string              `json:"dropped_by,omitempty"`
	DropReason  string              `json:"drop_reason,omitempty"`
	Triage      Action              `json:"triage,omitempty"`
	Also        []JSON              `json:"also,omitempty"`
}

// JSON flattens the finding.
func (f Finding) JSON() JSON {
	at := f.Anchor()
	flat := JSON{
		Type: "finding", FindingID: f.ID, PropertyID: f.Property.ID, Target: f.Target.Name,
		Verdict: f.Verdict, Severity: f.Severity, Standing: f.Standing().String(),
		File: at.File, Line: at.Lines.Start, Symbol: at.Symbol, Title: f.Title,
		Property: f.Property.Description, Origin: f.Property.Origin, Source: f.Source(),
		Gap: f.Gap, Path: f.Path, Looked: f.Looked, Citations: f.Citations,
	}
	flat.DroppedBy, flat.DropReason = f.DroppedBy()
	if f.Statement != nil {
		flat.Requirement = f.Statement.Quote
	}
	if f.Review != nil {
		flat.Impact, flat.Gates = f.Review.Impact, f.Review.Gates
	}
	if f.Decision != nil {
		flat.Triage = f.Decision.Action
	}
	for _, member := range f.Also {
		flat.Also = append(flat.Also, member.JSON())
	}
	return flat
}

// MarshalJSON writes the flat form, never the target's records behind the finding.
func (f Finding) MarshalJSON() ([]byte, error) { return json.Marshal(f.JSON()) }
