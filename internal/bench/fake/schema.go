package fake

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// format is how every protocol gives the schema of an answer.
type format struct{ Schema json.RawMessage }

// check rejects a schema that Anthropic or OpenAI would not enforce.
func (f format) check() error {
	if f.Schema == nil {
		return nil
	}
	var root schema
	decoder := json.NewDecoder(bytes.NewReader(f.Schema))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&root); err != nil {
		return fmt.Errorf("unsupported schema: %w", err)
	}
	if root.Type != "object" {
		return fmt.Errorf("unsupported schema: its root is of type %q", root.Type)
	}
	return root.check("the answer")
}

// schema has only keywords that both providers support.
type schema struct {
	Type, Description    string
	Enum, Required       []string
	Items                *schema
	Properties           map[string]*schema
	AdditionalProperties *bool
}

func (s *schema) check(name string) error {
	switch {
	case s == nil || s.Type == "":
		return fmt.Errorf("unsupported schema: %s has no type", name)
	case s.Type == "array":
		return s.Items.check(name)
	case s.Type != "object":
		return nil
	case s.AdditionalProperties == nil || *s.AdditionalProperties:
		return fmt.Errorf("unsupported schema: %s needs additionalProperties: false", name)
	}
	for _, field := range slices.Sorted(maps.Keys(s.Properties)) {
		if !slices.Contains(s.Required, field) {
			return fmt.Errorf("unsupported schema: %s is not required", field)
		}
		if err := s.Properties[field].check(field); err != nil {
			return err
		}
	}
	return nil
}
