package record

import (
	"iter"
	"time"
)

// Partial is one <phase>_PARTIAL_*.json file: the records of one answer, or
// those that code alone gave for a phase.
type Partial struct {
	Metadata Metadata `json:"metadata"`
	Records
}

// Metadata says where a partial's records came from.
type Metadata struct {
	FormatVersion int   `json:"format_version"`
	Phase         Phase `json:"phase"`
	// Task is empty where no model was involved.
	Task    string    `json:"task,omitempty"`
	Prompt  string    `json:"prompt_digest,omitempty"`
	Runtime string    `json:"runtime,omitempty"`
	Model   string    `json:"model,omitempty"`
	Time    time.Time `json:"timestamp,omitzero"`
	// Tree is the digest of the target when the answer was given, and Reads
	// what the answer saw of it. The records stand while the reads do.
	Tree  string `json:"tree,omitempty"`
	Reads []Read `json:"reads,omitempty"`
	// Spec and Lookups are the same for what it looked up in the specification.
	Spec    string `json:"spec,omitempty"`
	Lookups []Read `json:"lookups,omitempty"`
}

// Records holds what the phases after 01a produce. A record's Key hashes all
// that it was made from, other than the code: the record answers any later
// question with the same key.
type Records struct {
	Behaviours  []Behaviour  `json:"specs,omitzero"`
	Properties  []Property   `json:"properties,omitzero"`
	SetAside    []SetAside   `json:"set_aside,omitempty"`
	Resolutions []Resolution `json:"properties_with_code,omitzero"`
	Placements  []Placement  `json:"placements,omitempty"`
	Audits      []AuditItem  `json:"audit_items,omitzero"`
	Surveys     []Survey     `json:"surveys,omitempty"`
	Challenges  []Challenge  `json:"challenges,omitempty"`
	Reviews     []ReviewItem `json:"reviewed_items,omitzero"`
}

// Append adds other's records to r.
func (r *Records) Append(other Records) {
	r.Behaviours = append(r.Behaviours, other.Behaviours...)
	r.Properties = append(r.Properties, other.Properties...)
	r.SetAside = append(r.SetAside, other.SetAside...)
	r.Resolutions = append(r.Resolutions, other.Resolutions...)
	r.Placements = append(r.Placements, other.Placements...)
	r.Audits = append(r.Audits, other.Audits...)
	r.Surveys = append(r.Surveys, other.Surveys...)
	r.Challenges = append(r.Challenges, other.Challenges...)
	r.Reviews = append(r.Reviews, other.Reviews...)
}

// Len counts the records.
func (r *Records) Len() int {
	return len(r.Behaviours) + len(r.Properties) + len(r.SetAside) + len(r.Resolutions) +
		len(r.Placements) + len(r.Audits) + len(r.Surveys) + len(r.Challenges) + len(r.Reviews)
}

// Citations yields every citation in the records, to be changed in place.
func (r *Records) Citations() iter.Seq[*Citation] {
	var lists [][]Citation
	for _, item := range r.Audits {
		lists = append(lists, item.Citations)
		for _, candidate := range item.Candidates {
			lists = append(lists, candidate.Citations)
		}
	}
	for _, challenge := range r.Challenges {
		lists = append(lists, challenge.Citations)
	}
	for _, review := range r.Reviews {
		for _, gate := range review.Gates {
			lists = append(lists, gate.Citations)
		}
	}
	return func(yield func(*Citation) bool) {
		for _, list := range lists {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}
