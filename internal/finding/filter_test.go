package finding

import (
	"strings"
	"testing"
)

var filterCases = map[string]string{
	"":                                   "confirmed unreviewed low harmless old withdrawn dead",
	"severity:high":                      "confirmed unreviewed dead",
	"SEVERITY: Low, info":                "low harmless",
	"verdict:confirmed_*":                "confirmed low old",
	"verdict:disputed-fp,withdrawn":      "withdrawn dead",
	"severity:high verdict:unreviewed":   "unreviewed",
	"prop:P-low OR prop:*old AND four":   "low old",
	"(prop:P-low or prop:*old) and four": "old",
	"NOT severity:high,critical":         "low harmless",
	"not not prop:p-low":                 "low",
	"prop:P-lo":                          "",
	"path:net":                           "unreviewed low",
	`path:.\net\wire\`:                   "low",
	"path:net*.go":                       "confirmed unreviewed low",
	`text:"limit, at"`:                   "low",
	"“rate limit”":                       "low",
	"f.go:85":                            "unreviewed",
	"operator":                           "dead",
	"repo:serv triage:none seven":        "confirmed",
	"repo:client":                        "",
}

func TestFilter(t *testing.T) {
	audit := mixed().collect(Triage{})
	for source, want := range filterCases {
		t.Run(source, func(t *testing.T) {
			filter, err := ParseFilter(source)
			if err != nil {
				t.Fatal(err)
			}
			wantIDs(t, audit.Select(filter), strings.Fields(want)...)
		})
	}
}

func TestFilterMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"severity:hgih":           `"hgih" is not one of`,
		"sevrity:high":            `"sevrity:" is not a key`,
		"path:":                   "needs a value",
		"(a OR b":                 `"(" is not closed`,
		"a)":                      `")" has no`,
		"a AND":                   "missing at the end",
		"OR a":                    `missing before "OR"`,
		"()":                      `missing before ")"`,
		`text:"a`:                 "quotation mark",
		strings.Repeat("(", 9999): "nested more than",
	} {
		if _, err := ParseFilter(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v, want %q", source, err, want)
		}
	}
}

// A filter that parses, and its negation, divide the findings between them.
func FuzzFilter(f *testing.F) {
	for source := range filterCases {
		f.Add(source)
	}
	audit := mixed().collect(Triage{})
	f.Fuzz(func(t *testing.T, source string) {
		filter, err := ParseFilter(source)
		if err != nil {
			return
		}
		opposite, err := ParseFilter("NOT (" + source + ")")
		if err != nil {
			return // it was empty, or is now nested too deeply
		}
		for _, finding := range audit.Findings {
			if filter(finding) == opposite(finding) {
				t.Fatalf("%q and its negation agree on %s", source, finding.ID)
			}
		}
	})
}
