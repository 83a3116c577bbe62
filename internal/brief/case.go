package brief

import (
	"fmt"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
)

// Case is a candidate finding on its way through challenge and review.
type Case struct {
	record.Candidate
	Property record.Property
	// Author is who made the claim, and so may not judge it.
	Author string
	// Opinion is what the challenge said of the claim, once it has stood.
	Opinion string
}

// Property renders a property with the statement that it rests on.
func (s *Spec) Property(p record.Property) string {
	text := fmt.Sprintf("%s (%s, binds: %s)\n  %s\n", p.ID, p.Level, p.Role, plain.Line(p.Description))
	if passage, ok := s.Passages[p.Covers]; ok {
		statement := passage.Statement
		source := plain.Line(statement.Quote)
		if statement.Form == record.Function && statement.Name != "" {
			source = "the definition of " + statement.Name
		}
		text += fmt.Sprintf("  From %s, %s: %s\n", statement.Spec, statement.Section, source)
	}
	return text
}

// Claim renders what a case asserts and the lines it points to, without its author's reasoning.
func (s *Spec) Claim(c Case) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n  Claim: %s\n", c.ID, plain.Line(c.Title), plain.Line(c.Gap))
	for _, citation := range c.Citations {
		fmt.Fprintf(&text, "  Points to: %s in %s: %s\n", citation.Location, citation.Symbol, plain.Line(citation.Text))
	}
	text.WriteString("  Said to break " + s.Property(c.Property))
	return text.String()
}

// SectionsOf returns the sections that the properties come from.
func (s *Spec) SectionsOf(properties ...record.Property) []*record.Section {
	var sections []*record.Section
	for _, property := range properties {
		if passage, ok := s.Passages[property.Covers]; ok {
			sections = append(sections, passage.Section)
		}
	}
	return sections
}

// Docket is what a task needs to know of a batch of cases as a whole.
type Docket struct {
	IDs        []string
	Properties []record.Property
	// Cited lists the first citation of every case, and then the others.
	Cited    []record.Location
	Severity record.Severity
	Author   string
}

// NewDocket sums up cases that have one author.
func NewDocket(cases []Case) Docket {
	docket := Docket{Author: cases[0].Author}
	var supporting []record.Location
	for _, c := range cases {
		docket.IDs = append(docket.IDs, c.ID)
		docket.Properties = append(docket.Properties, c.Property)
		docket.Cited = append(docket.Cited, c.Citations[0].Location)
		for _, citation := range c.Citations[1:] {
			supporting = append(supporting, citation.Location)
		}
	}
	docket.Cited = append(docket.Cited, supporting...)
	docket.Severity = Worst(docket.Properties)
	return docket
}

// Worst is the highest severity among properties.
func Worst(properties []record.Property) record.Severity {
	var worst record.Severity
	for _, property := range properties {
		if property.Severity.Rank() > worst.Rank() {
			worst = property.Severity
		}
	}
	return worst
}

// CodeRoom is how many bytes of code the cases are worth showing.
func (d Docket) CodeRoom() int { return 8<<10 + 4<<10*len(d.IDs) }
