package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"speca/internal/finding"
	"speca/internal/record"
)

// crossCheck gives each target a property for every fault confirmed in another:
// implementations of one specification tend to go wrong in the same places.
func (r *run) crossCheck() {
	if len(r.sessions) < 2 {
		return
	}
	offers := make([][]record.Property, len(r.sessions))
	for i, s := range r.sessions {
		offers[i] = s.confirmedFaults()
	}
	for i, s := range r.sessions {
		siblings := slices.Concat(slices.Concat(offers[:i]...), slices.Concat(offers[i+1:]...))
		if !slices.EqualFunc(siblings, s.siblings, func(a, b record.Property) bool { return a.Key == b.Key }) {
			s.siblings = siblings
			s.forget(record.Derive)
		}
	}
}

// confirmedFaults words the target's own confirmed findings as properties of other targets.
func (s *session) confirmedFaults() []record.Property {
	results := &record.Results{Spec: *s.spec.Specification}
	for _, phase := range s.phases() {
		results.Append(s.plan(phase).Done)
	}
	var properties []record.Property
	for _, fault := range finding.Collect([]*record.Results{results}, finding.Triage{}).Findings {
		for member := range fault.Members() {
			if member.Verdict.Confirmed() && member.Property.Origin != record.Sibling {
				properties = append(properties, s.asProperty(member))
				break
			}
		}
	}
	slices.SortFunc(properties, func(a, b record.Property) int { return strings.Compare(a.ID, b.ID) })
	return properties
}

func (s *session) asProperty(fault finding.Finding) record.Property {
	property := *fault.Property
	property.ID, property.Origin, property.Severity = record.ID("PROP", s.name, fault.ID), record.Sibling, fault.Severity
	property.Description = fmt.Sprintf("%s In particular, it is free of this fault of another implementation (%s): %s. %s",
		property.Description, s.name, fault.Title, fault.Gap)
	property.SearchWords = append(slices.Clone(property.SearchWords), fault.Anchor().Symbol)
	property.Key = record.Digest(property.ID, property.Description)
	return property
}
