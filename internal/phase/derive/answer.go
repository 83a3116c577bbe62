package derive

import (
	"slices"
	"strconv"
	"strings"

	"speca/internal/record"
	"speca/internal/task"
)

// Answer is the model's answer.
type Answer struct {
	Properties []Entry `json:"properties"`
	SetAside   []Aside `json:"set_aside"`
}

// Entry is a property as the model writes it.
type Entry struct {
	Covers             string              `json:"covers"`
	Role               string              `json:"role"`
	Description        string              `json:"description"`
	Level              Force               `json:"level"`
	Type               record.PropertyType `json:"type"`
	Threat             record.Threat       `json:"threat"`
	CWE                []string            `json:"cwe" jsonschema:"one or two ids, such as CWE-20"`
	Severity           record.Severity     `json:"severity"`
	Exposure           record.Exposure     `json:"exposure"`
	EntryPoints        []string            `json:"entry_points"`
	AttackerControlled []string            `json:"attacker_controlled"`
	Scope              record.InScope      `json:"scope"`
	SearchWords        []string            `json:"search_words"`
}

// Aside sets statements aside for one reason.
type Aside struct {
	Statements []string           `json:"statements"`
	Reason     record.AsideReason `json:"reason"`
	SameAs     string             `json:"same_as"`
}

// Force is the level of a property. None is a MAY, since breaking a MAY is no finding.
type Force record.Level

// Values lists the levels that a property can have.
func (Force) Values() []Force { return []Force{Force(record.Must), Force(record.Should)} }

// UnmarshalText accepts a level in any case.
func (f *Force) UnmarshalText(text []byte) error { return record.ParseEnum(f, text, f.Values()) }

// accept demands that every statement is covered or set aside, and not both.
func accept(subjects []subject, answer Answer, faults *task.Faults) (records record.Records) {
	entries, asides := map[string][]Entry{}, map[string]Aside{}
	asked := func(id string) bool {
		known := slices.ContainsFunc(subjects, func(s subject) bool { return s.Statement.ID == id })
		if !known {
			faults.Addf("%q is not a marked statement of this task", id)
		}
		return known
	}
	for _, entry := range answer.Properties {
		if asked(entry.Covers) {
			entries[entry.Covers] = append(entries[entry.Covers], entry)
		}
	}
	for _, aside := range answer.SetAside {
		for _, id := range aside.Statements {
			if asked(id) {
				asides[id] = aside
			}
		}
	}
	for _, s := range subjects {
		id := s.Statement.ID
		aside, isAside := asides[id]
		switch covered := len(entries[id]) > 0; {
		case covered && isAside:
			faults.Addf("%s has a property and is set aside as well", id)
		case covered:
			records.Properties = append(records.Properties, properties(s, entries[id], faults)...)
		case !isAside:
			faults.Addf("%s has no property and is not set aside", id)
		case aside.Reason == record.Restated && len(entries[aside.SameAs]) == 0:
			faults.Addf("%s is set aside as restated, but same_as (%q) is no statement with a property in this answer", id, aside.SameAs)
		default:
			faults.Require(id, "reason", string(aside.Reason))
			if aside.Reason != record.Restated {
				aside.SameAs = ""
			}
			records.SetAside = append(records.SetAside, record.SetAside{StatementID: id, Reason: aside.Reason, SameAs: aside.SameAs, Key: s.key})
		}
	}
	return records
}

func properties(s subject, entries []Entry, faults *task.Faults) []record.Property {
	var result []record.Property
	seen := map[string]int{}
	for _, entry := range entries {
		faults.Require(entry.Covers, "description", entry.Description)
		faults.Require(entry.Covers, "level", string(entry.Level))
		faults.Require(entry.Covers, "type", string(entry.Type))
		faults.Require(entry.Covers, "severity", string(entry.Severity))
		property := entry.property(record.Derived)
		sort := property.Role + " " + string(property.Type)
		seen[sort]++
		property.ID, property.Key = record.ID("PROP", entry.Covers, sort, strconv.Itoa(seen[sort])), s.key
		result = append(result, property)
	}
	return result
}

func (e Entry) property(origin record.Origin) record.Property {
	property := record.Property{
		Type: e.Type, Description: e.Description, Covers: e.Covers, Level: record.Level(e.Level),
		Role: strings.ToLower(strings.TrimSpace(e.Role)), Classification: e.Threat, CWE: e.CWE, Severity: e.Severity,
		Reachability: record.Reachability{
			Classification: e.Exposure, EntryPoints: e.EntryPoints, AttackerControlled: e.AttackerControlled, BugBountyScope: e.Scope,
		},
		SearchWords: e.SearchWords, Origin: origin,
	}.Completed()
	if property.Level == record.Must && property.Severity == record.Informational {
		property.Severity = record.Low
	}
	return property
}
