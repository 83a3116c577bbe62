package paper

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"speca/internal/plain"
)

// Table is rows of text under a header.
type Table struct {
	Title  string
	Header []string
	rows   [][]string
}

// Add appends a row, each cell printed as fmt.Print would.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = fmt.Sprint(cell)
	}
	t.rows = append(t.rows, row)
}

// Short cuts prose to the width of a cell.
func Short(text string) string {
	const width = 70
	if letters := []rune(plain.Line(text)); len(letters) > width {
		return string(letters[:width-1]) + "…"
	}
	return text
}

func (t Table) text() string {
	var out strings.Builder
	fmt.Fprintln(&out, plain.Line(t.Title))
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Header}, t.rows...) {
		fmt.Fprintf(columns, "  %s\n", join(row, plain.Line, "\t"))
	}
	columns.Flush()
	return out.String()
}

func (t Table) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n| %s |\n|%s\n", markdown(t.Title), join(t.Header, markdown, " | "), strings.Repeat("---|", len(t.Header)))
	for _, row := range t.rows {
		fmt.Fprintf(&out, "| %s |\n", join(row, markdown, " | "))
	}
	return out.String()
}

func (t Table) latex() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\\begin{table}\n\\centering\n\\caption{%s}\n\\begin{tabular}{%s}\n\\toprule\n", latex(t.Title), strings.Repeat("l", len(t.Header)))
	fmt.Fprintf(&out, "%s \\\\\n\\midrule\n", join(t.Header, latex, " & "))
	for _, row := range t.rows {
		fmt.Fprintf(&out, "%s \\\\\n", join(row, latex, " & "))
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n\\end{table}\n")
	return out.String()
}

func join(cells []string, escape func(string) string, separator string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape(cell)
	}
	return strings.Join(escaped, separator)
}

var (
	markdownEscapes = strings.NewReplacer(
		`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, "&", `\&`, "~", `\~`, "$", `\$`)
	latexEscapes = strings.NewReplacer(
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "%", `\%`, "&", `\&`, "#", `\#`, "$", `\$`, "_", `\_`,
		"^", `\^{}`, "~", `\~{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "[", "{[}", "*", "{*}")
)

func markdown(text string) string { return markdownEscapes.Replace(plain.Line(text)) }
func latex(text string) string    { return latexEscapes.Replace(plain.Line(text)) }
