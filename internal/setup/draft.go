package setup

import (
	"context"
	_ "embed" // for the prompt
	"encoding/json"
	"fmt"
	"strings"

	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

//go:embed draft.md
var prompt string

// Kind is the task of drafting a scope. It is answered by the model of the phase that first reads the scope.
var Kind = &task.Kind{Name: "scope", Phase: record.Derive, Prompt: prompt, Schema: task.SchemaOf[draft](), TokensPerItem: 4000}

type draft struct {
	Program     string   `json:"program_name"`
	InPaths     []string `json:"in_scope_paths"`
	InProse     []string `json:"in_scope_other"`
	OutPaths    []string `json:"out_of_scope_paths"`
	OutProse    []string `json:"out_of_scope_other"`
	Roles       []role   `json:"roles"`
	Rubric      []rule   `json:"rubric"`
	KnownIssues []string `json:"known_issues"`
	Notes       []string `json:"notes"`
}

type role struct {
	Name        string `json:"name"`
	Level       level  `json:"trust_level"`
	Description string `json:"description"`
}

type level string

func (level) Values() []level { return []level{target.Untrusted, target.SemiTrusted, target.Trusted} }

func (l *level) UnmarshalText(text []byte) error { return record.ParseEnum(l, text, l.Values()) }

type rule struct {
	Severity    record.Severity `json:"severity"`
	Description string          `json:"description"`
	Examples    []string        `json:"examples"`
}

// Draft has a model turn a contest or bounty page into a scope. It reports usage even when it fails.
func Draft(ctx context.Context, runtime task.Runtime, page string) (record.Scope, record.Usage, error) {
	if model := runtime.Model(Kind.Phase); len(page) > model.Room() {
		return record.Scope{}, record.Usage{}, fmt.Errorf("the page is too long for %s: save the part about scope to a file and give that", model.Name)
	}
	answer, err := runtime.Answer(ctx, task.Call{
		Kind: Kind, Name: record.ID(Kind.Name, page), Items: []string{Kind.Name},
		Input: task.Input{Data: task.Block("page", page)},
		Check: func(raw json.RawMessage) error {
			_, err := accept(page, raw)
			return err
		},
	})
	if err != nil {
		return record.Scope{}, answer.Usage, fmt.Errorf("cannot draft the scope: %w", err)
	}
	scope, err := accept(page, answer.JSON)
	return scope, answer.Usage, err
}

func accept(page string, raw json.RawMessage) (scope record.Scope, err error) {
	_, err = task.Decoding(func(d draft, faults *task.Faults) record.Records {
		scope = d.scope(page, faults)
		return record.Records{}
	})(raw)
	return scope, err
}

func (d draft) scope(page string, faults *task.Faults) record.Scope {
	scope := record.Scope{Program: d.Program, InProse: d.InProse, OutProse: d.OutProse, KnownIssues: d.KnownIssues, Notes: d.Notes}
	page = strings.ReplaceAll(page, `\_`, "_") // as Markdown tables write it
	add := func(paths []string, in bool) {
		for _, path := range paths {
			if name := strings.Trim(path, "./ "); name == "" || !strings.Contains(page, name) {
				faults.Addf("the path %q is not on the page: copy it exactly, or leave it out", path)
			} else if err := target.AddPath(&scope, path, in); err != nil {
				faults.Addf("%v", err)
			}
		}
	}
	add(d.InPaths, true)
	add(d.OutPaths, false)
	for _, role := range d.Roles {
		faults.Require("a role", "name", role.Name)
		faults.Require(role.Name, "trust_level", string(role.Level))
		scope.Trust = append(scope.Trust, record.TrustAssumption{Name: role.Name, Level: string(role.Level), Description: role.Description})
	}
	for _, rule := range d.Rubric {
		faults.Require("a rubric entry", "severity", string(rule.Severity))
		scope.Rubric = append(scope.Rubric, record.SeverityRule(rule))
	}
	return target.WithDefaults(scope)
}
