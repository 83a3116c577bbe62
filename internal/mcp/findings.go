package mcp

import (
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/report"
)

const pageSize = 100

type listArguments struct {
	Filter string `json:"filter,omitempty" jsonschema:"Terms severity:, verdict:, prop:, repo:, path:, text: and triage:, with commas, *, AND, OR, NOT and parentheses."`
	Offset uint   `json:"offset,omitempty" jsonschema:"How many findings to skip."`
}

type findingArguments struct {
	ID string `json:"id" jsonschema:"The id of the finding or its property, or the start of one."`
}

func (s *Server) addFindings(server *sdk.Server) {
	add(server, sdk.Tool{Name: "status", Description: "Tell how the audit stands: its main findings, its outcomes and what was not checked."}, true, s.status)
	add(server, sdk.Tool{Name: "findings", Description: "List findings, most pressing first, one a line."}, true, s.list)
	add(server, sdk.Tool{Name: "finding", Description: "Show one finding: the requirement, the cited code, the gap in the proof and the gates."}, true, s.show)
}

func (s *Server) status(ctx context.Context, _ struct{}) (string, error) {
	audit, err := s.Audit(ctx)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = report.Summary(&text, audit, report.Style{})
	return text.String(), err
}

func (s *Server) list(ctx context.Context, arguments listArguments) (string, error) {
	match, err := finding.ParseFilter(arguments.Filter)
	if err != nil {
		return "", err
	}
	audit, err := s.Audit(ctx)
	if err != nil {
		return "", err
	}
	matched := audit.Select(match)
	lines := []string{fmt.Sprintf("%d of %s. %s", len(matched), plain.Count(len(audit.Findings), "finding"), report.Incomplete(audit))}
	rest := matched[min(arguments.Offset, uint(len(matched))):]
	for _, f := range rest[:min(len(rest), pageSize)] {
		lines = append(lines, plain.Line(fmt.Sprint(audit.Ref(f), " ", f.Severity, " ", f.Verdict, " ", f.Standing(), " ", f.Place(), " ", f.Title)))
	}
	if len(rest) > pageSize {
		lines = append(lines, fmt.Sprintf("More follow from offset %d.", arguments.Offset+pageSize))
	}
	return strings.Join(lines, "\n"), nil
}

func (s *Server) show(ctx context.Context, arguments findingArguments) (string, error) {
	audit, err := s.Audit(ctx)
	if err != nil {
		return "", err
	}
	f, err := audit.Find(arguments.ID)
	if err != nil {
		return "", err
	}
	return report.Detail(audit, f, report.Style{}), nil
}
