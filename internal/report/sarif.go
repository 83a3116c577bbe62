package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode/utf16"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
)

// GitHub's limits.
const (
	sarifMaxResults     = 25_000
	sarifMaxName        = 255
	sarifMaxDescription = 1024
)

// The part of SARIF 2.1.0 that GitHub code scanning reads. The tests check it
// against the official schema, whose validator would slow every start of speca.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Automation struct {
			ID string `json:"id"`
		} `json:"automationDetails"`
		Invocations [1]sarifInvocation `json:"invocations"`
		ColumnKind  string             `json:"columnKind"`
		Results     []sarifResult      `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifNotice `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotice struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifRule struct {
		ID         string    `json:"id"`
		Short      sarifText `json:"shortDescription"`
		Full       sarifText `json:"fullDescription"`
		Help       sarifText `json:"help"`
		Properties struct {
			Tags     []string `json:"tags"`
			Severity string   `json:"security-severity,omitempty"`
		} `json:"properties"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex int    `json:"ruleIndex"`
		sarifNotice
		Locations    []sarifLocation `json:"locations"`
		Related      []sarifLocation `json:"relatedLocations,omitempty"`
		Fingerprints struct {
			LineHash string `json:"primaryLocationLineHash"`
		} `json:"partialFingerprints"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
)

// writeSARIF writes a run for each target. GitHub ignores suppressions, so
// dismissed and dropped findings are left out.
func writeSARIF(w io.Writer, audit *finding.Audit, options Options) error {
	log := sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{}}
	for _, t := range audit.Targets {
		run := newSARIFRun(audit, t, options.Version)
		if len(run.Results) > sarifMaxResults {
			return fmt.Errorf("%s has %d findings and GitHub takes %d; narrow them with --filter", t.Name, len(run.Results), sarifMaxResults)
		}
		log.Runs = append(log.Runs, run)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(log)
}

func newSARIFRun(audit *finding.Audit, t *finding.Target, version string) sarifRun {
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Automation.ID = "speca/" + plain.Line(t.Name) + "/"
	driver, invocation := &run.Tool.Driver, &run.Invocations[0]
	*driver = sarifDriver{Name: "speca", Version: version, Rules: []sarifRule{}}
	notify := func(level, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotice{level, message(text)})
	}
	if invocation.Successful = t.Complete(); !invocation.Successful {
		notify("error", Incomplete(&finding.Audit{Targets: []*finding.Target{t}}))
	}
	for _, note := range caveats(t) {
		notify("note", note)
	}

	prefix, rules := "", map[string]int{}
	if t.Status.Commit != "" {
		prefix = Subdirectory(t.Root)
	}
	for _, f := range audit.Findings {
		switch {
		case f.Target != t || !f.Standing().Live():
		case f.Anchor().File == "": // GitHub refuses a whole file for one result without a place
			notify("error", "A finding has no location: "+f.Property.ID+" "+f.Title)
		default:
			if _, known := rules[f.ID]; !known {
				rules[f.ID] = len(driver.Rules)
				driver.Rules = append(driver.Rules, newSARIFRule(audit, f))
			}
			run.Results = append(run.Results, newSARIFResult(f, rules[f.ID], prefix))
		}
	}
	return run
}

// newSARIFRule makes a rule of each finding, since GitHub takes an alert's title
// and severity from its rule. A finding's id is the same on every run.
func newSARIFRule(audit *finding.Audit, f finding.Finding) sarifRule {
	var help markdown
	help.finding(audit, f, "#")
	title := cmp.Or(plain.Line(f.Title), f.ID)
	rule := sarifRule{
		ID:    f.ID,
		Short: sarifText{Text: clip(title, sarifMaxName)},
		Full:  sarifText{Text: clip(cmp.Or(plain.Line(f.Property.Description), title), sarifMaxDescription)},
		Help:  sarifText{Detail(audit, f, Style{}), help.text.String()},
	}
	rule.Properties.Tags = []string{"specification"}
	if f.Expert() {
		rule.Properties.Tags = append(rule.Properties.Tags, "expert")
	}
	if !f.Harmless() {
		rule.Properties.Tags = append(rule.Properties.Tags, "security")
		rule.Properties.Severity = [...]string{"", "", "2.0", "5.5", "8.0", "9.5"}[f.Severity.Rank()+1]
	}
	return rule
}

func newSARIFResult(f finding.Finding, rule int, prefix string) sarifResult {
	result := sarifResult{RuleID: f.ID, RuleIndex: rule}
	result.Message = message(fmt.Sprintf("%s (%s, %s) %s", cmp.Or(f.Gap, f.Title), f.Verdict, some(f.PropertyIDs(), 5), expertMark(f)))
	switch {
	case f.Severity == record.Low || f.Severity == record.Informational:
		result.Level = "note"
	case f.Severity.Rank() >= record.High.Rank():
		result.Level = "error"
	default:
		result.Level = "warning"
	}
	result.Fingerprints.LineHash = record.Digest(f.ID)[:16] + ":1"
	result.Locations = []sarifLocation{newSARIFLocation(0, prefix, f.Anchor())}
	for i, citation := range f.Citations[1:min(len(f.Citations), 100)] {
		result.Related = append(result.Related, newSARIFLocation(i+1, prefix, citation))
	}
	return result
}

func newSARIFLocation(id int, prefix string, citation record.Citation) sarifLocation {
	location := sarifLocation{ID: id}
	location.Physical.Artifact.URI = (&url.URL{Path: prefix + citation.File}).String()
	text := strings.TrimSuffix(citation.Text, "\n")
	lastLine := text[strings.LastIndex(text, "\n")+1:]
	start := max(citation.Lines.Start, 1)
	location.Physical.Region = sarifRegion{start, 1, max(start, citation.Lines.End), len(utf16.Encode([]rune(lastLine))) + 1}
	return location
}

// message escapes SARIF's own markup: [links](…) and {placeholders}.
func message(text string) sarifText { return sarifText{Text: sarifMarkup.Replace(plain.Line(text))} }

var sarifMarkup = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
