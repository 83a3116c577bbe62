package resolve

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"speca/internal/fixture"
	"speca/internal/record"
	"speca/internal/task"
)

const source = `-- conn.go --
package ws

const MaxFrameSize = 1 << 12

type Conn struct{ strict bool }

func (c *Conn) Read() { c.next() }

func (c *Conn) next() { c.refuseUnmaskedFrame() }

func (c *Conn) refuseUnmaskedFrame() {
	if c.strict {
		abort()
	}
}

func (c *Conn) Harden() { c.strict = true }

func abort() {}
-- legacy/zip.go --
package legacy

func inflateDictionary(window, huffman, checksum int) { verify(window, huffman, checksum) }
`

const document = "# Frames\n\nA server MUST refuse an unmasked frame.\n\nA teleporter MUST glow.\n\n" +
	"| Name | Value |\n|-|-|\n| MAX_FRAME_SIZE | `2**13` |\n\n```python\ndef mix_entropy(x):\n    return x\n```\n"

func newResolver(t *testing.T, source string) *Resolver {
	t.Helper()
	return New(fixture.Index(t, source), fixture.Spec(t, document), record.Scope{OutPaths: []string{"legacy/"}})
}

func (r *Resolver) statement(quote string) *record.Statement {
	for _, statement := range r.spec.Statements() {
		if strings.Contains(statement.Quote, quote) {
			return statement
		}
	}
	return nil
}

func property(description string) record.Property {
	return record.Property{ID: record.ID("PROP", description), Description: description, Severity: record.High}
}

func places(scope record.CodeScope) (list []string) {
	for _, location := range scope.Locations {
		list = append(list, string(location.Role)+" "+location.Symbol)
	}
	return list
}

func TestPlanGivesEveryPropertyAnOutcome(t *testing.T) {
	r := newResolver(t, source)
	covered, missing, slight := property("Bad ones are dropped."), property("It glows."), property("Refuse an unmasked frame.")
	covered.Covers, missing.Covers, slight.Severity = r.statement("unmasked").ID, r.statement("teleporter").ID, record.Informational
	hinted := property("Something else.")
	hinted.SearchWords = []string{"harden"}
	want := []record.ResolutionStatus{
		record.Resolved, record.Resolved, record.NotFound, record.NotFound, record.NotFound, record.OutOfScope, record.NotFound,
	}
	properties := []record.Property{
		covered, hinted, missing, property("Nothing matches."), property("Keep a window."),
		slight, property("Inflate with the dictionary, and verify the huffman window checksum."),
	}
	plan := r.Plan(properties, nil, Options{MinSeverity: record.Low})
	if len(plan.Open) > 0 || len(plan.Done.Resolutions) != len(want) {
		t.Fatalf("got %+v", plan)
	}
	for i, resolution := range plan.Done.Resolutions {
		scope := resolution.CodeScope
		if resolution.PropertyID != properties[i].ID || scope.Status != want[i] || (scope.Reason == "") != (want[i] == record.Resolved) {
			t.Errorf("%s: got %+v, want %s", properties[i].Description, scope, want[i])
		}
	}
}

func TestABoundStatementGoesToItsSymbolWithTheCodeAround(t *testing.T) {
	r := newResolver(t, source)
	p, statement := property("It glows."), r.statement("teleporter")
	p.Covers, statement.Bound = statement.ID, &record.Location{File: "conn.go", Symbol: "Conn.refuseUnmaskedFrame"}
	plan := r.Plan([]record.Property{p}, nil, Options{AskModel: true, Room: 10_000})
	want := []string{"primary Conn.refuseUnmaskedFrame", "caller Conn.next", "caller Conn.Read", "callee abort", "state-management Conn.Harden"}
	if got := places(plan.Done.Resolutions[0].CodeScope); !slices.Equal(got, want) || len(plan.Open) > 0 {
		t.Errorf("got %v and %d tasks, want %v", got, len(plan.Open), want)
	}
}

func TestOnlyWhatDocumentsExcludedCodeIsOutOfScope(t *testing.T) {
	r := newResolver(t, source)
	p, statement := property("It glows."), r.statement("teleporter")
	p.Covers, statement.Bound = statement.ID, &record.Location{File: "legacy/zip.go", Symbol: "inflateDictionary"}
	if got := r.Plan([]record.Property{p}, nil, Options{}).Done.Resolutions[0].CodeScope; got.Status != record.OutOfScope {
		t.Errorf("got %+v", got)
	}
}

func TestADefinitionOutranksItsPrototype(t *testing.T) {
	r := newResolver(t, "-- a.c --\nstatic int check(int n);\n\nstatic int check(int n) {\n\treturn n > 0;\n}\n")
	if got, _ := r.find(record.Location{File: "a.c", Symbol: "check"}); got.Lines != (record.LineRange{Start: 3, End: 5}) {
		t.Errorf("got %+v", got)
	}
}

func TestAHandlerNamedLikeATestIsPlaced(t *testing.T) {
	r := newResolver(t, "-- views.py --\ndef test_webhook(url):\n    post(url)\n")
	scope := r.Plan([]record.Property{property("A webhook is checked.")}, nil, Options{}).Done.Resolutions[0].CodeScope
	if got := places(scope); !slices.Equal(got, []string{"primary test_webhook"}) {
		t.Errorf("got %v", got)
	}
}

func TestLocate(t *testing.T) {
	properties := []record.Property{property("Nothing matches."), property("Refuse an unmasked frame.")}
	options := Options{AskModel: true, Room: 10_000}
	open := newResolver(t, source).Plan(properties, nil, options).Open
	if len(open) != 1 || !slices.Equal(open[0].Items, []string{properties[0].ID}) {
		t.Fatalf("got %+v, want one task for the unsure property", open)
	}
	if input := open[0].Input(); !strings.Contains(input.Shared, "Conn.Harden") || strings.Contains(input.Shared, "legacy") ||
		!strings.Contains(input.Data, "\n"+properties[0].ID+" Nothing matches.") {
		t.Errorf("got %+v", input)
	}
	answer := func(locations, noCode string) (record.Ledger, error) {
		records, err := open[0].Accept(fmt.Appendf(nil, `{"properties":[{"property_id":%q,"locations":[%s],"no_code":%q}]}`, properties[0].ID, locations, noCode))
		ledger := record.Ledger{}
		ledger.Add(records)
		return ledger, err
	}
	const harden = `{"file":"conn.go","symbol":"Harden"}`
	for _, refused := range [][2]string{
		{`{"file":"conn.go","symbol":"Invented"}`}, {`{"file":"../conn.go","symbol":"Harden"}`},
		{`{"file":"legacy/zip.go","symbol":"inflateDictionary"}`}, {harden, "and no code"},
	} {
		if _, err := answer(refused[0], refused[1]); err == nil {
			t.Errorf("%v was accepted", refused)
		}
	}
	for given, want := range map[[2]string]record.ResolutionStatus{
		{}: record.NotFound, {"", "It binds a registry."}: record.SpecificationOnly, {harden}: record.Resolved,
	} {
		ledger, err := answer(given[0], given[1])
		plan := newResolver(t, source).Plan(properties, ledger, options)
		if err != nil || len(plan.Open) > 0 || len(plan.Done.Placements) != 1 || plan.Done.Resolutions[0].CodeScope.Status != want {
			t.Errorf("%v: got %+v, %v; want %s", given, plan, err, want)
		}
	}

	ledger, _ := answer(harden, "")
	moved := newResolver(t, strings.Replace(source, "package ws\n", "package ws\n\n\n", 1)).Plan(properties, ledger, options)
	if got := moved.Done.Resolutions[0].CodeScope.Locations[0]; got.String() != "conn.go:19" || len(moved.Open) > 0 {
		t.Errorf("a moved symbol is at %v, with %d tasks", got, len(moved.Open))
	}
	gone := newResolver(t, strings.Replace(source, "Harden", "Toughen", 1)).Plan(properties, ledger, options)
	if len(gone.Open) != 1 || len(gone.Done.Placements) > 0 {
		t.Errorf("a placement whose symbol has gone still stands: %+v", gone)
	}
}

func TestLocateTasksFitTheirRoom(t *testing.T) {
	var source strings.Builder
	var properties []record.Property
	for i := range 150 {
		fmt.Fprintf(&source, "-- directory%d/file.py --\ndef a_function_with_a_long_name(): pass\n", i)
		properties = append(properties, property(strings.Repeat("z", i+1)))
	}
	r := newResolver(t, source.String())
	for _, room := range []int{2000, 8000, 12_000, 1_000_000} {
		asked := 0
		for _, open := range r.Plan(properties, nil, Options{AskModel: true, Room: room}).Open {
			input := open.Input()
			if asked += len(open.Items); len(input.Shared)+len(input.Data) > room || len(open.Items) > maxBatch || input.Shared == task.Block("outline", "") {
				t.Errorf("room %d: %d items in %d+%d bytes", room, len(open.Items), len(input.Shared), len(input.Data))
			}
		}
		if asked != len(properties) {
			t.Errorf("room %d: %d of %d properties are asked about", room, asked, len(properties))
		}
	}
}

func TestALargeOutlineNamesTheFunctionsNearTheGuesses(t *testing.T) {
	var source strings.Builder
	for i := range 300 {
		fmt.Fprintf(&source, "-- directory%d/file.py --\ndef a_function_with_a_long_name(): pass\n", i)
	}
	for i := range 7 {
		fmt.Fprintf(&source, "-- zone/guess%d.py --\ndef glow(): pass\n", i)
	}
	source.WriteString("-- zone/neighbour.py --\ndef shine(): pass\n")
	const room = 8000
	input := newResolver(t, source.String()).Plan([]record.Property{property("It glows.")}, nil, Options{AskModel: true, Room: room}).Open[0].Input()
	if !strings.Contains(input.Data, "zone/guess0.py: glow\n") || !strings.Contains(input.Data, "zone/neighbour.py: shine\n") ||
		strings.Contains(input.Shared+input.Data, "long_name") || len(input.Shared)+len(input.Data) > room {
		t.Errorf("got %s%s", input.Shared, input.Data)
	}
}

func TestConstants(t *testing.T) {
	r := newResolver(t, source)
	items := r.Constants()
	if len(items) != 1 {
		t.Fatalf("got %+v", items)
	}
	item := items[0]
	if item.Verdict != record.Finding || item.Property.Covers != r.statement("MAX_FRAME_SIZE").ID ||
		item.Candidates[0].Title != "MaxFrameSize is 4096, not 8192" || item.Candidates[0].Citations[0].Text != "const MaxFrameSize = 1 << 12" {
		t.Errorf("got %+v", item)
	}
	if again := newResolver(t, source).Constants(); !reflect.DeepEqual(again, items) {
		t.Errorf("another run gives %+v", again)
	}
	if fixed := newResolver(t, strings.Replace(source, "1 << 12", "0x2000", 1)).Constants(); len(fixed) > 0 {
		t.Errorf("got %+v for the right value", fixed)
	}
}
