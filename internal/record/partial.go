package record

import "time"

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

// Ledger holds the records that still stand, by key.
type Ledger map[string]*Records

// Add enters records, replacing whatever stood under their keys.
func (l Ledger) Add(records Records) {
	for key, group := range records.ByKey() {
		l[key] = group
	}
}

// ByKey groups the records by their keys.
func (r *Records) ByKey() Ledger {
	groups := Ledger{}
	group := func(key string) *Records {
		if groups[key] == nil {
			groups[key] = &Records{}
		}
		return groups[key]
	}
	for _, item := range r.Behaviours {
		group(item.Key).Behaviours = append(group(item.Key).Behaviours, item)
	}
	for _, item := range r.Properties {
		group(item.Key).Properties = append(group(item.Key).Properties, item)
	}
	for _, item := range r.SetAside {
		group(item.Key).SetAside = append(group(item.Key).SetAside, item)
	}
	for _, item := range r.Placements {
		group(item.Key).Placements = append(group(item.Key).Placements, item)
	}
	for _, item := range r.Audits {
		group(item.Key).Audits = append(group(item.Key).Audits, item)
	}
	for _, item := range r.Surveys {
		group(item.Key).Surveys = append(group(item.Key).Surveys, item)
	}
	for _, item := range r.Challenges {
		group(item.Key).Challenges = append(group(item.Key).Challenges, item)
	}
	for _, item := range r.Reviews {
		group(item.Key).Reviews = append(group(item.Key).Reviews, item)
	}
	return groups
}
