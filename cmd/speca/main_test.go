package main

import (
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"speca/internal/bench/fake"
	"speca/internal/pipeline"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"speca": main})
}

// TestScripts runs testdata/*.txtar. Each has an empty home, and a stand-in
// model on loopback that --runtime anthropic reaches. Beside testscript's own
// commands there are:
//
//	exits CODE ARGS...   run speca, which must exit with CODE
//	answer ARGS...       answer tasks as an outside agent, until `task next ARGS...` has none
//	project N            generate spec.md and repo/ with N requirements
//	requests N           the stand-in must have had N requests since the last check; ! for any other number
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			model := &standIn{Server: fake.NewServer(fake.Respond)}
			server := httptest.NewServer(model)
			env.Defer(server.Close)
			env.Values[standInKey{}] = model
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("ANTHROPIC_BASE_URL", server.URL)
			env.Setenv("ANTHROPIC_API_KEY", "dummy")
			env.Setenv("SPECA_CLAUDE", filepath.Join(env.WorkDir, "no-claude"))
			fixtures, err := filepath.Abs("testdata")
			env.Setenv("TESTDATA", fixtures)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "answer": answer, "project": project, "requests": requests,
		},
	})
}

type standInKey struct{}

type standIn struct {
	*fake.Server
	seen int
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	if code := exitCode(ts.Exec("speca", args[1:]...)); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func answer(ts *testscript.TestScript, _ bool, args []string) {
	for {
		_ = ts.Exec("speca", append([]string{"task", "next", "--json"}, args...)...) // fails when the rest is for others
		var task pipeline.Assignment
		if ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &task)); task.Lease == "" {
			return
		}
		ts.Check(os.WriteFile(ts.MkAbs("answer.json"), fake.Answer(task.Prompt, task.Shared+task.Data), 0o600))
		ts.Check(ts.Exec("speca", "task", "submit", task.Lease, "answer.json"))
	}
}

func project(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	_, _, err = fake.WriteProject(ts.MkAbs("."), n)
	ts.Check(err)
}

func requests(ts *testscript.TestScript, negated bool, args []string) {
	model := ts.Value(standInKey{}).(*standIn)
	total := model.Stats().Requests
	if got := total - model.seen; (strconv.Itoa(got) == args[0]) == negated {
		ts.Fatalf("the model had %d requests", got)
	}
	model.seen = total
}
