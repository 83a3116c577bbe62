package report

import (
	"encoding/json"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"speca/internal/finding"
	"speca/internal/record"
)

func readSARIF(t *testing.T, audit *finding.Audit) sarifLog {
	t.Helper()
	out := render(t, "sarif", audit)
	result, err := gojsonschema.Validate(officialSchema(t), gojsonschema.NewStringLoader(out))
	if err != nil || !result.Valid() {
		t.Fatal(err, result)
	}
	if _, err := sarif.FromString(out); err != nil {
		t.Fatal(err)
	}
	if empty := regexp.MustCompile(`"\w+": ""`).FindString(out); empty != "" {
		t.Errorf("GitHub refuses an empty string: %s", empty)
	}
	var log sarifLog
	if err := json.Unmarshal([]byte(out), &log); err != nil {
		t.Fatal(err)
	}
	return log
}

// officialSchema takes the OASIS schema from go-sarif's source. That library's own
// Validate checks what it would write, not the bytes that it was given.
func officialSchema(t *testing.T) gojsonschema.JSONLoader {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	_, expression, _ := strings.Cut(string(source), "const schema = ")
	schema, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
	if err != nil {
		t.Fatal(err)
	}
	return gojsonschema.NewStringLoader(constant.StringVal(schema.Value))
}

func TestSARIF(t *testing.T) {
	results := sample(t, "")
	results.Properties[0].Description = strings.Repeat("long ", 500)
	audit := collect(results)
	var triage finding.Triage
	if err := triage.Decide(audit, audit.Findings[1], finding.Dismiss, "clients do not mask"); err != nil {
		t.Fatal(err)
	}
	run := readSARIF(t, finding.Collect([]*record.Results{results}, triage)).Runs[0]
	if len(run.Results) != 2 || run.Invocations[0].Successful {
		t.Fatalf("want the confirmed and the downgraded finding of an unfinished run: %+v", run)
	}
	result, rule := run.Results[0], run.Tool.Driver.Rules[0]
	place := result.Locations[0].Physical
	if result.Level != "error" || rule.Properties.Severity != "8.0" || len([]rune(rule.Full.Text)) > sarifMaxDescription ||
		place.Artifact.URI != "wire/frame.go" || place.Region != (sarifRegion{41, 1, 42, 37}) {
		t.Errorf("result %+v, rule %+v", result, rule.Properties)
	}
}

func TestSARIFOfOddAudits(t *testing.T) {
	if runs := readSARIF(t, twoTargets(t, markup)).Runs; len(runs) != 2 || runs[0].Automation == runs[1].Automation {
		t.Error("GitHub needs a category for each run")
	}
	readSARIF(t, collect(&record.Results{}))

	nowhere := sample(t, "")
	nowhere.Audits[2].Candidates[0].Citations = []record.Citation{{}}
	if out := render(t, "sarif", collect(nowhere)); !strings.Contains(out, "A finding has no location: PROP-mask") {
		t.Error("a finding without a place went unsaid")
	}
}

func TestSARIFPathsStartAtTheRepository(t *testing.T) {
	repository, results := t.TempDir(), sample(t, "")
	results.Root = filepath.Join(repository, "services", "my relay")
	if err := os.Mkdir(filepath.Join(repository, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	if uri := readSARIF(t, collect(results)).Runs[0].Results[0].Locations[0].Physical.Artifact.URI; uri != "services/my%20relay/wire/frame.go" {
		t.Errorf("uri = %s", uri)
	}
}
