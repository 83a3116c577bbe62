package fake

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"speca/internal/evidence"
	"speca/internal/phase/audit"
	"speca/internal/phase/derive"
	"speca/internal/phase/extract"
	"speca/internal/phase/resolve"
	"speca/internal/phase/review"
	"speca/internal/record"
)

// Fault marks a line of code that the stand-in reports as a finding, so that
// tests can take a finding through every phase. It judges nothing else.
const Fault = "FAKE-FAULT"

// Answer gives a well-formed answer to the task whose prompt is in system: a
// property for each statement, a proof that holds for each property, and so on.
func Answer(system, input string) json.RawMessage {
	_, heading, _ := strings.Cut(system, "# Task: ")
	kind, _, _ := strings.Cut(heading, "\n")
	switch kind {
	case extract.Kind.Name:
		return encode(subgraphs(input))
	case derive.Kind.Name:
		return encode(properties(input))
	case resolve.Locate.Name:
		return placements(input)
	case audit.ProveKind.Name:
		return encode(proofs(input))
	case audit.SurveyKind.Name:
		return encode(audit.SurveyAnswer{Examined: "Nothing.", Findings: []audit.Discovery{}})
	case audit.ChallengeKind.Name:
		return encode(opinions(input))
	case review.Kind.Name:
		return encode(reviews(input))
	}
	return json.RawMessage(`{"reply":"The stand-in model judges nothing.","diff":""}`)
}

func encode[T any](answer T) json.RawMessage {
	encoded, _ := json.Marshal(answer) // plain structs
	return encoded
}

var (
	sectionMark   = regexp.MustCompile(`\[(SEC-[0-9a-f]+)\]\n`)
	statementMark = regexp.MustCompile(`\[(ST-[0-9a-f]+)\] ([^\[\n]*)`)
)

func subgraphs(input string) (answer extract.Answer) {
	for _, mark := range sectionMark.FindAllStringSubmatch(input, -1) {
		answer.Sections = append(answer.Sections, extract.Entry{
			SectionID: mark[1], States: []string{"waiting", "done"},
			Transitions: []record.Transition{{From: "waiting", To: "done", Label: "input [valid]"}}, Invariants: []string{"Done is final."},
		})
	}
	return answer
}

func properties(input string) derive.Answer {
	answer := derive.Answer{SetAside: []derive.Aside{}}
	for _, mark := range statementMark.FindAllStringSubmatch(input, -1) {
		answer.Properties = append(answer.Properties, derive.Entry{
			Covers: mark[1], Role: "any", Description: "As written: " + mark[2], Level: derive.Force(record.Must),
			Type: record.Invariant, Threat: record.Tampering, CWE: []string{"CWE-20"}, Severity: record.Medium,
			Exposure: record.External, EntryPoints: []string{}, AttackerControlled: []string{}, Scope: record.Included, SearchWords: []string{},
		})
	}
	return answer
}

// ids lists the ids with the given prefix that begin a line.
func ids(input, prefix string) []string {
	var found []string
	for line := range strings.Lines(input) {
		if length := len(record.ID(prefix)); strings.HasPrefix(line, prefix+"-") && len(line) >= length {
			found = append(found, line[:length])
		}
	}
	return slices.Compact(found)
}

func placements(input string) json.RawMessage {
	var entries []string
	for _, id := range ids(input, "PROP") {
		entries = append(entries, `{"property_id":"`+id+`","locations":[],"no_code":""}`)
	}
	return json.RawMessage(`{"properties":[` + strings.Join(entries, ",") + `]}`)
}

// proofs cites the first line shown for every property. The first property gets a finding if a line is marked.
func proofs(input string) (answer audit.ProveAnswer) {
	answer.Others = []audit.Discovery{}
	first, marked := shownLine(input, ""), shownLine(input, Fault)
	for i, id := range ids(input, "PROP") {
		proof := audit.Proof{PropertyID: id, Evidence: first, Argument: "Not judged.", Findings: []audit.Flaw{}, Verdict: audit.Holds, Confidence: "LOW"}
		if len(first) == 0 {
			proof.Verdict = audit.Undecided
		} else if i == 0 && len(marked) > 0 {
			proof.Verdict = audit.HasGap
			proof.Findings = []audit.Flaw{{Evidence: marked, Title: "A line is marked as faulty", Gap: "The mark says so.", Path: "Any input."}}
		}
		answer.Properties = append(answer.Properties, proof)
	}
	return answer
}

// shownLine cites the first numbered line that is long enough to quote, and contains text or else is code.
func shownLine(input, text string) []evidence.Claim {
	file := ""
	for line := range strings.Lines(input) {
		if name, ok := strings.CutPrefix(line, "File: "); ok {
			file = name[:max(0, strings.LastIndex(name, " ("))]
		} else if number, code, ok := strings.Cut(line, "| "); ok && file != "" && strings.Contains(code, text) {
			if n, err := strconv.Atoi(number); err == nil && len(strings.TrimSpace(code)) >= 12 && len(code) < 200 &&
				(text != "" || evidence.Substantial([]record.Citation{{Text: code}})) {
				return []evidence.Claim{{File: file, Line: n, Quote: strings.TrimSpace(code)}}
			}
		}
	}
	return []evidence.Claim{}
}

func opinions(input string) (answer audit.ChallengeAnswer) {
	for _, id := range ids(input, "FIND") {
		answer.Findings = append(answer.Findings, audit.Opinion{FindingID: id, Evidence: []evidence.Claim{}, Reason: "Not judged.", Verdict: audit.Stands})
	}
	return answer
}

func reviews(input string) (answer review.Answer) {
	for _, id := range ids(input, "FIND") {
		entry := review.Entry{FindingID: id, Impact: "Not judged.", Effect: "plausible", Severity: record.Medium, Origin: "unknown"}
		entry.DeadCode.Evidence, entry.DeadCode.Reason, entry.DeadCode.Result = []evidence.Claim{}, "Not judged.", "pass"
		entry.TrustBoundary.Evidence, entry.TrustBoundary.Reason, entry.TrustBoundary.Result = []evidence.Claim{}, "Not judged.", "pass"
		entry.Scope.Reason, entry.Scope.Result = "Not judged.", "pass"
		answer.Findings = append(answer.Findings, entry)
	}
	return answer
}
