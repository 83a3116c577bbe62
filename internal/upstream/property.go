package upstream

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"speca/internal/record"
)

// property is an item of 01e or 02c.
type property struct {
	PropertyID     string `json:"property_id"`
	OldID          string `json:"id"`
	Text           string `json:"text"`
	Description    string `json:"description"`
	Assertion      string `json:"assertion"`
	Type           string `json:"type"`
	Severity       string `json:"severity"`
	Classification string `json:"classification"`
	CWE            names  `json:"cwe_related"`
	Reachability   struct {
		Classification     string `json:"classification"`
		EntryPoints        names  `json:"entry_points"`
		AttackerControlled names  `json:"attacker_controlled"`
		Scope              string `json:"bug_bounty_scope"`
	} `json:"reachability"`
	CodeScope codeScope `json:"code_scope"`
}

func (p *property) id() string { return cmp.Or(p.PropertyID, p.OldID) }

// record leaves Covers empty: the original's names a subgraph, never a statement.
func (p *property) record(id string) record.Property {
	exposure, _, _ := strings.Cut(strings.ToLower(p.Reachability.Classification), "-")
	if exposure == "api" {
		exposure = "PUBLIC_API"
	}
	return record.Property{
		ID: id, Origin: record.Derived, Description: cmp.Or(p.Text, p.Description, p.Assertion),
		Type: spelled[record.PropertyType](p.Type), Severity: severity(p.Severity),
		Classification: spelled[record.Threat](p.Classification), CWE: p.CWE,
		Reachability: record.Reachability{
			Classification: spelled[record.Exposure](exposure), BugBountyScope: spelled[record.InScope](p.Reachability.Scope),
			EntryPoints: p.Reachability.EntryPoints, AttackerControlled: p.Reachability.AttackerControlled,
		},
	}
}

// codeScope lists its locations or, in the documentation, is one.
type codeScope struct {
	location
	Locations []location `json:"locations"`
	Status    string     `json:"resolution_status"`
	Error     string     `json:"resolution_error"`
}

type location struct {
	File   string    `json:"file"`
	Symbol string    `json:"symbol"`
	Lines  lineRange `json:"line_range"`
	Role   string    `json:"role"`
}

func (s codeScope) record() record.CodeScope {
	scope := record.CodeScope{Status: record.NotFound, Reason: s.Error}
	for _, l := range append(s.Locations, s.location) {
		if l.File == "" {
			continue
		}
		role := among(cmp.Or(l.Role, "primary"), record.Primary, record.Caller, record.Callee, record.State)
		scope.Status = record.Resolved
		scope.Locations = append(scope.Locations, record.Location{File: inTarget(l.File), Symbol: l.Symbol, Lines: record.LineRange(l.Lines), Role: role})
	}
	// "skipped" and "error" stay open: nothing says that they need no audit.
	scope.Status = cmp.Or(among(s.Status, record.SpecificationOnly, record.OutOfScope), scope.Status)
	return scope
}

// inTarget drops the directory that the original keeps the target in.
func inTarget(file string) string {
	if _, inside, ok := strings.Cut(file, "target_workspace/"); ok {
		return inside
	}
	return file
}

// lineRange is {start, end} or [start, end].
type lineRange record.LineRange

func (r *lineRange) UnmarshalJSON(data []byte) error {
	var pair [2]int
	if json.Unmarshal(data, &pair) == nil {
		*r = lineRange{pair[0], pair[1]}
	} else if err := json.Unmarshal(data, (*record.LineRange)(r)); err != nil {
		return err
	}
	r.Start = max(r.Start, 0)
	r.End = max(r.Start, r.End)
	return nil
}

// names is a list of strings or one string. The original also writes a boolean, which names nothing.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	var one string
	switch {
	case json.Unmarshal(data, new(bool)) == nil:
	case json.Unmarshal(data, &one) == nil:
		*n = names{one}
	default:
		return json.Unmarshal(data, (*[]string)(n))
	}
	return nil
}

func severity(text string) record.Severity {
	if strings.EqualFold(text, "info") {
		return record.Informational
	}
	return spelled[record.Severity](text)
}

// spelled returns the member of an enumeration that text spells, or none.
func spelled[E interface {
	~string
	Values() []E
}](text string) E {
	return among(text, E("").Values()...)
}

// among returns the value that text spells, in any case and however its words are joined.
func among[E ~string](text string, values ...E) E {
	if text == "" {
		return ""
	}
	if i := slices.IndexFunc(values, func(value E) bool { return strings.EqualFold(string(value), text) }); i >= 0 {
		return values[i]
	}
	for _, value := range values {
		if fold(string(value)) == fold(text) {
			return value
		}
	}
	return ""
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
