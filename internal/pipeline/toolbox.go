package pipeline

import (
	"encoding/json"
	"sync/atomic"

	"speca/internal/brief"
	"speca/internal/task"
	"speca/internal/tools"
)

// toolbox is the code tools and one for the specification. It counts the bytes that they give.
type toolbox struct {
	*tools.Session
	spec  *brief.Spec
	bytes atomic.Int64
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
	if name != specTool {
		result, err = t.Session.Call(name, raw)
	} else if err = json.Unmarshal(raw, &arguments); err == nil {
		result = t.spec.Lookup(arguments.Query)
	}
	t.bytes.Add(int64(len(result)))
	return result, err
}
