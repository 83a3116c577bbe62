package report

import (
	"fmt"
	"strings"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
	"speca/internal/record"
)

// Finding gives one finding as lines of text: its head, the requirement, the gap and the gates.
func Finding(audit *finding.Audit, f finding.Finding, style Style) string {
	p := &page{Style: style}
	p.finding(audit, f, brief)
	return p.text.String()
}

// Detail is Finding with the attack path, the code and the reason for each decision.
func Detail(audit *finding.Audit, f finding.Finding, style Style) string {
	p := &page{Style: style}
	p.finding(audit, f, full)
	return p.text.String()
}

// depth is how much of a finding is told.
type depth int

const (
	glance depth = iota // long texts cut short, for the closing summary
	brief               // the requirement, the gap and the gates
	full                // the attack path, the code and every reason too
)

// shortText is how many characters are left of a text that is cut short.
const shortText = 400

func (p *page) finding(audit *finding.Audit, f finding.Finding, d depth) {
	p.line(p.paint(ink.Faint, f.Property.ID), p.paint(findingInk(f), severityOf(f)), p.paint(ink.Bold, string(f.Verdict)), p.paint(ink.Cyan, f.Place()), p.paint(ink.Yellow, expertMark(f)))
	p.prose(2, "", ink.Bold, f.Title)
	if f.Statement != nil {
		quote := plain.Line(f.Statement.Quote)
		if d < full {
			quote = clip(quote, shortText)
		}
		p.prose(2, "requirement", "", "“"+quote+"” ("+f.Source()+")")
	}
	if f.Statement == nil || d == full || f.Property.Origin == record.Expert {
		p.prose(2, "property", "", described(f.Property))
	}
	gap := f.Gap
	if d == glance {
		gap = clip(gap, shortText)
	}
	p.prose(2, "proof_gap", "", gap)
	if d == full {
		p.prose(2, "attack_path", "", f.Path)
		p.prose(2, "looked", "", f.Looked)
		p.prose(2, "impact", "", impact(f))
		p.code(f.Citations)
	}
	p.gates(f, d == full)
	if step, reason := f.DroppedBy(); f.Standing() == finding.Dropped {
		p.prose(2, "dropped by "+step, "", reasonOrNone(reason))
	}
	p.prose(2, "triage", "", f.TriageText())
	p.also(f, d)
	p.prose(2, "id", ink.Faint, audit.Ref(f))
}

// also lists the other reports of the fault. Short of full depth, a title is not repeated.
func (p *page) also(f finding.Finding, d depth) {
	shown := f.Also
	if d < full {
		shown = f.Rewordings()
	}
	if d == glance {
		shown = shown[:min(len(shown), 2)]
	}
	for _, member := range shown {
		p.prose(2, "also", "", strings.Join([]string{member.Property.ID, expertMark(member), member.Place(), member.Title}, " "))
		if d == full && member.Gap != f.Gap {
			p.prose(4, "proof_gap", "", member.Gap)
		}
		if step, reason := member.DroppedBy(); d == full && member.Standing() == finding.Dropped {
			p.prose(4, "dropped by "+step, "", reason)
		}
	}
	p.prose(2, "also", "", furtherReports(f, shown))
}

func (p *page) gates(f finding.Finding, reasons bool) {
	if f.Verdict == finding.Unreviewed {
		p.prose(2, "gates", "", "not reviewed yet")
	}
	if gates := gatesText(f); gates != "" {
		p.line("", p.tint(ink.Faint, "gates:")+" "+p.paint("", gates))
	}
	for _, step := range reviewSteps(f) {
		if reasons && step.Passed {
			p.prose(4, step.Name, "", step.Reason)
		}
	}
}

func (p *page) code(citations []record.Citation) {
	for _, citation := range citations {
		if citation.Text == "" {
			continue
		}
		p.line("", p.paint(ink.Cyan, citation.String()), p.paint(ink.Faint, citation.Symbol))
		for i, line := range codeLines(citation) {
			p.line("", p.tint(ink.Faint, fmt.Sprintf("%5d │", citation.Lines.Start+i))+" "+line)
		}
	}
}

// codeLines gives cited code, safe to print and without the indentation that all its lines share.
func codeLines(citation record.Citation) []string {
	return ink.Dedent(strings.Split(strings.TrimRight(citation.Text, "\r\n"), "\n"))
}

func described(property *record.Property) string {
	if origin := originText(property); origin != "" {
		return property.Description + " (" + origin + ")"
	}
	return property.Description
}

func expertMark(f finding.Finding) string {
	if f.Expert() {
		return "[expert]"
	}
	return ""
}

func reasonOrNone(reason string) string {
	if strings.TrimSpace(reason) == "" {
		return "no reason was recorded"
	}
	return reason
}
