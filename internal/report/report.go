// Package report writes an audit for people and for other tools. Text from a
// specification, a repository or a model stays text in every format.
package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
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

// FormatNamed returns the format with that name or file extension.
func FormatNamed(name string) (Format, error) {
	var names []string
	for _, format := range Formats {
		if strings.EqualFold(name, format.Name) || strings.EqualFold("."+name, format.Extension) {
			return format, nil
		}
		names = append(names, format.Name)
	}
	return Format{}, fmt.Errorf("%q is not a report format; use one of %s", name, strings.Join(names, ", "))
}

// FormatOf returns the format that a file's extension stands for, if any.
func FormatOf(path string) (Format, bool) {
	i := slices.IndexFunc(Formats, func(f Format) bool { return strings.EqualFold(f.Extension, filepath.Ext(path)) })
	return Formats[max(i, 0)], i >= 0
}
