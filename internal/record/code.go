package record

import "fmt"

// LineRange is a run of lines, counted from 1, both ends included.
type LineRange struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Overlaps reports whether the ranges share a line.
func (r LineRange) Overlaps(other LineRange) bool {
	return r.Start <= other.End && other.Start <= r.End
}

// Location is a place in the target.
type Location struct {
	File   string    `json:"file"` // slash-separated, relative to the target's root
	Symbol string    `json:"symbol"`
	Lines  LineRange `json:"line_range"`
	Role   CodeRole  `json:"role,omitempty"`
}

// String gives the place as editors take it: file:line.
func (l Location) String() string { return fmt.Sprintf("%s:%d", l.File, l.Lines.Start) }

// CodeRole is what a location has to do with a property.
type CodeRole string

// The roles of locations.
const (
	Primary CodeRole = "primary"
	Caller  CodeRole = "caller"
	Callee  CodeRole = "callee"
	State   CodeRole = "state-management"
)

// Resolution is the code that 02c found for a property.
type Resolution struct {
	PropertyID string    `json:"property_id"`
	CodeScope  CodeScope `json:"code_scope"`
}

// CodeScope lists a property's code: primary locations first, best first.
type CodeScope struct {
	Status ResolutionStatus `json:"resolution_status"`
	// Reason explains every status but Resolved.
	Reason    string     `json:"reason,omitempty"`
	Locations []Location `json:"locations"`
}

// ResolutionStatus says whether a property was placed in the code.
type ResolutionStatus string

// The statuses of a resolution.
const (
	Resolved          ResolutionStatus = "resolved"
	NotFound          ResolutionStatus = "not_found"
	SpecificationOnly ResolutionStatus = "specification_only"
	OutOfScope        ResolutionStatus = "out_of_scope"
)

// Audited reports whether the property goes on to 03. One that was not found
// does: a missing check is exactly what has no matching code.
func (s ResolutionStatus) Audited() bool { return s == Resolved || s == NotFound }

// Placement is a model's choice of code for a property that the ranking was unsure of.
type Placement struct {
	PropertyID string     `json:"property_id"`
	Locations  []Location `json:"locations"`
	// NoCode is the reason why no implementation would have code for the property.
	NoCode string `json:"no_code,omitempty"`
	Key    string `json:"key"`
}

// Citation is checked evidence: whole lines of a file, as the file has them.
type Citation struct {
	Location
	Text string `json:"text"`
}

// Query is one call of a code tool.
type Query struct {
	Tool  string `json:"tool"`
	Path  string `json:"path,omitempty"`
	Text  string `json:"text,omitempty"` // the pattern or name looked for
	Regex bool   `json:"regex,omitempty"`
	Start int    `json:"start,omitempty"`
	End   int    `json:"end,omitempty"`
}

// Read is something that a model saw of the target, hashed without line numbers.
type Read struct {
	Query
	Digest string `json:"digest"`
}
