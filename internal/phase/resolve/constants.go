package resolve

import (
	"fmt"
	"strings"

	"speca/internal/code"
	"speca/internal/phase/resolve/constant"
	"speca/internal/record"
)

// Constants gives a finding for each constant whose value in the code is not the specification's.
func (r *Resolver) Constants() []record.AuditItem {
	var items []record.AuditItem
	reported := map[code.Symbol]bool{} // a specification may repeat a constant
	for _, comparison := range constant.Compare(r.index, r.spec, r.scope) {
		if comparison.Outcome == constant.Differs && !reported[comparison.Symbols[0]] {
			reported[comparison.Symbols[0]] = true
			items = append(items, r.mismatch(comparison))
		}
	}
	return items
}

func (r *Resolver) mismatch(c constant.Comparison) record.AuditItem {
	statement, symbol := c.Statement, c.Symbols[0]
	var citations []record.Citation
	var values []string
	for _, symbol := range c.Symbols[:min(len(c.Symbols), maxPrimary)] {
		citations, values = append(citations, r.cite(symbol)), append(values, symbol.Value)
	}
	key := record.Digest("constant", statement.ID, symbol.File, symbol.Qualified(), c.Want.String(), c.Got.String())
	property := &record.Property{
		ID: record.ID("PROP", statement.ID, string(record.Compared)), Type: record.Invariant,
		Description: fmt.Sprintf("%s is %s.", statement.Name, spelled(statement.Value, c.Want)),
		Covers:      statement.ID, Level: statement.Level, Role: "any",
		Classification: record.Tampering, CWE: []string{"CWE-1068"}, Severity: record.Medium,
		Reachability: record.Reachability{
			Classification: record.External, EntryPoints: []string{}, AttackerControlled: []string{}, BugBountyScope: record.Included,
		},
		Origin: record.Compared, Key: key,
	}
	gap := fmt.Sprintf("The specification gives %s the value %s, but %s in %s is %s.",
		statement.Name, spelled(statement.Value, c.Want), symbol.Qualified(), symbol.File, spelled(symbol.Value, c.Got))
	return record.AuditItem{
		PropertyID: property.ID, Verdict: record.Finding, Property: property, Citations: citations, Key: key,
		Proof: record.ProofAttempt{
			Claim: property.Description, Confidence: record.Sure, Gap: gap,
			Evidence: "The source defines this name only as " + strings.Join(values, " and as ") + ".",
		},
		Candidates: []record.Candidate{{
			ID:    record.ID("FIND", statement.ID, symbol.File, symbol.Qualified()),
			Title: fmt.Sprintf("%s is %s, not %s", symbol.Name, c.Got, c.Want),
			Gap:   gap, Path: "Any input that is handled by code using this constant.", Citations: citations,
		}},
	}
}

// spelled gives a value as written and, if that is not plain, in decimal.
func spelled(written string, value fmt.Stringer) string {
	if written == value.String() {
		return written
	}
	return fmt.Sprintf("%s (= %s)", written, value)
}

// cite quotes a symbol's lines.
func (r *Resolver) cite(symbol code.Symbol) record.Citation {
	text, _ := r.index.Tree.Read(symbol.File) // a file that has just gone leaves the place without its text
	lines := strings.Split(string(text), "\n")
	end := min(symbol.Lines.End, len(lines))
	return record.Citation{Location: symbol.Location(""), Text: strings.Join(lines[min(symbol.Lines.Start-1, end):end], "\n")}
}
