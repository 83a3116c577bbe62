package target

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"speca/internal/record"
)

func parse(t testing.TB, text string) record.Scope {
	t.Helper()
	scope, err := ParseScope([]byte(text))
	must(t, err)
	return scope
}

func TestPathsAreToldFromProse(t *testing.T) {
	for entry, want := range map[string]string{
		"src/": "src/", "./src": "src", `src\net\a.c`: "src/net/a.c", "/src/net": "src/net", "Vault.sol": "Vault.sol", "**/*.go": "**/*.go",
		"`lib/a.rs`": "lib/a.rs", "src/a.rs (the parser)": "src/a.rs", "Src/Core/A.cs": "Src/Core/A.cs",
		"Serialization / deserialization": "", "Serialization/deserialization": "", "TCP/IP": "", "Node.js": "", "Logging": "",
		"encode/decode of frames": "", "https://example.com/a/b": "", "eth/69: drop old fields": "",
	} {
		var scope record.Scope
		must(t, addEntry(&scope, entry, true))
		equal(t, entry, strings.Join(scope.InPaths, ","), want)
		equal(t, entry+" is kept", len(scope.InPaths)+len(scope.InProse) > 0, true)
	}
	narrowed := parse(t, `{"out_of_scope": ["src/a.rs (only its logging)"]}`)
	equal(t, "a file that is partly out of scope", InScope(narrowed, "src/a.rs"), true)
}

func TestInScope(t *testing.T) {
	scope := parse(t, `{
		"in_scope": ["src/", "contracts", "Vault.sol", "lib/*/core", "src/gen/keep.go", "src/gen/hand/", "app/[id].ts", "./main.go", "Networking"],
		"out_of_scope": ["src/gen/", "*.t.sol", "Logging / debugging"]}`)
	for file, want := range map[string]bool{
		"src/a/b.go": true, "src2/a.go": false, "contracts/A.sol": true, "deep/Vault.sol": true, "deep/MyVault.sol": false,
		"lib/x/core/a/b.c": true, "lib/x/other.c": false, "src/gen/a.go": false, "src/gen/keep.go": true, "src/gen/hand/a.go": true,
		"src/a.t.sol": false, "app/[id].ts": true, "main.go": true, "cmd/main.go": false,
	} {
		equal(t, file, InScope(scope, file), want)
	}
	equal(t, "with prose alone", InScope(parse(t, `{"in_scope": ["Networking"]}`), "any.go"), true)
}

func TestCheckScope(t *testing.T) {
	tree := open(t, Options{Repo: write(t, t.TempDir(), "pkg/src/Vault.sol", "x", "node_modules/a.js", "x")})
	must(t, tree.CheckScope(parse(t, `{"in_scope": ["pkg/", "Anything else"], "out_of_scope": ["absent/"]}`)))
	for scope, want := range map[string]string{
		`{"in_scope": ["pkg/", "src/vault.sol"]}`: "src/vault.sol (did you mean pkg/src/Vault.sol?)",
		`{"in_scope": ["src/"]}`:                  "did you mean pkg/src?",
		`{"in_scope": ["node_modules/"]}`:         "left out: installed",
		`{"out_of_scope": ["*.sol"]}`:             "leaves no source file",
	} {
		wantError(t, tree.CheckScope(parse(t, scope)), want)
	}
}

const everyShape = `{
	// a comment
	"Program Name": "p",
	"in_scope": {"components": ["a/"], "entry_points": ["bid()"]},
	"in_scope_components": [{"name": "Core", "path": "b/", "threat_focus": ["replay"]}],
	"common_rubric": {"in_scope": ["Proofs"], "out_of_scope": ["Logs"]},
	"out_of_scope": {"reasons": {"tests": "never run"}},
	"conditional_scope": {"api": {"in_scope": false, "reason": "private"}, "odd": "it depends"},
	"trust_assumptions": {"peer": {"trust_level": "semi-trusted", "note": "n", "description": "d"}, "admin": "Trusted", "oracle": "may lag"},
	"severity_classification": {"low": "l", "QA": "q", "Critical": {"impact": "i", "examples": ["e"]}},
	"publicly_known_issues": ["k", {"id": 7, "title": "t"}],
	"scope_notes": "s",
	"deployment": {"share": {"x": 0.4}},
}`

func TestScopeOfEveryShape(t *testing.T) {
	want := record.Scope{
		Program: "p", InPaths: []string{"a/", "b/"},
		InProse:  []string{"entry_points: bid()", "name: Core; path: b/; threat_focus: (replay)", "Proofs"},
		OutProse: []string{"Logs", "reasons: tests: never run", "api: reason: private"},
		Trust:    []record.TrustAssumption{{Name: "peer", Level: SemiTrusted, Description: "d; note: n"}, {Name: "admin", Level: Trusted}},
		Rubric: []record.SeverityRule{
			{Severity: record.Critical, Description: "impact: i", Examples: []string{"e"}}, {Severity: record.Low, Description: "l"},
		},
		KnownIssues: []string{"k", "id: 7; title: t"},
		Notes:       []string{"conditional_scope: odd: it depends", "trust_assumptions: oracle: may lag", "severity_classification: QA: q", "s", "deployment: share: (x: 0.4)"},
	}
	got := parse(t, everyShape)
	equal(t, "scope", fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
	equal(t, "scope written and read again", fmt.Sprintf("%q", parse(t, string(EncodeScope(got)))), fmt.Sprintf("%q", want))
}

func TestDefaultScope(t *testing.T) {
	absent, err := ReadScope(filepath.Join(t.TempDir(), ScopeFile))
	must(t, err)
	for _, scope := range []record.Scope{absent, parse(t, "{}"), parse(t, string(EncodeScope(DefaultScope())))} {
		if !reflect.DeepEqual(scope, DefaultScope()) {
			t.Errorf("got %q", scope)
		}
	}
}

func TestScopeMistakesHaveAPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"in_scope\": [\"a/\"\n \"b/\"]}":                   "line 3, column 2",
		"{\n\"in_scope\": [\"é\", 4]}":                            "line 2, column 19: expected a path",
		`{"in_scope": ["src/[a"]}`:                                "line 1, column 15: \"src/[a\" is not a valid glob",
		`{"trust_assumptions": {"a": {"trust_level": "TRUSTY"}}}`: "line 1, column 45: the trust level",
		`{"format_version": 99}`:                                  "update speca",
		`["src/"]`:                                                "expected an object",
		" \n":                                                     "empty",
		strings.Repeat("[", 1<<20):                                "over 50,000",
	} {
		_, err := ParseScope([]byte(text))
		wantError(t, err, want)
	}
}

func TestSampleFilesLoseNothing(t *testing.T) {
	const samples = "../../../shared/data/upstream/"
	if _, err := os.Stat(samples); err != nil {
		t.Skip("no samples")
	}
	glob := func(patterns ...string) (files []string) {
		for _, pattern := range patterns {
			matches, _ := filepath.Glob(samples + pattern)
			equal(t, pattern+" matches", len(matches) > 0, true)
			files = append(files, matches...)
		}
		return files
	}
	for _, file := range glob("target/*.json", "*/"+InfoFile) {
		info, err := ReadInfo(file)
		must(t, err)
		equal(t, file, strings.HasPrefix(info.Repo, "https://github.com/") && info.Commit != "" && info.ProjectName != "", true)
	}
	for _, file := range glob("scope/*.json", "*/BUG_BOUNTY_SCOPE*.json") {
		scope, err := ReadScope(file)
		must(t, err)
		data, _ := os.ReadFile(file)
		var original map[string]any
		must(t, json.Unmarshal(data, &original))
		for _, key := range []string{"program_url", "scope_version", "inherited_from", "_provenance"} {
			delete(original, key)
		}
		eachString(original, func(text string) { equal(t, file+" keeps "+text, strings.Contains(fmt.Sprint(scope), text), true) })
	}
}

func eachString(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, element := range value {
			eachString(element, visit)
		}
	case map[string]any:
		for _, member := range value {
			eachString(member, visit)
		}
	}
}

func FuzzParseScope(f *testing.F) {
	f.Add([]byte(everyShape))
	f.Add([]byte(`{"target_repo": "a/b", "spec_sources": ["x"], "trust_model": [{"role": "r", "level": "trusted"}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		_, _ = parseInfo(text)
		if scope, err := ParseScope(text); err == nil {
			InScope(scope, "a/b.go")
			equal(t, "it is written as JSON", json.Valid(EncodeScope(scope)), true)
		}
	})
}
