package tui

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
	"speca/internal/record"
)

const (
	// besideFrom is the width from which the requirement stands beside the code.
	besideFrom = 100
	labelWidth = 12
)

// page lays out all that is known of a finding.
type page struct {
	width int
	lines []string
}

// detail draws a finding, which ref names, in lines of at most width cells.
func detail(f finding.Finding, ref string, width int) []string {
	p := &page{width: width}
	p.add(wrap(ink.Bold, cmp.Or(f.Title, f.Property.ID), width)...)
	p.add(strings.Split(ansi.Wrap(dotted(
		ink.Severity(f.Severity).On(string(f.Severity)), string(f.Verdict), ink.Faint.On(plain.Line(ref)),
		ink.Faint.On(plain.Line(strings.Join(f.Property.CWE, " ")))), width, ""), "\n")...)
	p.add("")
	p.requirementAndCode(f)
	p.add("")
	p.decisions(f)
	p.field("Gap", f.Gap)
	p.field("Attack", f.Path)
	p.field("Looked in", f.Looked)
	if f.Review != nil {
		p.field("Impact", f.Review.Impact)
		p.gates(f.Review.Gates)
	}
	if f.Challenge != nil {
		p.field("Challenge", f.Challenge.Reason)
	}
	p.also(f)
	for _, cited := range f.Citations[min(1, len(f.Citations)):] {
		p.add(excerpt(f.Target.Root, cited, 0)...)
		p.add("")
	}
	for len(p.lines) > 0 && p.lines[len(p.lines)-1] == "" {
		p.lines = p.lines[:len(p.lines)-1]
	}
	return p.lines
}

func (p *page) add(lines ...string) {
	for _, line := range lines {
		p.lines = append(p.lines, ink.Clip(line, p.width))
	}
}

func (p *page) requirementAndCode(f finding.Finding) {
	code := excerpt(f.Target.Root, f.Anchor(), margin)
	if p.width < besideFrom || len(code) == 1 {
		p.add(requirement(f, p.width)...)
		p.add("")
		p.add(code...)
		return
	}
	width := min(p.width*2/5, 60)
	text := requirement(f, width)
	for row := range max(len(text), len(code)) {
		p.add(ink.Fit(lineAt(text, row), width) + ink.Faint.On(" │ ") + lineAt(code, row))
	}
}

func lineAt(lines []string, row int) string {
	if row < len(lines) {
		return lines[row]
	}
	return ""
}

func requirement(f finding.Finding, width int) []string {
	var lines []string
	if f.Statement != nil {
		lines = append(lines, ink.Bold.On(plain.Line(f.Source())))
		lines = append(lines, wrap(ink.Yellow, f.Statement.Quote, width)...)
		lines = append(lines, "")
	}
	lines = append(lines, ink.Bold.On(plain.Line(f.Property.ID))+"  "+ink.Faint.On(plain.Line(string(f.Property.Origin))))
	return append(lines, wrap("", f.Property.Description, width)...)
}

func (p *page) decisions(f finding.Finding) {
	p.field("Triage", f.TriageText())
	if f.Standing() == finding.Preexisting {
		p.field("Age", "older than the audited change")
	}
}

func (p *page) gates(gates []record.GateResult) {
	var lines []string
	for _, gate := range gates {
		mark := ink.Green.On("✓ ")
		if !gate.Passed {
			mark = ink.Red.On("✗ ")
		}
		name := strings.ReplaceAll(strings.TrimSuffix(string(gate.Gate), "_check"), "_", " ")
		for _, line := range wrap("", strings.TrimSuffix(name+": "+gate.Reason, ": "), p.textWidth()-2) {
			lines, mark = append(lines, mark+line), "  "
		}
	}
	p.labelled("Gates", lines)
}

// also lists the other reports of the fault, with their titles where those differ.
func (p *page) also(f finding.Finding) {
	var lines []string
	for _, other := range f.Also {
		lines = append(lines, ink.Faint.On(plain.Line(other.Property.ID+"  "+other.Place())))
		if other.Title != f.Title {
			lines = append(lines, wrap("", other.Title, p.textWidth())...)
		}
	}
	p.labelled("Also", lines)
}

func (p *page) field(label, text string) { p.labelled(label, wrap("", text, p.textWidth())) }

// labelled puts a label to the left of lines, or above them on a narrow terminal.
func (p *page) labelled(label string, lines []string) {
	if len(lines) == 0 {
		return
	}
	if p.narrow() {
		p.add(ink.Bold.On(label))
		p.add(lines...)
	} else {
		for _, line := range lines {
			p.add(ink.Fit(ink.Bold.On(label), labelWidth) + line)
			label = ""
		}
	}
	p.add("")
}

func (p *page) narrow() bool { return p.width < 60 }

func (p *page) textWidth() int {
	if p.narrow() {
		return p.width
	}
	return min(p.width-labelWidth, 120)
}
