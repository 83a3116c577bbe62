package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/style.css
	stylesheet string
	//go:embed page/script.js
	script string
)

// site is what the templates are given.
type site struct {
	Audit     *finding.Audit
	Version   string
	Documents []documentView
	Machines  []machineView
	// The page's own style and script are the only ones that its policy allows.
	Policy string
	Style  template.CSS
	Script template.JS
}

// writeHTML writes one file that fetches nothing, and reads well without its script.
func writeHTML(w io.Writer, audit *finding.Audit, options Options) error {
	pages, err := template.New("").Funcs(htmlFunctions(audit)).ParseFS(templates, "page/*.html")
	if err != nil {
		return err
	}
	var page strings.Builder
	err = pages.ExecuteTemplate(&page, "page.html", site{
		Audit: audit, Version: options.Version, Documents: documentViews(audit), Machines: machineViews(audit),
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", allow(stylesheet), allow(script)),
		Style:  template.CSS(stylesheet), Script: template.JS(script),
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, plain.Text(page.String()))
	return err
}

func allow(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func htmlFunctions(audit *finding.Audit) template.FuncMap {
	return template.FuncMap{
		"subject": subject, "openText": openText, "incomplete": Incomplete, "groups": groups, "counts": counts,
		"caveats": caveats, "omissions": omissions, "targetText": targetText, "severity": severityOf, "origin": originText,
		"steps": reviewSteps, "impact": impact, "cellText": cellText, "source": finding.Source,
		"excerpt": newExcerpt, "bar": bar, "severities": severitiesIn, "ref": audit.Ref, "count": plain.Count,
		"slug": slug, "tone": tone,
		"spaced": func(v record.Verdict) string { return strings.ToLower(strings.ReplaceAll(string(v), "_", " ")) },
		"anchor": func(t *finding.Target, id string) string { return "f-" + record.Digest(t.Name, id)[:12] },
		"dropped": func(f finding.Finding) string {
			step, _ := f.DroppedBy()
			return step
		},
	}
}

// excerpt is cited code with its line numbers.
type excerpt struct {
	Place, Symbol, Link string
	Lines               []numberedLine
}

type numberedLine struct {
	Number int
	Text   string
}

func newExcerpt(t *finding.Target, citation record.Citation) excerpt {
	e := excerpt{Place: finding.Place(citation.Location), Symbol: citation.Symbol, Link: permalink(t, citation.Location)}
	if citation.Text != "" {
		for i, line := range codeLines(citation) {
			e.Lines = append(e.Lines, numberedLine{citation.Lines.Start + i, line})
		}
	}
	return e
}

// share is one stretch of a bar, in percent.
type share struct {
	Class, Text string
	X, Width    float64
}

// bar has a share for each outcome, and one more for violations with no effect on security.
func bar(tally finding.Tally) (shares []share) {
	x := 0.0
	add := func(n int, class, text string) {
		if n > 0 {
			width := 100 * float64(n) / float64(tally.Total())
			shares, x = append(shares, share{class, text, x, width}), x+width
		}
	}
	for _, outcome := range finding.Outcomes {
		n := tally.Of[outcome]
		if outcome != finding.Violated {
			add(n, slug(outcome), countText(tally, outcome))
			continue
		}
		add(tally.Harmful, tone(outcome, true), fmt.Sprintf("%d violated, bearing on security", tally.Harmful))
		add(n-tally.Harmful, tone(outcome, false), fmt.Sprintf("%d violated harmlessly", n-tally.Harmful))
	}
	return shares
}

// tone gives the classes that colour an outcome.
func tone(outcome finding.Outcome, harmful bool) string {
	if outcome == finding.Violated && !harmful {
		return "violated mild"
	}
	return slug(outcome)
}

func slug(v any) string { return strings.ToLower(strings.ReplaceAll(fmt.Sprint(v), " ", "-")) }

// severitiesIn lists the severities that some finding has, gravest first.
func severitiesIn(audit *finding.Audit) []string {
	names := make([]string, len(record.Critical.Values())+1)
	for _, f := range audit.Findings {
		names[record.Critical.Rank()-f.Severity.Rank()] = severityOf(f)
	}
	return strings.Fields(strings.Join(names, " "))
}
