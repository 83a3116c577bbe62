package pipeline_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"speca/internal/bench/fake"
	"speca/internal/fixture"
	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/target"
	"speca/internal/task"
)

// model answers like the stand-in, in process, and counts the items it is asked about by kind.
type model struct {
	// fail, if set, may fail a call.
	fail  func(task.Call) error
	mutex sync.Mutex
	asked map[string]int
}

func (*model) Model(record.Phase) task.Model {
	return task.Model{Runtime: "test", Name: "stand-in", Context: task.UsualContext}
}

func (m *model) Answer(_ context.Context, call task.Call) (task.Answer, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.fail != nil {
		if err := m.fail(call); err != nil {
			return task.Answer{}, err
		}
	}
	if m.asked == nil {
		m.asked = map[string]int{}
	}
	m.asked[call.Kind.Name] += len(call.Items)
	return task.Answer{JSON: fake.Answer(call.Kind.Prompt, call.Input.Shared+call.Input.Data), Model: "stand-in"}, nil
}

// project is a generated specification and target, set up for an audit.
type project struct {
	*testing.T
	repo, spec string
	pipeline.Workspace
}

func newProject(t *testing.T, requirements int) *project {
	dir := t.TempDir()
	repo, spec, err := fake.WriteProject(dir, requirements)
	must(t, err)
	return (&project{T: t, repo: repo, spec: spec}).elsewhere()
}

// elsewhere is the same project with a new output directory and cache.
func (p project) elsewhere() *project {
	p.Workspace = pipeline.Workspace{Dir: store.Dir(p.TempDir()), CacheDir: p.TempDir()}
	p.write(p.Dir.Path(target.InfoFile), string(target.EncodeInfo(record.TargetInfo{ProjectName: "repo", Repo: p.repo, Specs: []string{p.spec}})))
	return &p
}

func (p *project) options(runtime task.Runtime, changes ...func(*pipeline.Options)) pipeline.Options {
	options := pipeline.Options{Workspace: p.Workspace, Settings: pipeline.DefaultSettings(), Runtime: runtime, MaxConcurrent: 4}
	for _, change := range changes {
		change(&options)
	}
	return options
}

// audit runs to the end, and returns how many items of each kind the model was asked about.
func (p *project) audit(changes ...func(*pipeline.Options)) map[string]int {
	p.Helper()
	m := &model{}
	summary, err := pipeline.Run(p.Context(), p.options(m, changes...))
	if err != nil || summary != (pipeline.Summary{}) {
		p.Fatalf("run: %+v, %v", summary, err)
	}
	return m.asked
}

func (p *project) results() *record.Results {
	p.Helper()
	all, err := pipeline.Load(p.Context(), string(p.Dir), p.CacheDir)
	must(p.T, err)
	return all[0]
}

// records lists what stands, in an order and a form that do not depend on how it came about.
func (p *project) records() []string {
	results := p.results()
	for i := range results.Audits {
		results.Audits[i].Author = ""
	}
	return fixture.Lines(results.Records)
}

// edit rewrites the first source file, which has a finding.
func (p *project) edit(change func(string) string) {
	path := filepath.Join(p.repo, "part0", "bababak.go")
	text, err := os.ReadFile(path)
	must(p.T, err)
	p.write(path, change(string(text)))
}

func (p *project) write(path, text string) {
	p.Helper()
	must(p.T, store.WriteFile(path, []byte(text)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
