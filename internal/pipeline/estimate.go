package pipeline

import (
	"context"
	"math"

	"speca/internal/phase/audit"
	"speca/internal/phase/derive"
	"speca/internal/phase/review"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

// What is assumed of work that depends on answers not yet given, after the audits in docs/benchmarks.md.
const (
	propertiesPerStatement = 0.6
	findingsPerProperty    = 0.6
	findingsPerSurvey      = 6
	// toolTurns is how often a task with tools goes back to the model, and toolTokens what each turn adds.
	toolTurns, toolTokens = 3, 2500
	// thinking is how much longer a model's output is than its answer.
	thinking = 2
	// sample is how many tasks of a kind are rendered to learn their size.
	sample = 24
)

// shape is the usual size of a task.
type shape struct {
	items         float64
	shared, bytes float64
}

// usual gives the shape of tasks that cannot be planned yet.
var usual = map[*task.Kind]shape{
	derive.Kind:         {items: 70, bytes: 18 << 10},
	audit.ProveKind:     {items: 16, bytes: 90 << 10},
	audit.SurveyKind:    {items: 6, bytes: 96 << 10},
	audit.ChallengeKind: {items: 6, bytes: 36 << 10},
	review.Kind:         {items: 6, bytes: 32 << 10},
}

// forecast is an estimate, with the price of one item of each kind.
type forecast struct {
	*Estimate
	perItem map[*task.Kind]float64
	// code is the size of the largest target, which no task can show or look up more than.
	code float64
}

// Forecast estimates a run without spending or storing anything.
func Forecast(ctx context.Context, options Options) (*Estimate, error) {
	r := newRun(&options)
	if err := r.open(ctx, true); err != nil {
		return nil, err
	}
	return r.estimate().Estimate, nil
}

func (r *run) estimate() forecast {
	planned, projected := map[*task.Kind][]job{}, map[*task.Kind]float64{}
	for i, s := range r.sessions {
		derived := s.plan(record.Derive).Done
		underived := float64(len(s.spec.Passages) - len(derived.Keys()) + len(s.expert) + len(s.siblings))
		if i == 0 {
			projected[derive.Kind] = underived - items(s.untried(s.plan(record.Derive).Open))
		}
		projected[audit.ProveKind] += underived * propertiesPerStatement
		if s.target != nil && len(derived.Properties) == 0 {
			projected[audit.SurveyKind] += float64(s.auditor.ExpectedAreas(int(underived*propertiesPerStatement))) * usual[audit.SurveyKind].items
		}
		for _, phase := range s.phases() {
			for _, j := range s.untried(s.plan(phase).Open) {
				if i == 0 || phase.ReadsCode() {
					planned[j.Kind] = append(planned[j.Kind], j)
				}
			}
		}
	}
	surveys := float64(len(planned[audit.SurveyKind])) + projected[audit.SurveyKind]/usual[audit.SurveyKind].items
	projected[audit.ChallengeKind] = (projected[audit.ProveKind]+items(planned[audit.ProveKind]))*findingsPerProperty + surveys*findingsPerSurvey
	projected[review.Kind] = projected[audit.ChallengeKind] + items(planned[audit.ChallengeKind])

	f := forecast{Estimate: &Estimate{ByPhase: []PhaseEstimate{}}, perItem: map[*task.Kind]float64{}}
	for _, s := range r.sessions {
		if s.target != nil {
			f.code = max(f.code, float64(sizeOf(s.target.Sources())))
		}
	}
	for _, phase := range r.Phases {
		line := PhaseEstimate{Phase: phase}
		for _, kind := range kinds {
			if kind.Phase == phase {
				f.add(&line, kind, planned[kind], projected[kind], r.Runtime.Model(phase).Price)
			}
		}
		f.ByPhase = append(f.ByPhase, line)
	}
	// A proof is worth starting only if what it finds can be reviewed.
	f.perItem[audit.ProveKind] += findingsPerProperty * (f.perItem[audit.ChallengeKind] + f.perItem[review.Kind])
	return f
}

func sizeOf(files []target.File) (bytes int64) {
	for _, file := range files {
		bytes += file.Size
	}
	return bytes
}

func items(jobs []job) (n float64) {
	for _, j := range jobs {
		n += float64(len(j.Items))
	}
	return n
}

// add puts the planned jobs of a kind, and the items projected for it, on a phase's line.
func (f forecast) add(line *PhaseEstimate, kind *task.Kind, jobs []job, projected float64, price task.Price) {
	typical := usual[kind]
	if len(jobs) > 0 {
		typical = measure(jobs)
	} else if kind.Tools {
		const otherData = 8 << 10
		typical.bytes = min(typical.bytes, f.code+otherData)
	}
	count := items(jobs) + projected
	if count == 0 {
		return
	}
	tasks := float64(len(jobs)) + math.Ceil(projected/typical.items)
	prefix := (float64(len(kind.Prompt)+len(kind.Schema())) + typical.shared) / task.BytesPerToken
	own := typical.bytes / task.BytesPerToken
	usage := record.Usage{
		CacheWrite: int(prefix + own*tasks), CacheRead: int(prefix * (tasks - 1)), Output: int(count) * kind.TokensPerItem * thinking,
	}
	if kind.Tools {
		looked := min(toolTokens, f.code/task.BytesPerToken)
		usage.CacheWrite += int(tasks * toolTurns * looked)
		usage.CacheRead += int(tasks * toolTurns * (prefix + own + looked))
	}
	line.Tasks += int(tasks)
	line.InputTokens += usage.CacheWrite + usage.CacheRead
	line.OutputTokens += usage.Output
	line.USD += price.Cost(usage)
	line.Projected = line.Projected || projected > 0
	f.perItem[kind] = price.Cost(usage) / count
}

// measure renders some of the jobs to learn their mean size.
func measure(jobs []job) shape {
	var sum shape
	n := 0.0
	for i := 0; i < len(jobs); i += len(jobs)/sample + 1 {
		input := jobs[i].Input()
		sum.shared, sum.bytes, n = sum.shared+float64(len(input.Shared)), sum.bytes+float64(len(input.Data)), n+1
	}
	return shape{items(jobs) / float64(len(jobs)), sum.shared / n, sum.bytes / n}
}

func (f forecast) cost(j job) float64 { return f.perItem[j.Kind] * float64(len(j.Items)) }

// Sum adds up the phases.
func (e *Estimate) Sum() (total PhaseEstimate) {
	for _, line := range e.ByPhase {
		total.Tasks += line.Tasks
		total.InputTokens += line.InputTokens
		total.OutputTokens += line.OutputTokens
		total.USD += line.USD
		total.Projected = total.Projected || line.Projected
	}
	return total
}
