// Package rq1 measures findings against the judged issues of an audit contest.
package rq1

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"speca/internal/bench/match"
	"speca/internal/bench/runs"
	"speca/internal/bench/sheet"
	"speca/internal/plain"
	"speca/internal/record"
)

// Issue is a report to the contest, with the judges' verdict on it.
type Issue struct {
	match.Item
	// Severity is in lower case, and a key of earns.
	Severity string
}

// ValidSeverities are those of the issues that a contest pays for.
var ValidSeverities = []string{"critical", "high", "medium", "low"}

// earns gives the label of a finding that matches an issue of each severity.
var earns = map[string]Label{
	"critical": TP, "high": TP, "medium": TP, "low": TP,
	"info": TPInfo, "informational": TPInfo, "potential-info": PotentialInfo, "invalid": FPInvalid,
}

// ReadIssues reads a contest's ground truth.
func ReadIssues(path string) ([]Issue, error) {
	rows, err := sheet.Read(path, "number", "title", "description", "submitted_severity")
	if err != nil {
		return nil, err
	}
	issues := make([]Issue, len(rows))
	seen := map[string]bool{}
	for i, row := range rows {
		issue := Issue{
			Item:     match.Item{ID: sheet.Serial(row.Get("number")), Title: row.Get("title"), Text: row.Get("description")},
			Severity: strings.ToLower(row.Get("submitted_severity")),
		}
		if issue.ID == "" || seen[issue.ID] {
			return nil, row.Errorf("the number %q is empty or used twice; each issue needs its own", issue.ID)
		}
		if earns[issue.Severity] == "" {
			return nil, row.Errorf("submitted_severity is %q, not Critical, High, Medium, Low, Info, potential-info or Invalid", issue.Severity)
		}
		issues[i], seen[issue.ID] = issue, true
	}
	return issues, nil
}

var gateName = regexp.MustCompile(`Gate \d+ \(([^)]+)\)`)

// ReadFindings reads a findings.json: the published findings of several
// targets, each joined with its review.
func ReadFindings(path string) ([]runs.Finding, error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var stored []struct {
		Repo    string         `json:"repo"`
		ID      string         `json:"property_id"`
		Proof   string         `json:"proof_trace"`
		Attack  string         `json:"attack_scenario"`
		Verdict record.Verdict `json:"review_verdict"`
		Notes   string         `json:"reviewer_notes"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("%s is not a list of findings: %w", path, err)
	}
	findings := make([]runs.Finding, len(stored))
	for i, f := range stored {
		if f.ID == "" || f.Proof == "" {
			return nil, fmt.Errorf("%s: finding %d needs a property_id and a proof_trace", path, i+1)
		}
		findings[i] = runs.Finding{Item: match.Item{ID: f.ID, Text: f.Proof + "\n" + f.Attack}, Repo: f.Repo, PropertyID: f.ID, Verdict: f.Verdict}
		if f.Verdict == record.DisputedFP {
			if gate := gateName.FindStringSubmatch(f.Notes); gate != nil {
				findings[i].DroppedBy = strings.ReplaceAll(strings.ToLower(gate[1]), " ", "_")
			}
			findings[i].DroppedBy = cmp.Or(findings[i].DroppedBy, "review")
		}
	}
	return findings, nil
}
