package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"speca/internal/record"
	"speca/internal/store"
	"speca/internal/task"
)

// Workspace is where an audit keeps its files.
type Workspace struct {
	Dir      store.Dir
	CacheDir string
	// Workers bounds local work; zero means one for each processor.
	Workers int
}

// Options configures one run.
type Options struct {
	Workspace
	Settings
	// Infos, if set, describes each target in place of its TARGET_INFO.json. Opened is
	// called once all input has proved readable, and before anything is written.
	Infos  []record.TargetInfo
	Opened func() error
	// Specs, if any, replace the sources in TARGET_INFO.json; FallbackSpecs apply if it has none.
	Specs, FallbackSpecs []string
	Runtime              task.Runtime
	BudgetUSD            float64
	MaxConcurrent        int
	// Force redoes the phases asked for.
	Force bool
	// Emit receives the events, from one goroutine.
	Emit func(Event)
}

// Settings decides which tasks there are. It is stored as RUN.json, so that a
// later run, or an outside agent, plans the same ones.
type Settings struct {
	FormatVersion int `json:"format_version"`
	// Phases are those whose tasks are to be done, in order.
	Phases []record.Phase `json:"phases"`
	// Targets names the folders under targets/, where several are audited.
	Targets     []string        `json:"targets,omitempty"`
	Sections    []string        `json:"sections,omitempty"`
	Keywords    []string        `json:"keywords,omitempty"`
	SpecScope   string          `json:"01a_scope,omitempty"`
	Properties  string          `json:"properties_file,omitempty"`
	MinSeverity record.Severity `json:"min_severity"`
	Effort      Effort          `json:"effort"`
	Since       string          `json:"since,omitempty"`
	Shard       Shard           `json:"shard,omitzero"`
	// Sources is the specification where TARGET_INFO.json names none.
	Sources []string `json:"spec_sources,omitempty"`
	// RedoBefore is when --force was given for a phase: its older answers leave their tasks open.
	RedoBefore map[record.Phase]time.Time `json:"redo_before,omitempty"`
}

// DefaultSettings asks for a whole audit.
func DefaultSettings() Settings {
	return Settings{FormatVersion: record.FormatVersion, Phases: record.Phases, MinSeverity: record.Low, Effort: Standard}
}

// ReadSettings gives the settings of the last run in dir, or else the defaults.
func ReadSettings(dir store.Dir) (Settings, error) {
	path := dir.Path(store.SettingsFile)
	settings, err := store.Read[Settings](path)
	if errors.Is(err, fs.ErrNotExist) {
		return DefaultSettings(), nil
	} else if err != nil {
		return settings, err
	}
	if len(settings.Phases) == 0 || slices.ContainsFunc(settings.Targets, func(name string) bool { return !filepath.IsLocal(name) }) {
		return settings, fmt.Errorf("%s is damaged; delete it and run again", path)
	}
	return settings, store.CheckVersion(path, settings.FormatVersion)
}

func (s Settings) asks(phase record.Phase) bool { return slices.Contains(s.Phases, phase) }

// selectsAs reports whether both settings take the same parts of a specification.
func (s Settings) selectsAs(other Settings) bool {
	return slices.Equal(s.Sections, other.Sections) && slices.Equal(s.Keywords, other.Keywords) && s.SpecScope == other.SpecScope
}

func (s Settings) last() record.Phase { return s.Phases[len(s.Phases)-1] }

// names lists the targets. The only one of an audit has the empty name.
func (s Settings) names() []string {
	if len(s.Targets) == 0 {
		return []string{""}
	}
	return s.Targets
}

// TargetDir is where the records of the named target are.
func (w Workspace) TargetDir(name string) store.Dir {
	if name == "" {
		return w.Dir
	}
	return store.Dir(w.Dir.Path(store.TargetsDir, name))
}

// Effort is how hard 03 looks beyond the properties.
type Effort string

// The efforts.
const (
	Quick    Effort = "quick"
	Standard Effort = "standard"
	Thorough Effort = "thorough"
)

// UnmarshalText accepts an effort in any case.
func (e *Effort) UnmarshalText(text []byte) error {
	return record.ParseEnum(e, text, []Effort{Quick, Standard, Thorough})
}

// passes is how often an area may be surveyed.
func (e Effort) passes() int {
	switch e {
	case Quick:
		return 0
	case Thorough:
		return 3
	}
	return 1
}

// Shard is one of several machines' shares of 03 and 04. The zero value is all of it.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	var s Shard
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count); err != nil || s.Index < 1 || s.Index > s.Count {
		return Shard{}, errors.New("write I/N, with I from 1 to N")
	}
	return s, nil
}

func (s Shard) owns(unit int) bool { return s.Count == 0 || unit%s.Count == s.Index-1 }

// logName differs between shards, so that their directories merge by copying.
func (s Shard) logName() string {
	if s.Count == 0 {
		return "answers.jsonl"
	}
	return fmt.Sprintf("answers-%d-of-%d.jsonl", s.Index, s.Count)
}
