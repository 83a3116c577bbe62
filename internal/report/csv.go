package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"speca/internal/finding"
	"speca/internal/plain"
)

// writeCSV gives a row to every report of every fault. The rows of one fault share a rank.
func writeCSV(w io.Writer, audit *finding.Audit, _ Options) error {
	rows := [][]string{{
		"rank", "target", "finding_id", "property_id", "origin", "severity", "verdict", "standing", "file", "line", "symbol", "title",
		"source", "requirement", "property", "proof_gap", "attack_path", "impact", "gates", "dropped_by", "drop_reason", "triage", "same_fault_as",
	}}
	for rank, leader := range audit.Findings {
		sameAs := ""
		for f := range leader.Members() {
			j := f.JSON()
			row := []string{
				strconv.Itoa(rank + 1), j.Target, j.FindingID, j.PropertyID, string(j.Origin), string(j.Severity), string(j.Verdict), j.Standing,
				j.File, strconv.Itoa(j.Line), j.Symbol, j.Title, j.Source, j.Requirement, j.Property, j.Gap, j.Path, j.Impact,
				gatesText(f), j.DroppedBy, j.DropReason, f.TriageText(), sameAs,
			}
			for i, text := range row {
				row[i] = cell(text)
			}
			rows, sameAs = append(rows, row), leader.ID
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cell keeps a spreadsheet from reading text as a formula.
func cell(text string) string {
	text = plain.Line(text)
	if strings.IndexAny(text, "=+-@=+-@") == 0 {
		text = "'" + text
	}
	// Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
	return afterSemicolon.Replace(text)
}

var afterSemicolon = strings.NewReplacer(";=", ";'=", ";+", ";'+", ";-", ";'-", ";@", ";'@")
