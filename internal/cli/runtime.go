package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/runtime/connect"
	"speca/internal/runtime/price"
	"speca/internal/task"
)

var errNoModel = connect.ErrNoModel

// runtimeFlags choose who answers tasks, and for how much.
type runtimeFlags struct {
	// name is in lower case, and empty if the user chose none.
	name          string
	budget        float64
	maxConcurrent int
	// list asks for app.listRuntimes in place of a run.
	list bool

	model  string
	phases map[record.Phase]string
	price  *task.Price
	window int
}

// runtimeEntry is a row of --list-runtimes.
type runtimeEntry struct {
	Type   string `json:"type"`
	Name   string `json:"name"`
	About  string `json:"about"`
	Usable bool   `json:"usable"`
	Status string `json:"status"`
}

// modelFreeRuntimes are the runtimes that call no model themselves.
func modelFreeRuntimes() []runtimeEntry {
	return []runtimeEntry{
		{"runtime", "agent", "leaves tasks for your coding agent", true, "needs no key"},
		{"runtime", "replay", "answers from the log of an earlier run", true, "needs no key"},
		{"runtime", "none", "does only what needs no model", true, "needs no key"},
	}
}

func (f *runtimeFlags) register(flags *pflag.FlagSet) {
	f.budget, f.maxConcurrent = 25, 8
	flags.Func("runtime", "`name` of what answers the tasks: "+strings.Join(runtimeNames(), ", "), f.setName)
	flags.Func("model", "model's `name`, or PHASE=NAME for one phase; repeatable", f.setModel)
	flags.Func("budget", "most `dollars` that this run may spend (default 25)", f.setBudget)
	flags.Func("max-concurrent", "`number` of model calls in flight (default 8)", atLeast(1, &f.maxConcurrent))
	flags.Func("price", "the model's dollars per million tokens, as `IN,OUT`", f.setPrice)
	flags.Func("context-window", "the model's context window in `tokens`, if not the known one", atLeast(4096, &f.window))
	flags.BoolVar(&f.list, "list-runtimes", false, "show which runtimes are usable, and exit")
}

func runtimeNames() []string {
	var names []string
	for _, service := range connect.Services() {
		names = append(names, service.Name)
	}
	for _, entry := range modelFreeRuntimes() {
		names = append(names, entry.Name)
	}
	return names
}

func (f *runtimeFlags) setName(text string) error {
	if service, known := connect.Find(text); known {
		text = service.Name
	}
	return record.ParseEnum(&f.name, []byte(text), runtimeNames())
}

func (f *runtimeFlags) setModel(text string) error {
	for choice := range strings.SplitSeq(text, ",") {
		id, name, forPhase := strings.Cut(choice, "=")
		if !forPhase {
			f.model = strings.TrimSpace(choice)
			continue
		}
		var phase record.Phase
		if err := phase.UnmarshalText([]byte(strings.TrimSpace(id))); err != nil {
			return err
		}
		if name = strings.TrimSpace(name); phase == "" || name == "" {
			return errors.New("give NAME or PHASE=NAME")
		}
		if f.phases == nil {
			f.phases = map[record.Phase]string{}
		}
		f.phases[phase] = name
	}
	return nil
}

func (f *runtimeFlags) setBudget(text string) (err error) {
	f.budget, err = strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || math.IsNaN(f.budget) || math.IsInf(f.budget, 0) || f.budget < 0 {
		return errors.New("give an amount of dollars, such as 25 or 2.50")
	}
	return nil
}

func (f *runtimeFlags) setPrice(text string) error {
	parsed, err := price.Parse(text)
	f.price = &parsed
	return err
}

func atLeast(least int, value *int) func(string) error {
	return func(text string) (err error) {
		if *value, err = strconv.Atoi(text); err != nil || *value < least {
			return fmt.Errorf("give a whole number, %d or more", least)
		}
		return nil
	}
}

// runtimeName is the runtime that the user named, by flag or by variable; it is empty if none.
func (a *app) runtimeName(f *runtimeFlags) string {
	return cmp.Or(f.name, strings.ToLower(strings.TrimSpace(a.getenv("ORCHESTRATOR_RUNNER"))))
}

// planRuntime settles the flags against the environment, and contacts nobody.
func (a *app) planRuntime(f *runtimeFlags) (*connect.Plan, error) {
	return connect.Env(a.getenv).Plan(connect.Options{
		Runtime: a.runtimeName(f), Model: f.model, Phases: f.phases, Price: f.price,
		Window: f.window, Budget: f.budget, MaxConcurrent: f.maxConcurrent,
	})
}

// liveRuntime says who will receive the code, and then builds the runtime that calls them.
func (a *app) liveRuntime(ctx context.Context, f *runtimeFlags) (task.Runtime, error) {
	plan, err := a.planRuntime(f)
	if err != nil {
		return nil, err
	}
	fmt.Fprint(a.stderr, plain.Text(fmt.Sprintf("Model calls send the specification and code to %s.\nModel: %s.\n", plan.Access, plan.Models())))
	return plan.Open(ctx), nil
}

// runtimes tells of every runtime whether it has what it needs. It contacts nobody.
func (a *app) runtimes() []runtimeEntry {
	var entries []runtimeEntry
	for _, service := range connect.Services() {
		entry := runtimeEntry{Type: "runtime", Name: service.Name, About: service.About}
		if access, err := connect.Env(a.getenv).Reach(service); err != nil {
			entry.Status = err.Error()
		} else {
			entry.Usable, entry.Status = true, access.Destination()+", with "+access.Credential
		}
		entries = append(entries, entry)
	}
	return append(entries, modelFreeRuntimes()...)
}

func (a *app) listRuntimes() error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, entry := range a.runtimes() {
		if a.json {
			if err := json.NewEncoder(a.stdout).Encode(entry); err != nil {
				return err
			}
			continue
		}
		state := "not set up"
		if entry.Usable {
			state = "usable"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n\t\t%s\n", entry.Name, state, entry.About, plain.Line(entry.Status))
	}
	return table.Flush()
}

// suggestedRuntimes names the runtimes whose key or program is at hand. They are never used unasked.
func (a *app) suggestedRuntimes() []string {
	var names []string
	for _, service := range connect.Services() {
		access, err := connect.Env(a.getenv).Reach(service)
		if err == nil && (access.Credential != connect.NoKey || access.Address != service.URL) {
			names = append(names, service.Name)
		}
	}
	return names
}
