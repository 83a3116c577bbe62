package report

import (
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
)

func writeMarkdown(w io.Writer, audit *finding.Audit, _ Options) error {
	m := &markdown{}
	m.block("# Audit of %s", subject(audit))
	m.overview(audit)
	for _, g := range groups(audit) {
		m.block("## %s", g.Heading)
		rows := [][]string{{"Severity", "Verdict", "Place", "Finding"}}
		for _, f := range g.Findings {
			rows = append(rows, []string{severityOf(f), string(f.Verdict), f.Place(), f.Title + " " + expertMark(f)})
		}
		m.table(rows)
		for _, f := range g.Findings {
			m.finding(audit, f, "###")
		}
	}
	if telling := tellingRows(audit); len(telling) > 0 {
		m.block("## %s", matrixHeading)
		m.table(matrixCells(audit, telling))
	}
	for _, t := range audit.Targets {
		m.omissions(t)
	}
	return m.writeTo(w)
}

// WriteUp writes one finding in Markdown, ready for a contest or a maintainer.
func WriteUp(w io.Writer, audit *finding.Audit, f finding.Finding) error {
	m := &markdown{}
	m.finding(audit, f, "#")
	if codeIsGone(f.Target) {
		m.block("> %s", codeGoneText)
	}
	return m.writeTo(w)
}

// Counts writes the audit's numbers in Markdown, and nothing that would disclose a finding.
func Counts(w io.Writer, audit *finding.Audit, _ Options) error {
	m := &markdown{}
	m.overview(audit)
	return m.writeTo(w)
}

func (m *markdown) overview(audit *finding.Audit) {
	m.block("**%s**", headline(audit))
	m.block("> **%s**", Incomplete(audit))
	for _, t := range audit.Targets {
		var items []string
		for _, count := range counts(t) {
			items = append(items, t.Name+", "+count.Label+": "+strings.Join(tallyPhrases(count.Tally), " "))
		}
		m.list(append(items, caveats(t)...))
	}
}

func (m *markdown) finding(audit *finding.Audit, f finding.Finding, level string) {
	section := func(heading, text string) {
		if strings.TrimSpace(text) != "" {
			m.block(level+"# %s", heading)
			m.block("%s", text)
		}
	}
	m.block(level+" %s", f.Title+" "+expertMark(f))
	m.list([]string{
		"Severity: " + severityOf(f) + ", " + string(f.Verdict),
		"Place: " + strings.TrimSuffix(f.Place()+", "+f.Anchor().Symbol, ", ") + ", in " + targetText(f.Target),
		"Id: " + strings.Join(append([]string{audit.Ref(f)}, f.Property.CWE...), ", "),
	})
	if step, reason := f.DroppedBy(); f.Standing() == finding.Dropped {
		m.block("> **Dropped by %s.** %s", step, reasonOrNone(reason))
	}
	m.block("> **Triage:** %s", f.TriageText())

	m.block(level + "# Requirement")
	if s := f.Statement; s != nil && s.Form != record.Prose && strings.Contains(s.Quote, "\n") {
		m.fenced("", plain.Text(s.Quote))
		m.block("From %s.", f.Source())
	} else if s != nil {
		m.block("> %s\n>\n> — %s", s.LeadIn+" "+s.Quote, f.Source())
	}
	m.block("%s", strings.TrimSuffix(f.Property.ID+": "+described(f.Property), ": "))

	section("Root cause", f.Gap)
	for _, citation := range f.Citations {
		m.citation(f.Target, citation)
	}
	m.block("Where the check was looked for: %s", f.Looked)
	section("Attack path", f.Path)
	section("Impact", impact(f))
	if steps := reviewSteps(f); len(steps) > 0 {
		m.block(level + "# Review")
		var items []string
		for _, step := range steps {
			items = append(items, strings.TrimSuffix(step.Name+": "+step.Result+". "+step.Reason, ". "))
		}
		m.list(items)
	}
	if len(f.Also) > 0 {
		m.block(level + "# Also reported as")
		var items []string
		shown := f.Rewordings()
		for _, member := range shown {
			items = append(items, fmt.Sprintf("%s (%s, %s) %s %s", member.Title, member.Property.ID, member.Place(), expertMark(member), member.Gap))
		}
		m.list(items)
		m.block("%s", furtherReports(f, shown))
	}
}

func (m *markdown) citation(t *finding.Target, citation record.Citation) {
	link := permalink(t, citation.Location)
	switch {
	case link != "":
		fmt.Fprintf(&m.text, "[%s](<%s>)\n\n", escape(finding.Place(citation.Location)), link)
	case citation.Text != "":
		m.block("%s", citation.String())
	}
	if citation.Text != "" {
		m.fenced(strings.TrimPrefix(path.Ext(citation.File), "."), strings.Join(codeLines(citation), "\n"))
	}
}

func (m *markdown) omissions(t *finding.Target) {
	all := omissions(t)
	if len(all) > 0 {
		m.block("## What was not checked in %s", t.Name)
	}
	for _, o := range all {
		m.block("### %s", o.Heading())
		m.list(o.Items)
	}
}

// markdown collects blocks. All that it is given besides a format is escaped.
type markdown struct{ text strings.Builder }

func (m *markdown) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimSuffix(m.text.String(), "\n"))
	return err
}

// block adds a block, unless it was to hold texts and the first is empty.
func (m *markdown) block(format string, texts ...string) {
	if len(texts) > 0 && strings.TrimSpace(texts[0]) == "" {
		return
	}
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = escape(text)
	}
	fmt.Fprintf(&m.text, format+"\n\n", escaped...)
}

func (m *markdown) list(items []string) {
	for _, item := range items {
		m.text.WriteString("- " + escape(item) + "\n")
	}
	if len(items) > 0 {
		m.text.WriteByte('\n')
	}
}

func (m *markdown) table(rows [][]string) {
	for i, row := range rows {
		for _, text := range row {
			m.text.WriteString("| " + escape(text) + " ")
		}
		m.text.WriteString("|\n")
		if i == 0 {
			m.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	m.text.WriteByte('\n')
}

// fenced adds code inside a fence that the code cannot close.
func (m *markdown) fenced(language, code string) {
	if strings.ContainsFunc(language, func(r rune) bool { return !unicode.IsLetter(r) }) {
		language = ""
	}
	longest := 2
	for run := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	m.text.WriteString(fence + language + "\n" + code + "\n" + fence + "\n\n")
}

// escape puts text on one line and keeps it from being read as markup, GitHub's
// bare links, mathematics and mentions included.
func escape(text string) string {
	var out strings.Builder
	line := plain.Line(text)
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	for i, r := range line {
		switch {
		case r == '_' && i > 0 && i+1 < len(line) && alphanumeric(line[i-1]) && alphanumeric(line[i+1]): // never emphasis
		case strings.ContainsRune("\\`*_[]<>&|~#$", r),
			i == 0 && (r == '-' || r == '+' || r == '='),
			i == digits && (r == '.' || r == ')'),
			r == ':' && strings.HasPrefix(line[i:], "://"),
			r == '.' && strings.EqualFold(line[max(i-3, 0):i], "www"):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if r == '@' {
			out.WriteString("&#8288;") // a word joiner
		}
	}
	return out.String()
}

func alphanumeric(b byte) bool {
	return b < unicode.MaxASCII && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}
