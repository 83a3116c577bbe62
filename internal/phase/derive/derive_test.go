package derive

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"speca/internal/fixture"
	"speca/internal/record"
	"speca/internal/task"
)

const files = `-- spec.md --
# Frames

A receiver MUST reject a long frame. A sender MAY pad a frame.
-- main.go --
package main
`

func openTask(t *testing.T) task.Task {
	spec, target := fixture.Audit(t, files)
	if plan := Plan(spec, target.Scope, nil, nil, 1<<20); len(plan.Open) != 0 {
		t.Error("01e did not wait for 01b")
	}
	must, _ := spec.Binding()
	return Plan(spec, target.Scope, []record.Behaviour{{SectionID: must[0].ID}}, nil, 1<<20).Open[0]
}

func TestEveryStatementIsCoveredOrSetAside(t *testing.T) {
	open := openTask(t)
	const property = `{"covers":"ONE","description":"Rejects.","level":"must","type":"invariant","severity":"informational"}`
	for reason, answer := range map[string]string{
		"":                          `{"properties":[P],"set_aside":[{"statements":["TWO"],"reason":"restated","same_as":"ONE"}]}`,
		"is not set aside":          `{"properties":[P]}`,
		"is set aside as well":      `{"properties":[P],"set_aside":[{"statements":["ONE","TWO"],"reason":"optional"}]}`,
		"is not a marked statement": `{"properties":[P],"set_aside":[{"statements":["TWO","ST-1"],"reason":"optional"}]}`,
		"no statement with a prop":  `{"set_aside":[{"statements":["ONE","TWO"],"reason":"restated","same_as":"ONE"}]}`,
		"reason is missing":         `{"properties":[P],"set_aside":[{"statements":["TWO"]}]}`,
		"is not one of":             `{"properties":[{"covers":"TWO","level":"MAY"}]}`,
		"unknown field":             `{"propertys":[]}`,
	} {
		answer = strings.NewReplacer("ONE", open.Items[0], "TWO", open.Items[1]).Replace(strings.ReplaceAll(answer, "[P]", "["+property+"]"))
		records, err := open.Accept([]byte(answer))
		fixture.Refused(t, err, reason)
		if err == nil && records.Properties[0].Severity != record.Low {
			t.Errorf("a MUST is %s", records.Properties[0].Severity)
		}
	}
}

func TestMarkersStandWhereStatementsBegin(t *testing.T) {
	open := openTask(t)
	want := "[" + open.Items[0] + "] A receiver MUST reject a long frame. [" + open.Items[1] + "] A sender MAY"
	if data := open.Input().Data; !strings.Contains(data, want) {
		t.Errorf("got %s", data)
	}
}

func TestExpertProperties(t *testing.T) {
	spec, _ := fixture.Audit(t, files)
	read := func(text string) ([]record.Property, error) {
		path := filepath.Join(t.TempDir(), "mine.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return ReadExpert(path, spec)
	}
	want, err := read("- description: Frames are bounded.\n  severity: HIGH\n  type: Precondition\n")
	if err != nil || want[0].Origin != record.Expert || want[0].Severity != record.High || want[0].Type != record.Precondition {
		t.Fatalf("got %+v, %v", want, err)
	}
	for _, same := range []string{
		"\ufeffproperties:\r\n  - description: Frames are bounded.\r\n    severity: high\r\n    type: pre-condition\r\n",
		"{\n\t\"properties\": [{\"text\": \"Frames are bounded.\", \"severity\": \"High\", \"type\": \"precondition\",},]\n}",
		"// Mine.\n[{\"Description\": \"Frames are bounded\\u002e\", \"Severity\": \" high\", \"type\": \"precondition\", \"covers\": \"\\ud83d\\ude00\"}]",
	} {
		if got, err := read(same); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", same, got, err)
		}
	}
	for reason, text := range map[string]string{
		"no properties found":        "",
		"mine.yaml:2: the property":  "- One.\n- severity: low\n",
		"on line 1 has the same":     "- One.\n---\n- One.\n",
		`"severty" is not a key`:     "- {description: One., severty: high}",
		`"severe" is not one of`:     "- {description: One., severity: severe}",
		"has no statement ST-abcdef": "- {description: One., covers: ST-abcdef}",
	} {
		_, err := read(text)
		fixture.Refused(t, err, reason)
	}
}
