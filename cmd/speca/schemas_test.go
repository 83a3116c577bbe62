package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/task"
)

var update = flag.Bool("update", false, "rewrite docs/schemas")

// TestSchemas keeps docs/schemas in step with the types, and the stored fixture valid under them.
func TestSchemas(t *testing.T) {
	for _, format := range []struct {
		name, files string
		schema      *jsonschema.Schema
	}{
		{"target-info", "TARGET_INFO.json", task.Describe[record.TargetInfo]()},
		{"specification", store.SpecFile, task.Describe[record.Specification]()},
		{"partial", "0*_PARTIAL_*.json", task.Describe[record.Partial]()},
		{"run", store.SettingsFile, task.Describe[pipeline.Settings]()},
	} {
		format.schema.Schema = "https://json-schema.org/draft/2020-12/schema"
		want, _ := json.MarshalIndent(format.schema, "", "  ")
		path := "../../docs/schemas/" + format.name + ".json"
		if *update {
			if err := store.WriteFile(path, append(want, '\n')); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(bytes.TrimSpace(got), want) {
			t.Errorf("%s is out of date; run this test with -update", path)
		}

		resolved, err := format.schema.Resolve(nil)
		files, _ := filepath.Glob("testdata/format-1/" + format.files)
		if err != nil || len(files) == 0 {
			t.Fatalf("%s: %d files, %v", format.name, len(files), err)
		}
		for _, file := range files {
			content, err := store.Read[any](file)
			if err == nil {
				err = resolved.Validate(content)
			}
			if err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}
