package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/task"
	"speca/internal/tools"
)

// codeTools is the code tools, each with two more arguments: the lease that
// the reading is done for, or else the target to read.
type codeTools struct {
	ctx context.Context
	*Server
}

func (codeTools) Tools() []task.Tool {
	list := tools.List()
	for i, tool := range list {
		var schema jsonschema.Schema
		if err := json.Unmarshal(tool.Schema, &schema); err != nil {
			panic(err) // the schemas are fixed at compile time
		}
		schema.Properties["lease"] = &jsonschema.Schema{Type: "string", Description: "The lease of the task that you are reading for; empty outside a task."}
		schema.Properties["target"] = &jsonschema.Schema{Type: "string", Description: "Outside a task, which of several targets to read."}
		schema.Required = []string{schema.Required[0], "lease"} // what is looked for comes first; the rest have defaults
		encoded, err := json.Marshal(&schema)
		if err != nil {
			panic(err)
		}
		list[i].Schema = encoded
	}
	return list
}

func (c codeTools) Call(name string, arguments json.RawMessage) (string, error) {
	var (
		own struct {
			Lease  *string
			Target string
		}
		rest map[string]json.RawMessage
	)
	if err := errors.Join(json.Unmarshal(arguments, &own), json.Unmarshal(arguments, &rest)); err != nil {
		return "", err
	}
	delete(rest, "lease")
	delete(rest, "target")
	arguments, err := json.Marshal(rest)
	if err != nil {
		return "", err
	}
	query, err := tools.Parse(name, arguments)
	switch {
	case err != nil:
		return "", err
	case own.Lease == nil && c.holdsLease():
		// Unrecorded reading would let the answer outlive the code that it rests on.
		return "", errors.New(`give the lease of the task that you are reading for, or "lease": "" outside a task`)
	case own.Lease != nil && *own.Lease != "":
		return c.Workspace.Query(c.ctx, *own.Lease, query)
	}
	return c.read(own.Target, query)
}

func (s *Server) holdsLease() bool {
	for range s.parts.Range {
		return true
	}
	return false
}

func (c codeTools) read(name string, query record.Query) (string, error) {
	settings, err := pipeline.ReadSettings(c.Workspace.Dir)
	if err != nil {
		return "", err
	}
	if len(settings.Targets) == 0 {
		name = ""
	} else if !slices.Contains(settings.Targets, name) {
		return "", fmt.Errorf("give a target: one of %s", strings.Join(settings.Targets, ", "))
	}
	info, err := c.Workspace.Info(name)
	if err != nil {
		return "", err
	}
	target, err := c.Workspace.OpenTarget(c.ctx, info)
	if err != nil {
		return "", err
	}
	return target.Tools.Session().Do(query)
}
