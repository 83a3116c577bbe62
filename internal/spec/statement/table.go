package statement

import (
	"slices"
	"strings"

	"speca/internal/record"
	"speca/internal/spec/format"
)

// row makes a statement of a table's row: a constant if it gives a name a value.
func (s style) row(block, columns format.Block, parent outerBlock) []record.Statement {
	statement := record.Statement{Form: record.Prose, Quote: block.Text, Level: s.level(block.Text), LeadIn: columns.Text}
	if statement.Level == record.Plain && parent.announcesExample() {
		return nil
	}
	if name, value := constantIn(block.Cells, columns.Cells); name != "" && value != "" {
		statement.Form, statement.Name, statement.Value, statement.LeadIn = record.Constant, name, value, ""
	}
	return []record.Statement{statement}
}

func constantIn(cells, columns []string) (name, value string) {
	titled := func(titles ...string) int {
		return slices.IndexFunc(columns, func(column string) bool {
			return slices.Contains(titles, strings.ToLower(strings.Trim(column, "*_`")))
		})
	}
	nameAt, valueAt := max(titled("name", "constant", "parameter"), 0), titled("value", "default", "default value", "code")
	headed := valueAt >= 0
	if !headed {
		valueAt = 1
	}
	if nameAt == valueAt || max(nameAt, valueAt) >= len(cells) {
		return "", ""
	}
	name, value = codeSpan(cells[nameAt]), codeSpan(cells[valueAt])
	if !isIdentifier(name) || !headed && (!isConstantName(name) || value == "" || value[0] < '0' || value[0] > '9') {
		return "", ""
	}
	return name, value
}

// codeSpan gives the code that a cell starts with, without a remark after it; or else the whole cell.
func codeSpan(cell string) string {
	if rest, ok := strings.CutPrefix(strings.Trim(cell, "*"), "`"); ok {
		cell, _, _ = strings.Cut(rest, "`")
	}
	return strings.ReplaceAll(strings.Trim(cell, "*"), `\_`, "_")
}

func isIdentifier(text string) bool {
	return text != "" && (text[0] < '0' || text[0] > '9') && !strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && r != '_' })
}

func isConstantName(text string) bool {
	return len(text) > 1 && isIdentifier(text) && text == strings.ToUpper(text)
}
