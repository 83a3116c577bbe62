package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
)

// How much of a long audit the closing summary shows.
const (
	shownInFull = 8  // findings with their requirement, gap and gates
	shownOpen   = 20 // further open findings, a line each
	shownOthers = 5  // findings of each other standing
	shownRows   = 15 // of the matrix
)

// Summary writes the closing summary of a run. It stays within a few screens
// however many findings there are, and ends with the counts, which is what a
// terminal is left showing.
func Summary(w io.Writer, audit *finding.Audit, style Style) error {
	p := &page{Style: style}
	all := groups(audit)
	room := shownInFull
	for _, g := range all {
		p.heading(g)
		inFull, inLines := 0, shownOthers
		switch {
		case g.Standing == finding.Open:
			inFull, inLines = min(len(g.Findings), room), shownOpen
		case len(g.Findings) <= min(room, 3):
			inFull = len(g.Findings)
		}
		room -= inFull
		for _, f := range g.Findings[:inFull] {
			p.finding(audit, f, glance)
			p.line()
		}
		p.list(audit, g.Findings[inFull:], inLines)
	}
	p.matrix(audit, shownRows)
	p.closing(audit, false)
	return p.writeTo(w)
}

// writeText is the whole audit, with nothing cut short.
func writeText(w io.Writer, audit *finding.Audit, options Options) error {
	p := &page{Style: options.Style}
	for _, g := range groups(audit) {
		p.heading(g)
		for _, f := range g.Findings {
			p.finding(audit, f, full)
			p.line()
		}
	}
	p.matrix(audit, math.MaxInt)
	p.closing(audit, true)
	return p.writeTo(w)
}

func (p *page) heading(g group) {
	p.prose(0, "", ink.Bold, fmt.Sprintf("%s (%d)", g.Heading, len(g.Findings)))
	p.line()
}

// list gives up to limit findings a line each, and counts the rest.
func (p *page) list(audit *finding.Audit, findings []finding.Finding, limit int) {
	if len(findings) == 0 {
		return
	}
	var rows [][]string
	for _, f := range findings[:min(limit, len(findings))] {
		note := ""
		if step, _ := f.DroppedBy(); f.Standing() == finding.Dropped {
			note = "[" + step + "]"
		} else if f.Verdict == finding.Unreviewed {
			note = "[unreviewed]"
		}
		place := plain.Line(f.Place())
		if p.Width > 0 {
			place = ink.Tail(place, p.Width/4)
		}
		rows = append(rows, []string{
			p.paint(ink.Faint, audit.Ref(f)), p.paint(findingInk(f), severityOf(f)), p.paint(ink.Cyan, place),
			p.paint("", expertMark(f)+" "+note+" "+f.Title),
		})
	}
	p.table(rows)
	if rest := findings[len(rows):]; len(rest) > 0 {
		p.prose(0, "", ink.Faint, fmt.Sprintf("and %d more (%s): see `speca browse` or `speca report`", len(rest), strings.Join(severityCounts(rest), ", ")))
	}
	p.line()
}

// table aligns painted cells in columns.
func (p *page) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		for i := range row[:len(row)-1] {
			row[i] = ink.Fit(row[i], widths[i])
		}
		p.line(p.fit(strings.Join(row, "  ")))
	}
}

// closing gives each target's counts and omissions, then the audit in a line.
func (p *page) closing(audit *finding.Audit, everyItem bool) {
	for _, t := range audit.Targets {
		p.prose(0, "", ink.Bold, targetText(t))
		p.account(t, everyItem)
	}
	p.lastWord(audit)
}

func (p *page) account(t *finding.Target, everyItem bool) {
	for _, count := range counts(t) {
		p.flow(2, count.Label, "", tallyPhrases(count.Tally))
	}
	p.omissions(omissions(t), everyItem)
	for _, note := range caveats(t) {
		p.prose(2, "", ink.Faint, note)
	}
	p.line()
}

func (p *page) lastWord(audit *finding.Audit) {
	with := ink.Bold
	if len(audit.With(finding.Open))+audit.Hidden == 0 && audit.Complete() {
		with = ink.Green
	}
	p.prose(0, "", with, headline(audit))
	p.prose(0, "", ink.Yellow, Incomplete(audit))
}

func (p *page) omissions(all []omission, everyItem bool) {
	const shown = 8
	for i, o := range all {
		switch {
		case everyItem:
			p.prose(2, "", "", o.Heading())
			for _, item := range o.Items {
				p.prose(4, "", ink.Faint, item)
			}
		case i == shown:
			p.prose(2, "", ink.Faint, fmt.Sprintf("and %d more: see `speca status --all`", len(all)-shown))
			return
		case o.Noun == "file" || o.Noun == "document":
			p.prose(2, o.Heading(), "", some(o.Items, 3))
		case o.Cause != "":
			p.prose(2, "", "", clip(o.Heading(), 200))
		}
	}
}
