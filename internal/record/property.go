package record

import "cmp"

// Behaviour is what 01b found in one section.
type Behaviour struct {
	SectionID string `json:"spec_section_id"`
	SpecText  string `json:"spec_text"`
	// Subgraph is empty, and MermaidFile too, for a section that describes no behaviour.
	Subgraph    Subgraph `json:"subgraph"`
	MermaidFile string   `json:"mermaid_file"` // relative to the output directory
	Key         string   `json:"key"`
}

// Subgraph is the state machine of a section.
type Subgraph struct {
	States      []string     `json:"states"`
	Transitions []Transition `json:"transitions"`
	Invariants  []string     `json:"invariants"` // each as "INV-001: text"
}

// Empty reports whether the subgraph says nothing.
func (g Subgraph) Empty() bool { return len(g.States)+len(g.Invariants) == 0 }

// Transition is an edge of a Subgraph.
type Transition struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label"`
}

// Property is something that must be true of an implementation.
type Property struct {
	ID          string       `json:"property_id"`
	Type        PropertyType `json:"type"`
	Description string       `json:"description"`
	// Covers is the id of the statement; it is empty where no statement says it.
	Covers string `json:"covers"`
	Level  Level  `json:"level,omitempty"`
	// Role is the party that the property binds, such as "server", or "any".
	Role           string       `json:"role,omitempty"`
	Classification Threat       `json:"classification"`
	CWE            []string     `json:"cwe_related"`
	Severity       Severity     `json:"severity"`
	Reachability   Reachability `json:"reachability"`
	SearchWords    []string     `json:"search_words,omitempty"`
	Origin         Origin       `json:"origin"`
	Key            string       `json:"key,omitempty"`
}

// Completed fills the fields that were left unset, erring toward an audit.
func (p Property) Completed() Property {
	p.Type = cmp.Or(p.Type, Invariant)
	p.Level = cmp.Or(p.Level, Must)
	p.Role = cmp.Or(p.Role, "any")
	p.Severity = cmp.Or(p.Severity, Medium)
	p.Classification = cmp.Or(p.Classification, Tampering)
	p.CWE = append([]string{}, p.CWE...)
	p.Reachability = Reachability{
		Classification:     cmp.Or(p.Reachability.Classification, External),
		EntryPoints:        append([]string{}, p.Reachability.EntryPoints...),
		AttackerControlled: append([]string{}, p.Reachability.AttackerControlled...),
		BugBountyScope:     cmp.Or(p.Reachability.BugBountyScope, Included),
	}
	return p
}

// Origin says where a property came from.
type Origin string

// The origins of properties.
const (
	Derived  Origin = "derived"  // by 01e, from a statement
	Expert   Origin = "expert"   // from the user's --properties file
	Implied  Origin = "implied"  // by a survey of the code
	Compared Origin = "constant" // by comparing a named constant with the code's
	Sibling  Origin = "sibling"  // from a finding confirmed in another target
)

// PropertyType is the logical form of a property.
type PropertyType string

// The property types.
const (
	Invariant     PropertyType = "Invariant"
	Precondition  PropertyType = "Precondition"
	Postcondition PropertyType = "Postcondition"
	Assumption    PropertyType = "Assumption"
)

// Values lists the property types.
func (PropertyType) Values() []PropertyType {
	return []PropertyType{Invariant, Precondition, Postcondition, Assumption}
}

// UnmarshalText accepts a type in any case.
func (t *PropertyType) UnmarshalText(text []byte) error { return ParseEnum(t, text, t.Values()) }

// Threat is a STRIDE category.
type Threat string

// Tampering is the threat assumed where nobody has named one.
const Tampering Threat = "STRIDE_Tampering"

// Values lists the STRIDE categories.
func (Threat) Values() []Threat {
	return []Threat{
		"STRIDE_Spoofing", Tampering, "STRIDE_Repudiation",
		"STRIDE_InformationDisclosure", "STRIDE_DenialOfService", "STRIDE_ElevationOfPrivilege",
	}
}

// UnmarshalText accepts a category in any case.
func (t *Threat) UnmarshalText(text []byte) error { return ParseEnum(t, text, t.Values()) }

// Reachability says how an attacker could come to test a property.
type Reachability struct {
	Classification     Exposure `json:"classification"`
	EntryPoints        []string `json:"entry_points"`
	AttackerControlled []string `json:"attacker_controlled"`
	BugBountyScope     InScope  `json:"bug_bounty_scope"`
}

// Exposure is who can reach the code behind a property.
type Exposure string

// External is the exposure assumed where nobody has named one.
const External Exposure = "EXTERNAL"

// Values lists the exposures.
func (Exposure) Values() []Exposure { return []Exposure{"PUBLIC_API", External, "INTERNAL"} }

// UnmarshalText accepts an exposure in any case.
func (e *Exposure) UnmarshalText(text []byte) error { return ParseEnum(e, text, e.Values()) }

// InScope is 01e's reading of the scope. It drops nothing: only paths and gate 3 do.
type InScope string

// Included is the reading assumed where nobody has given one.
const Included InScope = "in_scope"

// Values lists the readings.
func (InScope) Values() []InScope { return []InScope{Included, "out_of_scope", "conditional"} }

// UnmarshalText accepts a reading in any case.
func (s *InScope) UnmarshalText(text []byte) error { return ParseEnum(s, text, s.Values()) }

// SetAside records why a statement has no property.
type SetAside struct {
	StatementID string      `json:"statement_id"`
	Reason      AsideReason `json:"reason"`
	// SameAs is the statement whose properties stand for a Restated one.
	SameAs string `json:"same_as,omitempty"`
	Key    string `json:"key"`
}

// AsideReason is why a statement needs no property.
type AsideReason string

// The reasons to set a statement aside.
const (
	Informative  AsideReason = "informative"
	NotCheckable AsideReason = "not_checkable"
	Optional     AsideReason = "optional"
	Restated     AsideReason = "restated"
)

// Values lists the reasons.
func (AsideReason) Values() []AsideReason {
	return []AsideReason{Informative, NotCheckable, Optional, Restated}
}

// UnmarshalText accepts a reason in any case.
func (r *AsideReason) UnmarshalText(text []byte) error { return ParseEnum(r, text, r.Values()) }
