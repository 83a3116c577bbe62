package mcp_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"speca/internal/bench/fake"
	"speca/internal/finding"
	"speca/internal/mcp"
	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/runtime/agent"
	"speca/internal/store"
	"speca/internal/target"
)

// client talks to a server whose audit has all its tasks open.
type client struct {
	*testing.T
	session *sdk.ClientSession
	repo    string
}

type arguments map[string]any

func connect(t *testing.T, requirements int) *client {
	repo, spec, err := fake.WriteProject(t.TempDir(), requirements)
	c := &client{T: t, repo: repo}
	c.must(err)
	c.must(os.WriteFile(filepath.Join(repo, "NOTES.md"), []byte("The limit is 100.\n"), 0o644))
	w := pipeline.Workspace{Dir: store.Dir(t.TempDir()), CacheDir: t.TempDir()}
	c.must(store.WriteFile(w.Dir.Path(target.InfoFile), target.EncodeInfo(record.TargetInfo{Repo: repo, Specs: []string{spec}})))
	_, err = pipeline.Run(t.Context(), pipeline.Options{Workspace: w, Settings: pipeline.DefaultSettings(), Runtime: agent.Runtime(agent.Name), MaxConcurrent: 1})
	c.must(err)
	server := &mcp.Server{Workspace: w, Audit: func(ctx context.Context) (*finding.Audit, error) {
		results, err := pipeline.Load(ctx, string(w.Dir), w.CacheDir)
		return finding.Collect(results, finding.Triage{}), err
	}}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error)
	go func() { served <- server.Serve(context.WithoutCancel(t.Context()), serverIn, serverOut) }()
	c.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	c.must(err)
	t.Cleanup(func() {
		c.must(c.session.Close())
		c.must(<-served)
	})
	return c
}

func (c *client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// call gives a tool's text, after "error: " if it is marked as one.
func (c *client) call(tool string, with arguments) string {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: with})
	c.must(err)
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

func (c *client) want(tool string, with arguments, pattern string) string {
	c.Helper()
	text := c.call(tool, with)
	if !regexp.MustCompile(pattern).MatchString(text) {
		c.Fatalf("%s %v: no %q in:\n%s", tool, with, pattern, text)
	}
	return text
}

// work answers every task as the stand-in would, calling during for each, and counts the most parts that one had.
func (c *client) work(during func(lease, kind string)) (mostParts int) {
	head := regexp.MustCompile(`^lease: (\S+)\nkind: (\S+)`)
	for {
		text := c.want("task_next", nil, `^(lease: |No task is open)`)
		match := head.FindStringSubmatch(text)
		if match == nil {
			return mostParts
		}
		for part := 2; ; part++ {
			before, _, more := strings.Cut(text, "\n[Part ")
			if !more {
				break
			}
			text, mostParts = before+c.want("task_part", arguments{"lease": match[1], "part": part}, `\]$`), max(mostParts, part)
		}
		during(match[1], match[2])
		prompt, data, _ := strings.Cut(text, "\n## Data\n")
		c.want("task_submit", arguments{"lease": match[1], "answer": fake.Answer(prompt, data)}, "^Accepted")
	}
}

func TestAClientDoesAWholeAuditAndReadsIt(t *testing.T) {
	c := connect(t, 50)
	c.want("findings", nil, "^0 of 0 findings. This audit is incomplete")
	parts := c.work(func(lease, _ string) {
		c.want("task_spec", arguments{"lease": lease, "query": "2"}, "is above 119")
		c.want("task_submit", arguments{"lease": lease, "answer": json.RawMessage(`{"unasked":1}`)}, "(?s)^error: .*unasked")
	})
	if parts < 2 {
		t.Error("no task was long enough to come in parts")
	}
	id := regexp.MustCompile(`FIND-\w+`).FindString(c.want("findings", arguments{"filter": "verdict:confirmed"}, `^1 of 1 finding\. ?\n`))
	c.want("finding", arguments{"id": id}, fake.Fault)
	c.want("status", nil, "1 finding")
	c.want("findings", arguments{"offset": 7}, `finding\. ?$`)
	c.want("findings", arguments{"filter": "colour:red"}, "^error: .*not a key")
	c.want("finding", arguments{"id": "absent"}, "^error: no finding")
}

func TestWhatIsReadForATaskIsRecorded(t *testing.T) {
	c := connect(t, 10)
	c.want("read", arguments{"path": "NOTES.md"}, "The limit is 100")
	c.want("read", arguments{"path": "../spec.md"}, "^error: ")
	c.work(func(lease, kind string) {
		if kind == "prove" {
			c.want("read", arguments{"path": "NOTES.md"}, "^error: give the lease")
			c.want("read", arguments{"path": "NOTES.md", "lease": lease}, "The limit is 100")
		}
	})
	c.must(os.WriteFile(filepath.Join(c.repo, "NOTES.md"), []byte("There is no limit.\n"), 0o644))
	c.want("search", arguments{"pattern": "no limit", "lease": ""}, "NOTES.md")
	c.want("task_next", nil, "kind: prove")
}
