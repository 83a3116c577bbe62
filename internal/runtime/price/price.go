// Package price knows what models cost and how much they can read and write.
package price

import (
	"bytes"
	"cmp"
	_ "embed" // the built-in table
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strconv"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/task"
)

//go:embed prices.json
var builtIn []byte

// Terms are a model's prices and limits. A limit that is not known is zero.
type Terms struct {
	task.Price
	Context, MaxOutput int
	Long               Surcharge
}

// Surcharge multiplies the prices of a request with more than Above tokens of input.
type Surcharge struct {
	Above  int     `json:"above"`
	Input  float64 `json:"input_factor"`
	Output float64 `json:"output_factor"`
}

// Cost is the price of one request, in dollars.
func (t Terms) Cost(u record.Usage) float64 {
	cost := t.Price.Cost(u)
	if t.Long.Above == 0 || u.Input+u.CacheRead+u.CacheWrite <= t.Long.Above {
		return cost
	}
	output := t.Price.Cost(record.Usage{Output: u.Output})
	return (cost-output)*max(1, t.Long.Input) + output*max(1, t.Long.Output)
}

// Worst is the most that a request of so many tokens can cost, whatever the cache does.
func (t Terms) Worst(input, output int) float64 {
	t.Input = max(t.Input, t.CacheRead, t.CacheWrite)
	return t.Cost(record.Usage{Input: input, Output: output})
}

// Parse reads "IN,OUT", in dollars per million tokens.
func Parse(text string) (task.Price, error) {
	in, out, _ := strings.Cut(text, ",")
	input, okIn := dollars(in)
	output, okOut := dollars(out)
	if !okIn || !okOut {
		return task.Price{}, errors.New("give dollars per million tokens as IN,OUT, such as 3,15")
	}
	return cautious(input, output), nil
}

func dollars(text string) (float64, bool) {
	usd, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(text), "$"), 64)
	return usd, err == nil && usd >= 0 && !math.IsInf(usd, 0)
}

// cautious assumes that reading the cache saves nothing and that writing it costs extra.
func cautious(input, output float64) task.Price {
	return task.Price{Input: input, Output: output, CacheRead: input, CacheWrite: input * 1.25}
}

// Table holds terms by model name, in lower case.
type Table map[string]Terms

// Load returns the built-in table, overridden by the file at path if there is one.
func Load(path string) (Table, error) {
	table := Table{}
	if err := table.add(builtIn); err != nil {
		return nil, err
	}
	data, err := plain.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return table, nil
	}
	if err != nil {
		return nil, err
	}
	if err := table.add(data); err != nil {
		return nil, fmt.Errorf(`%s: %w; the file should look like {"MODEL": {"input": 3, "output": 15}}`, path, err)
	}
	return table, nil
}

// Find looks up a model, in any case.
func (t Table) Find(model string) (Terms, bool) {
	terms, known := t[strings.ToLower(model)]
	return terms, known
}

// entry is Terms as the file has them. A missing price must not be read as zero.
type entry struct {
	Input      *float64  `json:"input"`
	Output     *float64  `json:"output"`
	CacheRead  *float64  `json:"cache_read"`
	CacheWrite *float64  `json:"cache_write"`
	Context    int       `json:"context"`
	MaxOutput  int       `json:"max_output"`
	Long       Surcharge `json:"long"`
}

func (t Table) add(data []byte) error {
	var entries map[string]entry
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&entries)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w (JSON allows no comments and no trailing commas)", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if decoder.More() {
		return errors.New("there is text after the first object")
	}
	for name, e := range entries {
		if e.Input == nil || e.Output == nil {
			return fmt.Errorf("%q needs both an input and an output price", name)
		}
		p := cautious(*e.Input, *e.Output)
		p.CacheRead, p.CacheWrite = *cmp.Or(e.CacheRead, &p.CacheRead), *cmp.Or(e.CacheWrite, &p.CacheWrite)
		if min(p.Input, p.Output, p.CacheRead, p.CacheWrite) < 0 || min(e.Context, e.MaxOutput) < 0 {
			return fmt.Errorf("%q has a negative figure", name)
		}
		name = strings.ToLower(strings.TrimSpace(name))
		old := t[name]
		t[name] = Terms{p, cmp.Or(e.Context, old.Context), cmp.Or(e.MaxOutput, old.MaxOutput), cmp.Or(e.Long, old.Long)}
	}
	return nil
}
