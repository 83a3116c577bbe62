package cli

import (
	"cmp"
	"encoding"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"speca/internal/pipeline"
	"speca/internal/record"
)

// runFlags are the flags of the commands that plan an audit: audit, run, demo and estimate.
type runFlags struct {
	specFlags
	runtimeFlags
	set *pflag.FlagSet

	phases                        []string
	target                        record.Phase
	properties, since, replayFrom string
	minSeverity, failOn           record.Severity
	effort                        pipeline.Effort
	shard                         pipeline.Shard
	workers                       int
	force, allowIncomplete        bool
}

func (f *runFlags) register(set *pflag.FlagSet) {
	f.set = set
	set.SortFlags = false
	f.specFlags.register(set)
	set.StringVar(&f.properties, "properties", "", "add your own properties from a YAML or JSON `file`")
	set.Func("target", "run this `phase` and those that it needs (default 04)", parsing(&f.target))
	set.StringSliceVar(&f.phases, "phase", nil, "run only these `phases`: 01a 01b 01e 02c 03 04")
	set.Func("effort", "`level`: quick (no surveys), standard or thorough (default standard)", parsing(&f.effort))
	set.Func("min-severity", "leave out properties below this `severity` (default low)", parsing(&f.minSeverity))
	set.StringVar(&f.since, "since", "", "audit only what has changed since this git `ref`")
	set.Func("shard", "do share `I/N` of phases 03 and 04, with that share of the budget", func(text string) (err error) {
		f.shard, err = pipeline.ParseShard(text)
		return err
	})
	set.BoolVar(&f.force, "force", false, "redo the phases, even where answers are stored")
	set.Func("fail-on", "exit 3 if there is a finding of this `severity` or worse", parsing(&f.failOn))
	set.BoolVar(&f.allowIncomplete, "allow-incomplete", false, "exit 0 even if tasks are left open")
	f.runtimeFlags.register(set)
	set.StringVar(&f.replayFrom, "replay-from", "", "with --runtime replay: the output `directory` of the earlier run")
	f.workers = runtime.GOMAXPROCS(0)
	set.Func("workers", "`number` of threads for local work (default one for each processor)", atLeast(1, &f.workers))
}

func parsing(value encoding.TextUnmarshaler) func(string) error {
	return func(text string) error { return value.UnmarshalText([]byte(text)) }
}

// takePhases moves from args to --phase the ids that were written after it with spaces.
func (f *runFlags) takePhases(args []string) []string {
	return slices.DeleteFunc(args, func(arg string) bool {
		isPhase := len(f.phases) > 0 && slices.Contains(record.Phases, record.Phase(strings.ToLower(arg)))
		if isPhase {
			f.phases = append(f.phases, arg)
		}
		return isPhase
	})
}

// options applies the flags that were given over settings.
func (f *runFlags) options(w pipeline.Workspace, settings pipeline.Settings, getenv func(string) string) (pipeline.Options, error) {
	var err error
	if settings.Phases, err = f.chosenPhases(); err != nil {
		return pipeline.Options{}, exitError{exitUsage, err}
	}
	if err := f.complete(getenv); err != nil {
		return pipeline.Options{}, err
	}
	if f.set.Changed("section") {
		settings.Sections = f.sections
	}
	if f.set.Changed("properties") {
		settings.Properties = ""
	}
	if f.properties != "" {
		if settings.Properties, err = filepath.Abs(f.properties); err != nil {
			return pipeline.Options{}, err
		}
	}
	if f.set.Changed("since") {
		settings.Since = f.since
	}
	if len(f.keywords) > 0 || f.set.Changed("keywords") {
		settings.Keywords = f.keywords
	}
	settings.SpecScope = cmp.Or(f.specScope, settings.SpecScope)
	settings.MinSeverity = cmp.Or(f.minSeverity, settings.MinSeverity)
	settings.Effort = cmp.Or(f.effort, settings.Effort)
	settings.Shard = f.shard
	w.Workers = f.workers
	if f.workers < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(f.workers)
	}
	return pipeline.Options{
		Workspace: w, Settings: settings, Specs: f.specs, FallbackSpecs: f.fallbackSpecs, Force: f.force, MaxConcurrent: f.maxConcurrent,
	}, nil
}

func (f *runFlags) chosenPhases() ([]record.Phase, error) {
	if len(f.phases) == 0 {
		return record.Phases[:slices.Index(record.Phases, cmp.Or(f.target, record.Review))+1], nil
	}
	if f.target != "" {
		return nil, errors.New("give --target or --phase, not both")
	}
	var phases []record.Phase
	for _, id := range splitList(strings.Join(f.phases, ",")) {
		var phase record.Phase
		if err := phase.UnmarshalText([]byte(id)); err != nil {
			return nil, errors.New("--phase: " + err.Error())
		}
		phases = append(phases, phase)
	}
	if len(phases) == 0 {
		return nil, errors.New("--phase names no phase")
	}
	slices.Sort(phases)
	return slices.Compact(phases), nil
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}
