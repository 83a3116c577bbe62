// Package report writes an audit for people and for other tools. Text from a
// specification, a repository or a model stays text in every format.
package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"speca/internal/finding"
)

// Options is what a format needs besides the audit.
type Options struct {
	Style   Style
	Version string // speca's
}

// Format is one way to write a report.
type Format struct {
	Name      string
	Extension string
	Write     func(io.Writer, *finding.Audit, Options) error
}

// Formats lists the formats.
var Formats = []Format{
	{"text", ".txt", writeText},
	{"markdown", ".md", writeMarkdown},
	{"sarif", ".sarif", writeSARIF},
	{"csv", ".csv", writeCSV},
	{"html", ".html", writeHTML},
}

// ChooseFormat returns the named format or, without a name, the one that the
// output file's extension stands for. Without either, it is text.
func ChooseFormat(name, output string) (Format, error) {
	for _, format := range Formats {
		if strings.EqualFold(name, format.Name) || strings.EqualFold("."+name, format.Extension) ||
			name == "" && strings.EqualFold(filepath.Ext(output), format.Extension) {
			return format, nil
		}
	}
	if name != "" {
		return Format{}, fmt.Errorf("%q is not a report format; use one of %s", name, FormatNames())
	}
	if extension := filepath.Ext(output); extension != "" {
		return Format{}, fmt.Errorf("%s does not tell the format; add --json, or --format with one of %s", extension, FormatNames())
	}
	return Formats[0], nil
}

// FormatNames lists the formats for a help text.
func FormatNames() string {
	var names []string
	for _, format := range Formats {
		names = append(names, format.Name)
	}
	return strings.Join(names, ", ")
}
