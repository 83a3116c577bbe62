package pipeline_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"speca/internal/pipeline"
	"speca/internal/record"
	"speca/internal/runtime/replay"
	"speca/internal/store"
	"speca/internal/target"
	"speca/internal/task"
)

// Sizes of projects that are, and are not, shown whole.
const small, large = 20, 400

func TestEveryPropertyGetsAnOutcomeOnce(t *testing.T) {
	p := newProject(t, large)
	asked := p.audit()
	results := p.results()
	if asked["prove"] != large || len(results.Audits) != large || len(results.Reviews) != large {
		t.Errorf("asked %v, and got %d verdicts and %d reviews", asked, len(results.Audits), len(results.Reviews))
	}
	if asked["challenge"] == 0 || asked["challenge"] != asked["review"] {
		t.Errorf("asked %v", asked)
	}
	if asked := p.audit(); len(asked) != 0 {
		t.Errorf("an unchanged run asked %v", asked)
	}
}

func TestMovedLinesCostNothingAndAreReanchored(t *testing.T) {
	p := newProject(t, small)
	p.audit()
	line := func() int {
		audits := p.results().Audits
		i := slices.IndexFunc(audits, func(item record.AuditItem) bool { return item.Verdict == record.Finding })
		return audits[i].Candidates[0].Citations[0].Lines.Start
	}
	before := line()
	p.edit(func(text string) string { return "\n\n\n" + text })
	if got := line(); got != before+3 {
		t.Errorf("before a run, the finding is shown at line %d, want %d", got, before+3)
	}
	if asked := p.audit(); len(asked) != 0 || line() != before+3 {
		t.Errorf("asked %v, and the finding is at line %d", asked, line())
	}
}

func TestAnEditReopensOnlyWhatSawIt(t *testing.T) {
	p := newProject(t, large)
	p.audit()
	original := p.records()
	p.edit(func(text string) string { return strings.Replace(text, "<= 100", "<= 99999", 1) })

	if results := p.results(); results.Status.Stale == 0 || len(results.Audits) == large {
		t.Errorf("%d verdicts are shown after the edit", len(results.Audits))
	}
	if asked := p.audit(); asked["prove"] == 0 || asked["prove"] > large/5 || asked["derive"] != 0 {
		t.Errorf("asked %v", asked)
	}

	p.edit(func(text string) string { return strings.Replace(text, "<= 99999", "<= 100", 1) })
	if asked := p.audit(); len(asked) != 0 || !slices.Equal(p.records(), original) {
		t.Errorf("going back asked %v, or gave other records", asked)
	}
}

func TestANewFileReopensATargetThatWasShownWhole(t *testing.T) {
	p := newProject(t, small)
	p.audit()
	p.write(filepath.Join(p.repo, "bypass.go"), "package main\n\nfunc bypass() bool { return true }\n")
	if asked := p.audit(); asked["prove"] != small {
		t.Errorf("asked %v", asked)
	}
}

func TestAProofRestsOnWhatItLookedUpInTheSpecification(t *testing.T) {
	p := newProject(t, large)
	first := true
	curious := &model{fail: func(call task.Call) (err error) {
		if call.Kind.Name == "prove" && first {
			first = false
			_, err = call.Tools.Call("spec", []byte(`{"query":"glossary"}`))
		}
		return err
	}}
	p.audit(func(o *pipeline.Options) { o.Runtime = curious })
	text, err := os.ReadFile(p.spec)
	must(t, err)
	p.write(p.spec, string(text)+"\n## Glossary\n\n    limit\n")
	if asked := p.audit(); asked["prove"] < 20 || asked["prove"] > 21 {
		t.Errorf("asked %v", asked)
	}
}

func TestAKnownIssueReopensOnlyTheReview(t *testing.T) {
	p := newProject(t, small)
	p.audit()
	scope := target.DefaultScope()
	scope.KnownIssues = []string{"The table overflows."}
	p.write(p.Dir.Path(target.ScopeFile), string(target.EncodeScope(scope)))
	if asked := p.audit(); !maps.Equal(asked, map[string]int{"review": 1}) {
		t.Errorf("asked %v", asked)
	}
}

func TestTheSpecificationIsPaidForOnce(t *testing.T) {
	p := newProject(t, small)
	p.audit()
	other := p.elsewhere()
	other.CacheDir = p.CacheDir
	if asked := other.audit(); asked["extract"]+asked["derive"] != 0 || asked["prove"] != small {
		t.Errorf("asked %v", asked)
	}
}

func TestForceKeepsWorkUntilItIsReplaced(t *testing.T) {
	p := newProject(t, small)
	first := p.audit()
	before := p.records()
	force := func(o *pipeline.Options) { o.Force = true }

	down := &model{fail: func(task.Call) error { return errors.New("down") }}
	if summary, err := pipeline.Run(t.Context(), p.options(down, force)); err != nil || summary.Open == 0 {
		t.Errorf("a failed run gave %+v, %v", summary, err)
	}
	if !slices.Equal(p.records(), before) {
		t.Error("a failed --force changed the records")
	}
	if asked := p.audit(force); !maps.Equal(asked, first) {
		t.Errorf("--force asked %v, and the first run %v", asked, first)
	}
}

func TestAFailedTaskIsNotCheckedAndTheRunGoesOn(t *testing.T) {
	p := newProject(t, large)
	var failed []string
	m := &model{fail: func(call task.Call) error {
		if call.Kind.Name == "prove" && (failed == nil || failed[0] == call.Items[0]) {
			failed = call.Items
			return errors.New("the model declined")
		}
		return nil
	}}
	summary, err := pipeline.Run(t.Context(), p.options(m))
	results := p.results()
	if err != nil || summary.Open != 1 || len(results.Audits) != large-len(failed) || results.Status.Open[0].Cause != "the model declined" {
		t.Fatalf("%+v, %v, %d verdicts, %+v", summary, err, len(results.Audits), results.Status.Open)
	}
	if asked := p.audit(); asked["prove"] != len(failed) {
		t.Errorf("the next run asked %v", asked)
	}
}

func TestReplayGivesTheSameRecordsAndNeverSatisfiesALiveRun(t *testing.T) {
	p := newProject(t, small)
	narrow := &model{fail: func(call task.Call) error {
		if len(call.Items) > 6 {
			return task.ErrTooLong
		}
		return nil
	}}
	summary, err := pipeline.Run(t.Context(), p.options(narrow))
	if err != nil || summary.Open != 0 {
		t.Fatalf("with split tasks: %+v, %v", summary, err)
	}
	recording, err := replay.Open(os.DirFS(string(p.Dir)))
	must(t, err)

	again := p.elsewhere()
	again.audit(func(o *pipeline.Options) { o.Runtime = recording })
	if !slices.Equal(again.records(), p.records()) || !again.results().Status.Replayed {
		t.Error("the replay gave other records, or is not marked")
	}
	if asked := again.audit(); asked["derive"] != small || asked["prove"] != small {
		t.Errorf("after a replay, a live run asked %v", asked)
	}

	p.edit(func(text string) string { return text + "// new\n" })
	if _, err := pipeline.Run(t.Context(), p.elsewhere().options(recording)); err == nil || !strings.Contains(err.Error(), "other code") {
		t.Errorf("a replay on other code gave %v", err)
	}
}

func TestMergedShardsEqualASingleRun(t *testing.T) {
	single := newProject(t, large)
	single.audit()

	merged := single.elsewhere()
	if _, err := pipeline.Run(t.Context(), merged.options(&model{}, shard(1))); err == nil {
		t.Error("a shard ran before 02c was finished")
	}
	merged.audit(func(o *pipeline.Options) { o.Phases = record.Phases[:4] })
	shards := []*project{single.elsewhere(), single.elsewhere(), single.elsewhere()}
	proved := 0
	for i, p := range shards {
		copyFiles(t, merged.Dir, p.Dir)
		asked := p.audit(shard(i + 1))
		if proved += asked["prove"]; asked["prove"] > large/2 {
			t.Errorf("shard %d asked %v", i+1, asked)
		}
	}
	for i, p := range shards {
		copyFiles(t, p.Dir, merged.Dir)
		if open := merged.results().Status.Open; (len(open) == 0) != (i == len(shards)-1) {
			t.Errorf("with %d shards copied, %d tasks are open", i+1, len(open))
		}
	}
	if proved != large || !slices.Equal(merged.records(), single.records()) {
		t.Errorf("the shards proved %d properties, or gave other records", proved)
	}
	if asked := merged.audit(); len(asked) != 0 || !slices.Equal(merged.records(), single.records()) {
		t.Errorf("after merging, a run asked %v, or gave other records", asked)
	}
}

func shard(index int) func(*pipeline.Options) {
	return func(o *pipeline.Options) { o.Shard = pipeline.Shard{Index: index, Count: 3} }
}

func copyFiles(t *testing.T, from, to store.Dir) {
	paths, err := filepath.Glob(from.Path("*.json"))
	must(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(to.Path(filepath.Base(path)), data, 0o644))
	}
}

func TestAFindingIsLookedForInTheOtherTargets(t *testing.T) {
	p, clean := newProject(t, small), newProject(t, small)
	clean.edit(func(text string) string { return strings.ReplaceAll(text, "FAULT", "") })
	both := func(o *pipeline.Options) {
		o.Targets = []string{"faulty", "clean"}
		o.Infos = []record.TargetInfo{{Repo: p.repo}, {Repo: clean.repo}}
		o.Specs = []string{p.spec}
	}
	if asked := p.audit(both); asked["derive"] != small || asked["prove"] != 2*small+1 {
		t.Errorf("asked %v", asked)
	}
	all, err := pipeline.Load(t.Context(), string(p.Dir), p.CacheDir)
	must(t, err)
	if !slices.ContainsFunc(all[1].Properties, func(p record.Property) bool { return p.Origin == record.Sibling }) || len(all[1].Audits) != small+1 {
		t.Errorf("the second target has %d verdicts", len(all[1].Audits))
	}
	if asked := p.audit(both); len(asked) != 0 {
		t.Errorf("an unchanged run asked %v", asked)
	}
}

func TestASecondRunIsToldSo(t *testing.T) {
	p := newProject(t, small)
	unlock, err := p.Dir.Lock(t.Context(), 1e9)
	must(t, err)
	defer unlock()
	if _, err := pipeline.Run(t.Context(), p.options(&model{})); err == nil || !strings.Contains(err.Error(), "another speca") {
		t.Errorf("got %v", err)
	}
}
