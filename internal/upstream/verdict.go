package upstream

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"speca/internal/record"
)

// audit is an item of 03.
type audit struct {
	PropertyID     string    `json:"property_id"`
	CheckID        string    `json:"check_id"`
	ChecklistID    string    `json:"checklist_id"`
	Classification string    `json:"classification"`
	Verdict        string    `json:"verdict"`
	CodePath       string    `json:"code_path"`
	CodeScope      codeScope `json:"code_scope"`
	Trace          string    `json:"proof_trace"`
	Summary        string    `json:"summary"`
	Attack         string    `json:"attack_scenario"`
	Proof          struct {
		Claim      string `json:"claim"`
		Evidence   string `json:"evidence"`
		Confidence string `json:"confidence"`
		Gap        string `json:"proof_gap"`
	} `json:"proof_attempt"`
}

// review is an item of 04.
type review struct {
	PropertyID       string              `json:"property_id"`
	CheckID          string              `json:"check_id"`
	FindingID        string              `json:"finding_id"`
	ReviewVerdict    string              `json:"review_verdict"`
	Verdict          string              `json:"verdict"`
	Classification   string              `json:"original_classification"`
	AdjustedSeverity string              `json:"adjusted_severity"`
	Severity         string              `json:"severity"`
	Notes            string              `json:"reviewer_notes"`
	SpecReference    string              `json:"spec_reference"`
	Gates            []record.GateResult `json:"gate_results"`
}

// appendTo turns what the phases said of one property into our records.
func (e *entry) appendTo(records *record.Records) {
	v := cmp.Or(e.review, &review{})
	// 04 repeats enough of 03 to stand without it, but for the location.
	a := cmp.Or(e.audit, &audit{Classification: v.Classification})
	p := cmp.Or(e.derived, e.resolved, &property{Text: v.SpecReference}).record(e.id)
	var scope record.CodeScope
	if e.resolved != nil {
		scope, p.Severity = e.resolved.CodeScope.record(), cmp.Or(p.Severity, severity(e.resolved.Severity))
	}

	item := record.AuditItem{PropertyID: e.id, Proof: record.ProofAttempt{
		Claim: a.Proof.Claim, Evidence: cmp.Or(a.Trace, a.Proof.Evidence, a.Summary),
		Confidence: spelled[record.Confidence](a.Proof.Confidence), Gap: a.Proof.Gap,
	}}
	verdict, adjusted := v.verdict(), severity(cmp.Or(v.AdjustedSeverity, v.Severity))
	switch class := fold(cmp.Or(a.Classification, a.Verdict)); {
	case verdict != "" && verdict != record.PassThrough,
		class == "vulnerability", class == "potentialvulnerability", class == "vulnerable", class == "finding":
		item.Verdict = record.Finding
	case class == "informational":
		item.Verdict, verdict, adjusted = record.Finding, record.Downgraded, record.Informational
		p.Severity = cmp.Or(p.Severity, adjusted)
	case class == "notavulnerability", class == "safe", class == "nofinding":
		item.Verdict = record.NoFinding
	case class == "outofscope":
		scope.Status, scope.Reason = record.OutOfScope, cmp.Or(item.Proof.Evidence, scope.Reason, "out of scope")
	case class != "" && class != "skipped":
		item.Verdict = record.Uncertain
	}

	at := a.location(scope)
	if at.File != "" {
		item.Citations = []record.Citation{{Location: at}}
	}
	reviewed := record.ReviewItem{PropertyID: e.id, Verdict: verdict, Severity: adjusted}
	if item.Verdict == record.Finding {
		gap := cmp.Or(item.Proof.Gap, item.Proof.Evidence)
		reviewed.FindingID, reviewed.Gates, reviewed.Impact = cmp.Or(v.FindingID, record.ID("FIND", e.id)), v.gates(), v.Notes
		item.Candidates = []record.Candidate{{
			ID: reviewed.FindingID, Title: headline(cmp.Or(gap, v.Notes, p.Description, e.id)), Gap: gap, Path: a.Attack,
			Citations: []record.Citation{{Location: at}},
		}}
	}

	records.Properties = append(records.Properties, p)
	if scope.Status != "" {
		records.Resolutions = append(records.Resolutions, record.Resolution{PropertyID: e.id, CodeScope: scope})
	}
	if item.Verdict != "" {
		records.Audits = append(records.Audits, item)
	}
	if verdict != "" {
		records.Reviews = append(records.Reviews, reviewed)
	}
}

var codePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^:\s]*[./][^:\s]*)(?:::(.*?))??(?:::?L?(\d+)(?:-L?(\d+))?\b.*)?$`)
})

// location reads "file::Symbol::L10-20" and its shorter forms, and failing that takes 02c's first place.
func (a *audit) location(scope record.CodeScope) record.Location {
	if match := codePath().FindStringSubmatch(strings.TrimSpace(a.CodePath)); match != nil && match[1] != "N/A" {
		start, _ := strconv.Atoi(match[3]) // none is line 0: unknown
		end, _ := strconv.Atoi(match[4])
		return record.Location{File: inTarget(match[1]), Symbol: match[2], Lines: record.LineRange{Start: start, End: max(start, end)}}
	}
	if known := slices.Concat(a.CodeScope.record().Locations, scope.Locations); len(known) > 0 {
		return known[0]
	}
	return record.Location{}
}

// verdict hands to a person what it cannot read.
func (v *review) verdict() record.Verdict {
	text := cmp.Or(v.ReviewVerdict, v.Verdict)
	if text == "" {
		return ""
	}
	return cmp.Or(spelled[record.Verdict](text), record.NeedsManualReview)
}

var gateInNotes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bgate \d+ \(([^)]*)\)\W*(pass)?`)
})

// gates finds the gate that rejected a finding, which real files name only in
// their notes: the first there that is not said to have passed. Gates are known
// by name, since older runs had five and numbered them otherwise.
func (v *review) gates() []record.GateResult {
	if v.Gates != nil || v.verdict() != record.DisputedFP {
		return v.Gates
	}
	for _, match := range gateInNotes().FindAllStringSubmatch(v.Notes, -1) {
		if match[2] == "" {
			gate := record.Gate(strings.ReplaceAll(strings.ToLower(match[1]), " ", "_"))
			if gate == "scope" {
				gate = record.ScopeCheck
			}
			return []record.GateResult{{Gate: gate, Reason: v.Notes}}
		}
	}
	return nil
}

// headline makes a title, which the original's findings lack, from a text's first sentence.
func headline(text string) string {
	const limit = 100
	sentence, _, _ := strings.Cut(text, ". ")
	sentence = strings.TrimSuffix(strings.TrimSpace(sentence), ".")
	if len(sentence) <= limit {
		return sentence
	}
	if space := strings.LastIndexByte(sentence[:limit], ' '); space > 0 {
		return sentence[:space] + "…"
	}
	return strings.ToValidUTF8(sentence[:limit], "") + "…"
}
