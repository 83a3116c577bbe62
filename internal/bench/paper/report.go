// Package paper sets a benchmark's tables and charts, in one style, for the
// terminal, Markdown and LaTeX.
package paper

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"speca/internal/plain"
	"speca/internal/store"
)

// Report is what one benchmark has to show.
type Report struct {
	Title  string
	Notes  []string // what a reader must know before the figures
	tables []Table
	charts []Chart
}

// Add appends a table and its charts, unless the table has no rows.
func (r *Report) Add(table Table, charts ...Chart) {
	if len(table.rows) > 0 {
		r.tables, r.charts = append(r.tables, table), append(r.charts, charts...)
	}
}

// Print writes the notes and the tables as text.
func (r Report) Print(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintln(&out, plain.Line(r.Title))
	for _, note := range r.Notes {
		fmt.Fprintln(&out, plain.Line(note))
	}
	for _, table := range r.tables {
		fmt.Fprint(&out, "\n", table.text())
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Save writes report.md, tables.tex and each chart, as PNG and SVG, into dir.
func (r Report) Save(dir string) error {
	var page, tex strings.Builder
	fmt.Fprintf(&page, "# %s\n", markdown(r.Title))
	for _, note := range r.Notes {
		fmt.Fprintf(&page, "\n%s\n", markdown(note))
	}
	tex.WriteString("% Needs \\usepackage{booktabs}.\n")
	for _, table := range r.tables {
		fmt.Fprint(&page, "\n", table.markdown())
		fmt.Fprint(&tex, "\n", table.latex())
	}
	if len(r.charts) > 0 {
		page.WriteString("\n## Figures\n")
	}
	for _, chart := range r.charts {
		if err := chart.save(dir); err != nil {
			return err
		}
		fmt.Fprintf(&page, "\n![%s](%s.svg)\n", markdown(chart.Title), chart.Name)
	}
	if err := store.WriteFile(filepath.Join(dir, "tables.tex"), []byte(tex.String())); err != nil {
		return err
	}
	return store.WriteFile(filepath.Join(dir, "report.md"), []byte(page.String()))
}
