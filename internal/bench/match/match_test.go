package match

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"speca/internal/bench/web"
	"speca/internal/record"
	"speca/internal/task"
)

var (
	inReadFrame = []record.Location{{File: "conn.go", Symbol: "Conn.readFrameHeader"}}
	known       = []Item{{
		ID: "bug", Text: "readFrameHeader never bounds the declared payload length, so a peer exhausts memory.",
		Places: []record.Location{{File: "conn.go", Symbol: "readFrameHeader", Lines: record.LineRange{Start: 10, End: 50}}},
	}}
	found = []Item{
		{ID: "cause", Title: "Payload length is unbounded", Text: "The length that the peer declared sizes a buffer in memory.", Places: inReadFrame},
		{ID: "function", Title: "readFrameHeader accepts reserved opcodes", Text: "readFrameHeader ignores them.", Places: inReadFrame},
		{ID: "other", Title: "Cookies are logged", Text: "Secrets reach the log."},
	}
)

func expect(t *testing.T, matcher Matcher, want map[string]Outcome) {
	t.Helper()
	pairs, err := matcher.Match(t.Context(), known, found)
	got := map[string]Outcome{}
	for _, pair := range pairs {
		got[found[pair.Found].ID] = pair.Outcome
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestTheSameFunctionIsNotEnough(t *testing.T) {
	expect(t, Matcher{}, map[string]Outcome{"cause": Same, "function": Doubtful})
}

func TestAPersonOverrules(t *testing.T) {
	decided := map[[2]string]bool{{"bug", "cause"}: false, {"bug", "other"}: true}
	expect(t, Matcher{Decided: decided}, map[string]Outcome{"other": Same, "function": Doubtful})
}

type scripted struct {
	answer string
	calls  atomic.Int64
}

func (*scripted) Model(record.Phase) task.Model { return task.Model{} }

func (s *scripted) Answer(_ context.Context, call task.Call) (task.Answer, error) {
	s.calls.Add(1)
	return task.Answer{JSON: json.RawMessage(s.answer)}, call.Check(json.RawMessage(s.answer))
}

func TestAModelJudgesOnlyDoubtsAndOnlyOnce(t *testing.T) {
	for _, c := range []struct{ cause, impact bool }{{true, true}, {true, false}, {false, true}} {
		want := map[string]Outcome{"cause": Same}
		if c.cause && c.impact {
			want["function"] = Same
		}
		model := &scripted{answer: fmt.Sprintf(`{"reason":"r","same_root_cause":%t,"same_impact":%t}`, c.cause, c.impact)}
		judge := &Judge{Cache: filepath.Join(t.TempDir(), "cache.jsonl"), Runtime: model, Progress: t.Logf}
		if err := os.WriteFile(judge.Cache, []byte(`{"key":"cut off`), 0o600); err != nil {
			t.Fatal(err)
		}
		expect(t, Matcher{Judge: judge}, want)
		expect(t, Matcher{Judge: judge}, want)
		judge.Runtime = nil
		expect(t, Matcher{Judge: judge}, want)
		if model.calls.Load() != 1 {
			t.Errorf("%d calls, want 1", model.calls.Load())
		}
	}
}

func TestAFailedJudgementIsAnError(t *testing.T) {
	judge := &Judge{Cache: filepath.Join(t.TempDir(), "cache.jsonl"), Runtime: &scripted{answer: `{"reason":""}`}}
	if _, err := (Matcher{Judge: judge}).Match(t.Context(), known, found); err == nil || !strings.Contains(err.Error(), "reason is missing") {
		t.Errorf("got %v", err)
	}
}

func TestEmbeddingsAreFetchedOnce(t *testing.T) {
	calls := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls++
		var request struct {
			Model string
			Input []string
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.URL.Path != "/embeddings" || request.Model != "m" || len(request.Input) != 4 {
			t.Errorf("%s: %+v, %v", r.URL, request, err)
		}
		fmt.Fprint(w, `{"data":[{"index":3,"embedding":[2,0]},{"index":0,"embedding":[1,0]},{"index":1,"embedding":[0,1]},{"index":2,"embedding":[1,1]}]}`)
	}))
	defer server.Close()
	embedder := &Embedder{Web: &web.Client{}, URL: server.URL, Model: "m", Cache: filepath.Join(t.TempDir(), "e.jsonl"), Progress: t.Logf}
	for range 2 {
		expect(t, Matcher{Embedder: embedder}, map[string]Outcome{"other": Same, "function": Same, "cause": Doubtful})
	}
	if calls != 1 {
		t.Errorf("%d calls, want 1", calls)
	}
}

func FuzzCosine(f *testing.F) {
	f.Add("readFrame lacks a check", "read_frame lacks checks")
	f.Add("", "長さ")
	f.Fuzz(func(t *testing.T, a, b string) {
		cosine := tfidf([]string{a, b}, nil)
		if c := cosine(0, 1); !(c >= 0 && c <= 1+1e-9) || c != cosine(1, 0) {
			t.Fatalf("cosine %v one way and %v the other", c, cosine(1, 0))
		}
	})
}

func TestAMuchStrongerMatchPutsAWeakOneInDoubt(t *testing.T) {
	weak := Item{ID: "weak", Title: "The payload length of a ping is logged", Text: "A peer fills the log.", Places: inReadFrame}
	strong := Item{ID: "strong", Text: known[0].Text, Places: inReadFrame}
	for name, c := range map[string]struct {
		found   []Item
		decided map[[2]string]bool
		want    Outcome
	}{
		"alone":                {[]Item{weak}, nil, Same},
		"outshone":             {[]Item{weak, strong}, nil, Doubtful},
		"confirmed":            {[]Item{weak, strong}, map[[2]string]bool{{"bug", "weak"}: true}, Same},
		"the other is refused": {[]Item{weak, strong}, map[[2]string]bool{{"bug", "strong"}: false}, Same},
	} {
		pairs, err := Matcher{Decided: c.decided}.Match(t.Context(), known, c.found)
		if last := len(pairs) - 1; err != nil || last < 0 || pairs[last].Found != 0 || pairs[last].Outcome != c.want {
			t.Errorf("%s: got %+v, %v; want outcome %d", name, pairs, err, c.want)
		}
	}
}
