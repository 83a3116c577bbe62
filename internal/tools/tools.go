// Package tools is the read-only code tools, defined once for every runtime,
// MCP and the command line. It remembers what each call showed, so that an
// answer can stand for as long as the code that it saw does.
package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"speca/internal/record"
	"speca/internal/task"
)

// The names of the tools, as in a record.Query.
const (
	Read       = "read"
	Search     = "search"
	Definition = "definition"
	Callers    = "callers"
	References = "references"
	Files      = "files"
	// outline is Session.Outline, which a model cannot call.
	outline = "outline"
)

type readArguments struct {
	Path  string `json:"path" jsonschema:"The file, relative to the target's root."`
	Start int    `json:"start" jsonschema:"The first line; 0 for the start of the file."`
	End   int    `json:"end" jsonschema:"The last line; 0 for the end of the file."`
}

func (a readArguments) query() record.Query {
	return record.Query{Path: a.Path, Start: a.Start, End: a.End}
}

type searchArguments struct {
	Pattern string `json:"pattern" jsonschema:"Text to find within a line. Case is ignored if it has no capitals."`
	Path    string `json:"path" jsonschema:"A file, directory or glob to look in; empty for everywhere."`
	Regex   bool   `json:"regex" jsonschema:"Whether the pattern is an RE2 regular expression."`
}

func (a searchArguments) query() record.Query {
	return record.Query{Text: a.Pattern, Path: a.Path, Regex: a.Regex}
}

type nameArguments struct {
	Name string `json:"name" jsonschema:"A bare name, or Type.member."`
	Path string `json:"path" jsonschema:"A file, directory or glob to look in; empty for everywhere."`
}

func (a nameArguments) query() record.Query { return record.Query{Text: a.Name, Path: a.Path} }

type filesArguments struct {
	Path string `json:"path" jsonschema:"A directory or glob; empty for the whole target."`
}

func (a filesArguments) query() record.Query { return record.Query{Path: a.Path} }

// tool is a description for models, and the way from their arguments to a query.
type tool struct {
	task.Tool
	parse func(json.RawMessage) (record.Query, error)
}

var all = sync.OnceValue(func() []tool {
	return []tool{
		define[readArguments](Read, "Show a file, or a range of its lines. Each line starts with its number and a bar, which are not part of the code."),
		define[searchArguments](Search, "Find lines that match a pattern, each with its file, line and enclosing function. Source comes before tests."),
		define[nameArguments](Definition, "Show the whole definition of a function, type, field or constant."),
		define[nameArguments](Callers, "List the calls of a function. They are matched by name, so calls through a pointer or an alias are missed; references finds where those are set up."),
		define[nameArguments](References, "List every use of a name in code."),
		define[filesArguments](Files, "List the files in a directory or matching a glob."),
	}
})

func define[A interface{ query() record.Query }](name, description string) tool {
	return tool{task.Tool{Name: name, Description: description, Schema: task.SchemaOf[A]()()}, func(raw json.RawMessage) (record.Query, error) {
		var arguments A
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&arguments); err != nil && len(raw) > 0 {
			return record.Query{}, fmt.Errorf("the arguments of %s do not fit its schema: %w", name, err)
		}
		query := arguments.query()
		query.Tool = name
		return query, nil
	}}
}

// List describes the tools.
func List() []task.Tool {
	var tools []task.Tool
	for _, tool := range all() {
		tools = append(tools, tool.Tool)
	}
	return tools
}

// Parse turns a model's call into a query. Arguments that are left out are empty.
func Parse(name string, arguments json.RawMessage) (record.Query, error) {
	for _, tool := range all() {
		if tool.Name == name {
			return tool.parse(arguments)
		}
	}
	return record.Query{}, unknownTool(name)
}

func unknownTool(name string) error {
	return fmt.Errorf("there is no tool %q: use read, search, definition, callers, references or files", name)
}
