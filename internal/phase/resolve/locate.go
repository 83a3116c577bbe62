package resolve

import (
	_ "embed" // for the prompt
	"fmt"
	"slices"
	"strings"
	"sync"

	"speca/internal/code"
	"speca/internal/phase/resolve/rank"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/task"
)

//go:embed locate.md
var locatePrompt string

// Locate is the kind of task that asks a model where properties belong.
var Locate = &task.Kind{
	Name: "locate", Phase: record.Resolve, Prompt: locatePrompt,
	Schema: task.SchemaOf[locateAnswer](), Tools: true, TokensPerItem: 70,
}

// Limits of one task: its properties, and the bytes of the outline and of each quotation.
const (
	maxBatch   = 40
	maxOutline = 60_000
	maxQuote   = 600
)

type locateAnswer struct {
	Properties []locateEntry `json:"properties"`
}

type locateEntry struct {
	PropertyID string  `json:"property_id"`
	Locations  []place `json:"locations" jsonschema:"best first; empty keeps the search's guesses"`
	NoCode     string  `json:"no_code"   jsonschema:"why no implementation could have code for the property; nearly always empty"`
}

type place struct {
	File   string `json:"file"`
	Symbol string `json:"symbol"`
}

// doubt is a property that the ranking is unsure of.
type doubt struct {
	property  record.Property
	statement *record.Statement // nil where no statement says it
	guesses   []rank.Hit
}

func (d doubt) key() string { return Locate.Key(d.property.ID, d.property.Description) }

// String gives the property as a task shows it.
func (d doubt) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, d.property.ID, plain.Line(d.property.Description))
	if s := d.statement; s != nil {
		fmt.Fprintf(&text, "  specification (%s): %.*s\n", plain.Line(s.Spec+", "+s.Section), maxQuote, plain.Line(s.LeadIn+" "+s.Quote))
	}
	for _, guess := range d.guesses {
		fmt.Fprintln(&text, "  guess:", plain.Line(guess.File+" "+guess.Qualified()))
	}
	return text.String()
}

// placed gives the placement among records, with today's lines. It does not
// stand if one of its symbols has gone, or has left the scope.
func (r *Resolver) placed(records *record.Records) (placement record.Placement, symbols []code.Symbol, ok bool) {
	if records == nil || len(records.Placements) == 0 {
		return placement, nil, false
	}
	placement = records.Placements[0]
	locations := make([]record.Location, len(placement.Locations))
	for i, location := range placement.Locations {
		symbol, found := r.find(location)
		if !found || !target.InScope(r.scope, symbol.File) {
			return placement, nil, false
		}
		symbols, locations[i] = append(symbols, symbol), symbol.Location(record.Primary)
	}
	placement.Locations = locations
	return placement, symbols, true
}

func (r *Resolver) locateTasks(doubts []doubt, room int) []task.Task {
	outlineRoom := min(room/2, maxOutline)
	source := sync.OnceValue(func() outline { return r.outline(outlineRoom - blockTags) })
	build := func(batch []doubt) task.Task { return r.locateTask(batch, source) }
	dataRoom := room - outlineRoom - blockTags
	var tasks []task.Task
	for _, batch := range task.Pack(doubts, dataRoom, func(d doubt) int { return max(len(d.String()), dataRoom/maxBatch) }) {
		tasks = append(tasks, task.Over(batch, build))
	}
	return tasks
}

// blockTags is more than the bytes that task.Block adds.
const blockTags = 64

func (r *Resolver) locateTask(batch []doubt, source func() outline) task.Task {
	t := task.Task{Kind: Locate}
	for _, d := range batch {
		t.Items = append(t.Items, d.property.ID)
		if d.property.Severity.Rank() > t.Severity.Rank() {
			t.Severity = d.property.Severity
		}
	}
	t.Input = func() task.Input {
		var data strings.Builder
		for _, d := range batch {
			data.WriteString(d.String())
		}
		return task.Input{
			Shared: task.Block("outline", source().overview),
			Data:   task.Block("nearby", source().nearby(batch)) + task.Block("properties", data.String()),
		}
	}
	t.Accept = task.Decoding(func(answer locateAnswer, faults *task.Faults) (records record.Records) {
		for i, entry := range task.Match(faults, t.Items, answer.Properties, func(e locateEntry) string { return e.PropertyID }) {
			records.Placements = append(records.Placements, r.accept(entry, batch[i].key(), faults))
		}
		return records
	})
	return t
}

func (r *Resolver) accept(entry locateEntry, key string, faults *task.Faults) record.Placement {
	id := entry.PropertyID
	placement := record.Placement{PropertyID: id, Locations: []record.Location{}, NoCode: strings.TrimSpace(entry.NoCode), Key: key}
	if placement.NoCode != "" && len(entry.Locations) > 0 {
		faults.Addf("%s: give locations or no_code, not both", id)
	}
	for _, place := range entry.Locations {
		symbol, found := r.find(record.Location{File: place.File, Symbol: strings.ReplaceAll(place.Symbol, "::", ".")})
		location := symbol.Location(record.Primary)
		switch {
		case !found:
			faults.Addf("%s: the file %q does not exist or defines no %q", id, place.File, place.Symbol)
		case !target.InScope(r.scope, symbol.File):
			faults.Addf("%s: %s is out of scope; name code in the outline, or leave locations empty", id, place.File)
		case len(placement.Locations) < maxPrimary && !slices.Contains(placement.Locations, location):
			placement.Locations = append(placement.Locations, location)
		}
	}
	return placement
}
