package pipeline

import (
	"encoding/json"
	"slices"
	"sync"

	"speca/internal/brief"
	"speca/internal/record"
	"speca/internal/task"
	"speca/internal/tools"
)

// toolbox is the code tools and one for the specification. It counts the bytes that they give.
type toolbox struct {
	*tools.Session
	spec *brief.Spec

	mutex   sync.Mutex
	bytes   int
	lookups []record.Read
}

const specTool = "spec"

type specArguments struct {
	Query string `json:"query" jsonschema:"A section's number or heading, a defined name, or words that must all be in one paragraph."`
}

var specSchema = task.SchemaOf[specArguments]()

func (t *toolbox) Tools() []task.Tool {
	return append(t.Session.Tools(), task.Tool{Name: specTool, Description: "Look something up anywhere in the specification.", Schema: specSchema()})
}

func (t *toolbox) Call(name string, raw json.RawMessage) (result string, err error) {
	var arguments specArguments
	var reads []record.Read
	if name != specTool {
		result, err = t.Session.Call(name, raw)
	} else if err = json.Unmarshal(raw, &arguments); err == nil {
		result, reads = lookUp(t.spec, arguments.Query)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.bytes, t.lookups = t.bytes+len(result), append(t.lookups, reads...)
	return result, err
}

// used says what the tools have shown.
func (t *toolbox) used() (reads []record.Read, bytes int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return tools.Merge(t.Reads(), t.lookups), t.bytes
}

func lookUp(spec *brief.Spec, query string) (string, []record.Read) {
	text := spec.Lookup(query)
	return text, []record.Read{{Query: record.Query{Tool: specTool, Text: query}, Digest: record.Digest(text)}}
}

// bySource parts reads of the code from lookups in the specification.
func bySource(reads []record.Read) (code, lookups []record.Read) {
	for _, read := range reads {
		if read.Tool == specTool {
			lookups = append(lookups, read)
		} else {
			code = append(code, read)
		}
	}
	return code, lookups
}

// stillSays reports whether each lookup would show the same today.
func stillSays(spec *brief.Spec, lookups []record.Read) bool {
	return !slices.ContainsFunc(lookups, func(read record.Read) bool { return record.Digest(spec.Lookup(read.Text)) != read.Digest })
}
