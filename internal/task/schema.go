package task

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// SchemaOf gives the schema of an answer or of a tool's arguments, made when first needed.
// With no omitempty in T, it is in the subset of JSON Schema that providers enforce.
func SchemaOf[T any]() func() json.RawMessage {
	return sync.OnceValue(func() json.RawMessage {
		encoded, err := json.Marshal(Describe[T]())
		if err != nil {
			panic(err) // T is fixed at compile time
		}
		return encoded
	})
}

// Describe makes the JSON Schema of T, with its fields in order and no list nullable.
// A `jsonschema` tag describes a field, and a type with a Values method is an enumeration.
func Describe[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // T is fixed at compile time
	}
	tighten(schema, reflect.TypeFor[T]())
	return schema
}

func tighten(schema *jsonschema.Schema, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		tighten(schema, t.Elem())
	case reflect.Slice:
		schema.Type, schema.Types = "array", nil
		tighten(schema.Items, t.Elem())
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[name]; property != nil {
				tighten(property, field.Type)
			}
		}
	default:
		if values := reflect.Zero(t).MethodByName("Values"); values.IsValid() {
			for _, value := range values.Call(nil)[0].Seq2() {
				schema.Enum = append(schema.Enum, value.String())
			}
		}
	}
}
