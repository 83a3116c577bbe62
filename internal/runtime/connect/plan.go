package connect

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"speca/internal/record"
	"speca/internal/runtime/claudecli"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/price"
	"speca/internal/runtime/wire"
	"speca/internal/task"
)

// The windows that are assumed where nobody gives one. Ollama is held to the
// smaller even for a model that could take more, since it allocates all of it.
const localWindow, remoteWindow = 32_768, 128_000

// Options are a user's choices. All but Budget and MaxConcurrent may be left out.
type Options struct {
	Runtime, Model string
	Phases         map[record.Phase]string
	// Price is for Model, and for any other model that the table lacks.
	Price *task.Price
	// Window is the context window, in tokens.
	Window        int
	Budget        float64
	MaxConcurrent int
}

// Plan is a runtime that is settled but has not been contacted.
type Plan struct {
	Access
	env     Env
	options Options
	model   loop.Model
	phases  map[record.Phase]loop.Model
}

// Plan settles the service, the models and their prices.
func (e Env) Plan(options Options) (*Plan, error) {
	access, err := e.Choose(options.Runtime)
	if err != nil {
		return nil, err
	}
	table, err := price.Load(e.configFile("prices.json"))
	if err != nil {
		return nil, err
	}
	p := &Plan{Access: access, env: e, options: options, phases: map[record.Phase]loop.Model{}}
	chosen := cmp.Or(options.Model, e.get(access.Prefix+"_MODEL"))
	if chosen == "" && access.Model == "" {
		return nil, fmt.Errorf("%s has no default model; name one with --model or %s_MODEL", access.Name, access.Prefix)
	}
	p.model.Name = access.fullName(cmp.Or(chosen, access.Model))
	if p.model, err = p.priced(table, p.model.Name); err != nil {
		return nil, err
	}
	for _, phase := range record.Phases {
		name := access.fullName(options.Phases[phase])
		if name == "" && chosen == "" && phase == record.Resolve {
			name = access.Cheap
		}
		if name != "" {
			if p.phases[phase], err = p.priced(table, name); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

func (p *Plan) priced(table price.Table, name string) (loop.Model, error) {
	terms, known := table.Find(name)
	switch {
	case p.options.Price != nil && (!known || name == p.model.Name):
		terms.Price, terms.Long = *p.options.Price, price.Surcharge{}
	case !known && !p.free(name):
		return loop.Model{}, fmt.Errorf("the price of %q is not known, so the budget could not hold; give it with --price IN,OUT (dollars per million tokens), or add the model to %s",
			name, cmp.Or(p.env.configFile("prices.json"), "~/.config/speca/prices.json"))
	}
	return loop.Model{Name: name, Terms: terms}, nil
}

// free reports whether a model runs on the user's own hardware. A local Ollama passes its "cloud" models on.
func (p *Plan) free(model string) bool { return p.Local && !strings.HasSuffix(model, "cloud") }

// Models names the models and their prices.
func (p *Plan) Models() string {
	describe := func(m loop.Model) string {
		if m.Price == (task.Price{}) {
			return m.Name + " (counted as free)"
		}
		return fmt.Sprintf("%s ($%g in, $%g out per million tokens)", m.Name, m.Input, m.Output)
	}
	parts := []string{describe(p.model)}
	for _, phase := range record.Phases {
		if model, own := p.phases[phase]; own {
			parts = append(parts, fmt.Sprintf("for %s, %s", phase, describe(model)))
		}
	}
	return strings.Join(parts, "; ")
}

// Open builds the runtime. It may ask the server for a model's context window, and sends nothing else.
func (p *Plan) Open(ctx context.Context) *loop.Runtime {
	config := loop.Config{
		Name: p.Name, Local: p.Local, Budget: p.options.Budget, MaxConcurrent: p.options.MaxConcurrent,
		Phases: map[record.Phase]loop.Model{}, Key: p.key, RunsTools: p.Program != "",
		Remedy: fmt.Sprintf("speca used %s. Check these and the model's name; `speca doctor --ping` tries them.", p.Access),
	}
	if config.RunsTools {
		config.Provider = claudecli.Provider{Program: p.Address}
	} else {
		config.Provider = p.provider(wire.NewEndpoint(p.Address, p.key))
	}
	config.Model = p.sized(ctx, config.Provider, p.model)
	for phase, model := range p.phases {
		config.Phases[phase] = p.sized(ctx, config.Provider, model)
	}
	return loop.New(config)
}

// sized gives a model its context window: the user's, the table's, the server's or a cautious guess.
func (p *Plan) sized(ctx context.Context, provider loop.Provider, model loop.Model) loop.Model {
	if model.Context = cmp.Or(p.options.Window, model.Context); model.Context > 0 {
		return model
	}
	if server, ok := provider.(interface {
		Window(ctx context.Context, model string) int
	}); ok {
		model.Context = server.Window(ctx, model.Name)
	}
	guess := remoteWindow
	if p.free(model.Name) {
		guess = localWindow
	}
	model.Context = cmp.Or(max(0, model.Context), guess)
	if p.Name == "ollama" && p.free(model.Name) {
		limit, _ := strconv.Atoi(p.env.get("OLLAMA_CONTEXT_LENGTH")) // as Ollama does, ignore what is no number
		model.Context = min(model.Context, cmp.Or(max(0, limit), localWindow))
	}
	return model
}
