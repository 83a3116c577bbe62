package match

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"speca/internal/record"
	"speca/internal/task"
)

//go:embed judge.md
var prompt string

var kind = &task.Kind{Name: "match", Phase: record.Review, Prompt: prompt, Schema: task.SchemaOf[judgement](), TokensPerItem: 150}

type judgement struct {
	Reason    string `json:"reason"`
	RootCause bool   `json:"same_root_cause"`
	Impact    bool   `json:"same_impact"`
}

// ruling is a judgement as the cache keeps it.
type ruling struct {
	Known   string `json:"known"`
	Finding string `json:"finding"`
	Model   string `json:"model"`
	judgement
}

// CallsInFlight is how many judgements are asked for at once.
const CallsInFlight = 8

// Judge settles doubtful pairs from a cache file, and asks a model about the rest.
type Judge struct {
	Cache string
	// Runtime is nil where only the cache may answer.
	Runtime  task.Runtime
	Progress func(format string, args ...any)
}

func (j *Judge) settle(ctx context.Context, pairs []Pair, known, found []Item) error {
	rulings, err := openCache[ruling](j.Cache)
	if err != nil {
		return err
	}
	question := func(pair *Pair) string {
		return task.Block("known-fault", describe(known[pair.Known])) + task.Block("finding", describe(found[pair.Found]))
	}
	var open []*Pair
	for i := range pairs {
		if pair := &pairs[i]; pair.Outcome == Doubtful {
			if earlier, ok := rulings.get(kind.Key(question(pair))); ok {
				earlier.apply(pair)
			} else if j.Runtime != nil {
				open = append(open, pair)
			}
		}
	}

	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(CallsInFlight)
	for _, pair := range open {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			result := ruling{Known: known[pair.Known].ID, Finding: found[pair.Found].ID}
			if err := j.ask(ctx, question(pair), &result); err != nil {
				return fmt.Errorf("judging %s against %s (the answers so far are in %s): %w", result.Finding, result.Known, j.Cache, err)
			}
			result.apply(pair)
			j.Progress("judged %d of %d doubtful pairs", done.Add(1), len(open))
			return rulings.put(kind.Key(question(pair)), result)
		})
	}
	return group.Wait()
}

func (j *Judge) ask(ctx context.Context, question string, result *ruling) error {
	check := task.Decoding(func(answer judgement, faults *task.Faults) record.Records {
		faults.Require("the answer", "reason", answer.Reason)
		return record.Records{}
	})
	answer, err := j.Runtime.Answer(ctx, task.Call{
		Kind: kind, Name: record.ID(kind.Name, question), Items: []string{result.Finding}, Input: task.Input{Data: question},
		Check: func(raw json.RawMessage) error { _, err := check(raw); return err },
	})
	if err != nil {
		return err
	}
	result.Model = answer.Model
	return json.Unmarshal(answer.JSON, &result.judgement)
}

func (r ruling) apply(pair *Pair) { pair.settle(r.RootCause && r.Impact, "model: "+r.Reason) }

// maxText bounds what one item adds to a question. Reports state their cause first and their logs last.
const maxText = 8000

func clip(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxText)], "") }

func describe(item Item) string {
	lines := []string{clip(item.prose())}
	for _, place := range item.Places {
		lines = append(lines, "At: "+place.File+" "+place.Symbol)
	}
	return strings.Join(lines, "\n")
}
