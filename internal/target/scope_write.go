package target

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"speca/internal/record"
)

// The levels of a trust assumption.
const (
	Trusted     = "TRUSTED"
	SemiTrusted = "SEMI_TRUSTED"
	Untrusted   = "UNTRUSTED"
)

// DefaultScope takes in all the code, with a trust model and a rubric that name no domain.
func DefaultScope() record.Scope {
	return record.Scope{
		Trust: []record.TrustAssumption{
			{Name: "outside input", Level: Untrusted, Description: "Whatever comes from another party: messages, requests, replies, files and stored data that they wrote. It may be malformed, repeated, reordered, withheld or very large."},
			{Name: "users and peers", Level: Untrusted, Description: "Any party without administrative rights, signed in or not. Several may act together, and each may use its own rights in any order."},
			{Name: "data passed to the public interface", Level: Untrusted, Description: "A program that uses this code follows its documentation, but the data that it passes on may come from an attacker."},
			{Name: "operator", Level: Trusted, Description: "Whoever builds, configures and administers the system, and the configuration and keys that they supply. They are not malicious, and may use any documented setting."},
			{Name: "platform", Level: Trusted, Description: "The compiler, runtime, operating system and libraries behave as documented, including the errors that they document."},
		},
		Rubric: []record.SeverityRule{
			{Severity: record.Critical, Description: "An untrusted party, with no special conditions, takes control of the system, or causes widespread loss that cannot be undone.",
				Examples: []string{"Running code of the attacker's choice", "Bypassing authentication altogether", "Taking secret keys, or anybody's assets"}},
			{Severity: record.High, Description: "An untrusted party breaks a security guarantee or stops the service, under conditions that are usual or that they can bring about.",
				Examples: []string{"Forged or invalid data is accepted as valid", "Reading or changing what belongs to another party", "Memory corruption", "A crash, hang or exhaustion of memory from a small input"}},
			{Severity: record.Medium, Description: "The harm is limited or temporary, or it needs conditions that the attacker does not control.",
				Examples: []string{"Two conforming parties read the same data differently", "A limit can be exceeded", "Denial of service that takes sustained effort"}},
			{Severity: record.Low, Description: "A departure from the specification that weakens a defence, with little or no harm shown.",
				Examples: []string{"Malformed input is tolerated that others rely on being refused", "An error hides an attack from the caller"}},
			{Severity: record.Informational, Description: "No effect on security.",
				Examples: []string{"A recommendation that is not followed", "An ambiguity in the specification"}},
		},
	}
}

// WithDefaults supplies a missing trust model or rubric, and puts the rubric in order.
func WithDefaults(scope record.Scope) record.Scope {
	if len(scope.Trust) == 0 {
		scope.Trust = DefaultScope().Trust
	}
	if len(scope.Rubric) == 0 {
		scope.Rubric = DefaultScope().Rubric
	}
	scope.Rubric = slices.SortedStableFunc(slices.Values(scope.Rubric), func(a, b record.SeverityRule) int { return b.Severity.Rank() - a.Severity.Rank() })
	return scope
}

// EncodeScope writes a scope as a BUG_BOUNTY_SCOPE.json for a person to edit.
func EncodeScope(scope record.Scope) []byte {
	type trust struct {
		Level       string `json:"trust_level"`
		Description string `json:"description"`
	}
	type rule struct {
		Description string   `json:"description"`
		Examples    []string `json:"examples,omitempty"`
	}
	var trusts, rules members
	for _, assumption := range scope.Trust {
		trusts.add(assumption.Name, trust{assumption.Level, assumption.Description})
	}
	for _, r := range scope.Rubric {
		rules.add(string(r.Severity), rule{r.Description, r.Examples})
	}
	list := func(parts ...[]string) []string { return append([]string{}, slices.Concat(parts...)...) }
	var file members
	file.add("format_version", record.FormatVersion)
	file.add("program_name", scope.Program)
	file.add("in_scope", list(asPaths(scope.InPaths), scope.InProse))
	file.add("out_of_scope", list(asPaths(scope.OutPaths), scope.OutProse))
	file.add("trust_assumptions", trusts)
	file.add("severity_classification", rules)
	file.add("known_issues", list(scope.KnownIssues))
	file.add("scope_notes", list(scope.Notes))
	return encode(file)
}

// asPaths marks those patterns that would be read back as prose.
func asPaths(patterns []string) []string {
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		if !isPath(pattern) || strings.Contains(pattern, " ") {
			patterns[i] = "./" + pattern
		}
	}
	return patterns
}

// EncodeInfo writes a TARGET_INFO.json.
func EncodeInfo(info record.TargetInfo) []byte {
	info.FormatVersion = record.FormatVersion
	return encode(info)
}

// members is a JSON object that keeps its order.
type members [][]byte

func (m *members) add(key string, value any) {
	*m = append(*m, slices.Concat(encode(key), []byte(":"), encode(value)))
}

func (m members) MarshalJSON() ([]byte, error) {
	return slices.Concat([]byte("{"), bytes.Join(m, []byte(",")), []byte("}")), nil
}

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // text, numbers and lists of them always encode
	return out.Bytes()
}
