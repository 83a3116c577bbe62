package runtime_test

import (
	"encoding/json"
	"testing"

	"speca/internal/bench/fake"
	"speca/internal/phase/audit"
	"speca/internal/phase/derive"
	"speca/internal/phase/extract"
	"speca/internal/phase/resolve"
	"speca/internal/phase/review"
	"speca/internal/setup"
	"speca/internal/task"
)

func TestProvidersCanEnforceEveryAnswersSchema(t *testing.T) {
	type optional struct {
		A string `json:"a,omitempty"`
	}
	for _, protocol := range []string{"messages", "responses"} {
		try := func(schema func() json.RawMessage) error {
			call := newCall("", "data")
			call.Kind = &task.Kind{Name: kind.Name, Prompt: kind.Prompt, Schema: schema}
			_, err := start(t, protocol, replies(fake.Reply{Text: right}).respond).Answer(t.Context(), call)
			return err
		}
		for _, k := range []*task.Kind{
			setup.Kind, extract.Kind, derive.Kind, resolve.Locate, audit.ProveKind, audit.SurveyKind, audit.ChallengeKind, review.Kind,
		} {
			if err := try(k.Schema); err != nil {
				t.Errorf("%s, %s: %v", protocol, k.Name, err)
			}
		}
		for _, schema := range []func() json.RawMessage{
			task.SchemaOf[optional](), task.SchemaOf[struct{ A uint }](), task.SchemaOf[struct{ A map[string]int }](), task.SchemaOf[[]int](),
		} {
			if try(schema) == nil {
				t.Errorf("%s: the stand-in accepts %s", protocol, schema())
			}
		}
	}
}
