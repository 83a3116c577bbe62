package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/report"
	"speca/internal/store"
)

type reportFlags struct {
	format, output, finding, filter string
	counts                          bool
	failOn                          record.Severity
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	command := &cobra.Command{
		Use:   "report",
		Short: "Write the audit as text, Markdown, SARIF, CSV or HTML",
		Example: `  speca report -o report.html
  speca report --format markdown --filter severity:high,critical
  speca report --finding FIND-3f2a`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.report(command.Context(), flags) },
	}
	set := command.Flags()
	set.StringVar(&flags.format, "format", "", "`name`: "+report.FormatNames()+" (default: by the extension of -o, or text)")
	set.StringVarP(&flags.output, "output", "o", "", "write to this `file`, not to standard output")
	set.StringVar(&flags.finding, "finding", "", "write up the finding with this `id`, in Markdown")
	set.StringVar(&flags.filter, "filter", "", "list only the findings that match this `filter`")
	set.BoolVar(&flags.counts, "counts", false, "give only the numbers, in Markdown, fit to be made public")
	set.Func("fail-on", "exit 3 if there is a finding of this `severity` or worse, and 4 if the audit is incomplete", func(text string) error {
		return flags.failOn.UnmarshalText([]byte(text))
	})
	a.triageFlag(set)
	command.MarkFlagsMutuallyExclusive("finding", "filter", "counts")
	command.MarkFlagsMutuallyExclusive("format", "counts")
	return command
}

func (a *app) report(ctx context.Context, flags reportFlags) error {
	write, err := a.reportWriter(flags)
	if err != nil {
		return exitError{exitUsage, err}
	}
	audit, err := a.audit(ctx)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := write(&text, audit); err != nil {
		return err
	}
	if err := a.deliver(flags.output, text.Bytes()); err != nil {
		return err
	}

	incomplete := report.Incomplete(audit)
	switch failing := audit.Failing(flags.failOn); {
	case flags.failOn != "" && len(failing) > 0:
		return exitf(exitFindings, "%s at or above %s", plain.Count(len(failing), "finding"), flags.failOn)
	case flags.failOn != "" && incomplete != "":
		return exitf(exitIncomplete, "%s", incomplete)
	case flags.output != "" || flags.format != "" || a.json:
		for _, warning := range report.Warnings(audit) {
			fmt.Fprintln(a.stderr, "speca:", warning) // a CSV file, for one, has no place to say so
		}
	}
	return nil
}

// reportWriter checks the flags and returns what they ask to be written.
func (a *app) reportWriter(flags reportFlags) (func(io.Writer, *finding.Audit) error, error) {
	options := report.Options{Version: currentVersion()}
	if flags.output == "" {
		options.Style = a.style()
	}
	format, err := a.reportFormat(flags)
	if err != nil {
		return nil, err
	}
	filter, err := finding.ParseFilter(flags.filter)
	if err != nil {
		return nil, err
	}
	return func(w io.Writer, audit *finding.Audit) error {
		if flags.finding == "" {
			return format.Write(w, audit.Narrow(filter), options)
		}
		one, err := audit.Find(flags.finding)
		switch {
		case err != nil:
			return err
		case format.Name == "markdown" || format.Name == "text" && flags.format == "":
			return report.WriteUp(w, audit, one)
		}
		return format.Write(w, audit.Narrow(func(f finding.Finding) bool { return f.Candidate == one.Candidate }), options)
	}, nil
}

func (a *app) reportFormat(flags reportFlags) (report.Format, error) {
	switch {
	case a.json && (flags.format != "" || flags.counts):
		return report.Format{}, errors.New("--json is a format of its own; leave out --format and --counts")
	case a.json:
		return report.Format{Write: report.WriteJSON}, nil
	case flags.counts:
		return report.Format{Write: report.Counts}, nil
	}
	return report.ChooseFormat(flags.format, flags.output)
}

// deliver writes a result to a file or to standard output.
func (a *app) deliver(path string, data []byte) error {
	if path == "" || path == "-" {
		_, err := a.stdout.Write(data)
		return err
	}
	if err := writeOutput(path, data); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	fmt.Fprintln(a.stderr, "Wrote", plain.Line(path))
	return nil
}

// writeOutput writes to a device or a pipe, and replaces a file. It replaces a symbolic
// link too, which the target may have brought, unless it is the system's, as /dev/stdout is.
func writeOutput(path string, data []byte) error {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().IsRegular() {
		return store.WriteFile(path, data)
	}
	dir, _ := filepath.Abs(filepath.Dir(path))
	if info.Mode()&os.ModeSymlink == 0 || dir == "/dev" || dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
		return os.WriteFile(path, data, 0o644)
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return store.WriteFile(path, data)
}
