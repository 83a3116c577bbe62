package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"speca/internal/bench/fake"
	"speca/internal/bench/score"
)

func TestPublishedRQ1(t *testing.T) {
	b := withData(t)
	b.run(0, "rq1 --data data/paper/rq1", "102 → 72", "Recall 15/15 (100.0%) 15/15 (100.0%)",
		"19/72 (26.4%)", "43/72 (59.7%)", "48/72 (66.7%)", "F1 (broad) 0.725 0.800", "trust_boundary 16 12/16")
	// The labels that it writes give the same figures without the original's summary.
	b.run(0, "rq1 --data data/paper/rq1 --labels results/rq1/findings_labels.csv", "F1 (broad) 0.725 0.800")
}

func TestPublishedRQ2(t *testing.T) {
	b := withData(t)
	b.run(0, "rq2a --data data/paper/rq2a --speca-results data/paper/rq2a/speca.summary.json --speca-multi R1=data/paper/rq2a/speca_deepseek_r1.summary.json",
		"RepoAudit (Claude 3.5 Sonnet) 40 11 40/51 (78.4%)", "speca 48 6 48/54 (88.9%)", "speca 35/35", "speca (R1) 32/35")
	b.run(0, "rq2b --data data/paper/rq2b", "AFLNet 3/9", "NSFuzz 4/9", "Live555 83.8 160 90.2")
	b.run(1, "rq2b --data data/paper/rq2b --speca-results data/paper/rq2a/speca.summary.json", "names no project of rq2b")
	for track, projects := range map[string]int{"rq2a": 16, "rq2b": 6} {
		if dirs := strings.Fields(b.run(0, track+" prepare --data data/paper/"+track)); len(dirs) != projects {
			t.Errorf("%s prepared %d projects, want %d", track, len(dirs), projects)
		}
	}
}

func TestScoreTheOriginalsRun(t *testing.T) {
	withData(t).run(0, "score --cases data/cases/fusaka.jsonl data/upstream/run-c_kzg_4844-03-04", "1/1 (100.0%) 1/1 (100.0%)", "Challenge computation")
}

// oldRun is a run in the original's format, with a leak, a doubtful finding and a rejected one.
func oldRun(dir string) map[string]string {
	item := func(id, place, proof string) string {
		return fmt.Sprintf(`{"property_id":%q,"classification":"vulnerability","code_path":%q,"proof_trace":%q}`, id, place, proof)
	}
	return map[string]string{
		dir + "/TARGET_INFO.json": `{"target_repo":"acme/pool"}`,
		dir + "/03_PARTIAL_W0B0_1.json": `{"audit_items":[` +
			item("P1", "pool.c::grow::L5", "The scratch buffer leaks memory when the resize fails.") + "," +
			item("P2", "log.c::note::L9", "A format string from a failed resize request is printed.") + "," +
			item("P3", "old.c::unused::L1", "Counters overflow.") + "]}",
		dir + "/04_PARTIAL_W0B0_2.json": `{"reviewed_items":[{"property_id":"P1","review_verdict":"CONFIRMED_VULNERABILITY"},
			{"property_id":"P2","review_verdict":"CONFIRMED_POTENTIAL"},
			{"property_id":"P3","review_verdict":"DISPUTED_FP","reviewer_notes":"Gate 1 (Dead Code) triggered."}]}`,
	}
}

const contest = `Number;Title;Description;Submitted Severity
#1;Scratch buffer leaks;The scratch buffer leaks memory when a resize fails.;HIGH

2;Weak seeds;Keys come from the clock.;Low
3;Counters overflow;Counters overflow.;Invalid
`

func TestRQ1OnBranches(t *testing.T) {
	b := newBench(t, oldRun("outputs"))
	b.write(map[string]string{"truth.csv": contest})
	for _, args := range []string{"init -q -b pool", "add outputs", "-c user.name=t -c user.email=t@example.com commit -qm run"} {
		if out, err := exec.Command("git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	want := []string{"3 → 2 findings", "Recall 1/2 (50.0%) 1/2 (50.0%)", "Strict precision 1/3 (33.3%) 1/2 (50.0%)", "dead_code 1 1/1", "fp_invalid 1 0", "unknown 1 1"}
	b.run(0, "rq1 --csv truth.csv --branches pool", want...)
	b.run(0, "rq1 --csv truth.csv outputs", want...)
	b.run(1, "rq1 --csv truth.csv --branches gone", "cannot read outputs on branch gone")

	const labels = "results/rq1/findings_labels.csv"
	edited := strings.Replace(b.read(labels), "unknown,,,", "unknown,,,Fixed", 1)
	b.write(map[string]string{labels: edited})
	b.run(0, "rq1 --csv truth.csv outputs --labels "+labels, "Confirmed-useful precision 2/3 (66.7%) 2/2 (100.0%)")
	if b.read(labels) != edited {
		t.Error("a person's labels were overwritten")
	}
	b.write(map[string]string{labels: strings.Replace(edited, "unknown,,,Fixed", "unknown,9,,tp", 1)})
	b.run(1, "rq1 --csv truth.csv outputs --labels "+labels, `issue "9", which the ground truth lacks`)
}

func TestADecisionHoldsForAllMergedReports(t *testing.T) {
	files := oldRun("outputs")
	files["outputs/03_PARTIAL_W0B1_1.json"] = strings.NewReplacer("P1", "Q1", "P2", "Q2", "P3", "Q3").Replace(files["outputs/03_PARTIAL_W0B0_1.json"])
	files["outputs/04_PARTIAL_W0B1_2.json"] = strings.NewReplacer("P1", "Q1", "P2", "Q2", "P3", "Q3").Replace(files["outputs/04_PARTIAL_W0B0_2.json"])
	files["bugs.jsonl"] = `{"id":"pool","root_cause":"The scratch buffer leaks when a resize fails.","locations":[{"path":"pool.c","symbol":"grow"}]}`
	b := newBench(t, files)
	const command = "score outputs --cases bugs.jsonl"
	b.run(0, command, "1/1 (100.0%) 1/1 (100.0%)")
	var lines []score.Line
	if err := json.Unmarshal([]byte(b.read("results/score/score.json")), &lines); err != nil {
		t.Fatal(err)
	}
	b.run(0, command+" --different pool="+lines[0].Finding, "0/1 (0.0%) 0/1 (0.0%)")
	b.run(1, command+" bugs.jsonl", "put --cases before each label file")
}

func TestRQ1AsksAModelOnce(t *testing.T) {
	b := newBench(t, oldRun("outputs"))
	b.write(map[string]string{"truth.csv": contest})
	var calls atomic.Int64
	server := httptest.NewServer(fake.NewServer(func(request fake.Request) fake.Reply {
		if calls.Add(1); !strings.Contains(request.System, "# Task: match") || !strings.Contains(request.Input, "format string") {
			t.Errorf("asked %q", request.Input)
		}
		return fake.Reply{Text: `{"reason":"one resize","same_root_cause":true,"same_impact":true}`}
	}))
	defer server.Close()
	b.env = map[string]string{"ANTHROPIC_BASE_URL": server.URL, "ANTHROPIC_API_KEY": "test"}

	const command = "rq1 --csv truth.csv outputs"
	b.run(1, command+" --use-llm --runtime anthropic --budget 0", "budget")
	for _, flags := range []string{" --use-llm --runtime anthropic", " --use-llm --runtime anthropic", ""} {
		b.run(0, command+flags, "Strict precision 2/3", "model: one resize")
	}
	if calls.Load() != 1 {
		t.Errorf("%d calls, want 1", calls.Load())
	}
}

func TestRQ2aFromPrepareToScore(t *testing.T) {
	b := newBench(t, map[string]string{
		"data/targets.csv": "id,target_repo,target_commit,scan_dir\nM7,acme/pool,abc1234,src\nM8,acme/other,def5678,.\n",
		"data/published_baselines.yaml": `projects: [{id: M7, name: pool, old_tp: 2}, {id: M8, name: other, old_tp: 1}]
tools: {rival: {display_name: Rival, tp: 3, fp: 1}}`,
		"data/ground_truth_bugs.yaml": `bugs:
- {id: B1, project: pool, bug_type: MLK, file: pool.c, function: init / grow, description: scratch buffer not freed when resize fails}
- {id: B2, project: pool, bug_type: UAF, file: pool.c, function: drop, description: node read once deleted}
- {id: B3, project: pool, bug_type: NPD, file: pool.c, function: peek, description: head unchecked, disputed: true}
- {id: B4, project: other, bug_type: NPD, file: x.c, function: x, description: tail unchecked}`,
	})
	b.run(1, "rq2a prepare --data data --projects M9", "it has M7, M8")
	dir := b.run(0, "rq2a prepare --data data --projects m7 --runs runs")
	b.holds(b.read(dir+"/TARGET_INFO.json"), "https://github.com/acme/pool", "abc1234", "memory-safety.md")
	b.holds(b.read(dir+"/BUG_BOUNTY_SCOPE.json"), `"src/**"`)
	b.run(1, "rq2a score --data data --runs runs", "no results of phase 03")

	b.write(oldRun("runs/M7"))
	b.run(1, "rq2a prepare --data data --projects M7 --runs runs", "--force")
	b.run(0, "rq2a score --data data --runs runs", "speca, 1 of 2 projects 1 0 1/2 (50.0%)", "speca 1/2 (50.0%)", "B1 found", "B2 missed")
	b.write(map[string]string{"review.csv": strings.Replace(b.read("results/rq2a/review.csv"), ",,", ",TP,", 1)})
	b.run(0, "rq2a score --data data --runs runs --labels review.csv", "2 0 2/2 (100.0%)", "speca 1/2 (50.0%)")
	b.run(0, "rq2a --data data --speca-results results/rq2a/speca_summary.json", "2 0 2/2 (100.0%)", "M8 other 1 1 not run")
	b.run(1, "rq2a score --data data --runs runs --same B2=F", "is not BUG=FINDING")
}
