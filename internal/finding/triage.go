package finding

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/tailscale/hujson"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/store"
)

// TriageFile is the name of the triage file in the output directory.
const TriageFile = "TRIAGE.json"

// Triage is what people decided about findings. The zero value has no decisions.
type Triage struct {
	FormatVersion int        `json:"format_version"`
	Decisions     []Decision `json:"decisions"`

	commented bool
}

// Decision is a person's word on one finding. It holds no line numbers and no
// time, so that the file changes only when somebody decides something.
type Decision struct {
	FindingID string `json:"finding_id"`
	// Target is set only in an audit of several.
	Target string `json:"target,omitempty"`
	Action Action `json:"decision"`
	Reason string `json:"reason"`
	Title  string `json:"title"`
	Gap    string `json:"proof_gap"`
	// Cited is the code that the decision was about, the anchor first.
	Cited []Cited `json:"cited"`
}

// Cited is code without its line numbers and indentation.
type Cited struct {
	File   string `json:"file"`
	Symbol string `json:"symbol,omitempty"`
	Code   string `json:"code"`
}

// Action is what was decided.
type Action string

// The actions.
const (
	Accept  Action = "accept"  // the finding is real; it still fails --fail-on
	Dismiss Action = "dismiss" // it is wrong, or will not be mended
	Reopen  Action = "reopen"  // takes a decision back, and is never stored
)

// UnmarshalText accepts a stored action in any case.
func (a *Action) UnmarshalText(text []byte) error {
	return record.ParseEnum(a, bytes.TrimSpace(text), []Action{Accept, Dismiss})
}

// Past gives the action as a report says it: "accepted", "dismissed" or "reopened".
func (a Action) Past() string { return string(a) + "ed" }

// ReadTriage reads a triage file. A missing or empty one has no decisions.
func ReadTriage(path string) (Triage, error) {
	var triage Triage
	data, err := plain.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(data)) == 0 {
		return triage, nil
	}
	if err != nil {
		return triage, err
	}
	if err := triage.decode(data); err != nil {
		return Triage{}, fmt.Errorf("%s: %w; mend the file or restore it from version control", path, err)
	}
	return triage, nil
}

func (t *Triage) decode(data []byte) error {
	slashes := bytes.Count(data, []byte("/"))
	data, err := hujson.Standardize(append(data, '\n'))
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	t.commented = bytes.Count(data, []byte("/")) < slashes
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // or writing the file again would lose them
	if err := decoder.Decode(t); err != nil {
		return err
	}
	if t.FormatVersion > record.FormatVersion {
		return fmt.Errorf("format version %d is from a newer speca", t.FormatVersion)
	}
	for i, d := range t.Decisions {
		if d.FindingID == "" || d.Action == "" {
			return fmt.Errorf("decision %d needs a finding_id and a decision (accept or dismiss)", i+1)
		}
	}
	return nil
}

// UpdateTriage changes the triage file as it stands now, so that a decision made
// meanwhile in another terminal is kept.
func UpdateTriage(path string, change func(*Triage) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY)) // the directory, since the file is replaced
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	triage, err := ReadTriage(path)
	if err != nil {
		return err
	}
	if err := change(&triage); err != nil {
		return err
	}
	return triage.write(path)
}

// write stores the decisions in a fixed order, replacing the file atomically.
func (t *Triage) write(path string) error {
	if t.commented {
		return fmt.Errorf("%s has comments, which writing it would lose; move them into the reasons", path)
	}
	slices.SortStableFunc(t.Decisions, func(a, b Decision) int {
		return cmp.Or(strings.Compare(a.Target, b.Target), strings.Compare(a.FindingID, b.FindingID))
	})
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(Triage{FormatVersion: record.FormatVersion, Decisions: append([]Decision{}, t.Decisions...)}); err != nil {
		return err
	}
	return store.WriteFile(path, data.Bytes())
}

// Decide records an action on the finding and on every other report of the same
// fault, in place of what was decided before. Collect again to see it applied.
func (t *Triage) Decide(audit *Audit, f Finding, action Action, reason string) error {
	reason = strings.TrimSpace(reason)
	if action == Dismiss && reason == "" {
		return errors.New("a dismissal needs a reason, for whoever reads the file next")
	}
	t.forget(f)
	if action == Reopen {
		return nil
	}
	for member := range f.Members() {
		d := Decision{FindingID: member.ID, Action: action, Reason: reason, Title: member.Title, Gap: member.Gap}
		if len(audit.Targets) > 1 {
			d.Target = member.Target.Name
		}
		for _, citation := range member.Citations {
			d.Cited = append(d.Cited, Cited{citation.File, citation.Symbol, squeeze(citation.Text)})
		}
		t.Decisions = append(t.Decisions, d)
	}
	return nil
}

// forget removes what was decided about the finding, lapsed or not.
func (t *Triage) forget(f Finding) {
	// The copy keeps the decisions that collected findings point to as they were.
	t.Decisions = slices.DeleteFunc(slices.Clone(t.Decisions), func(d Decision) bool {
		for member := range f.Members() {
			if d.concerns(member.Target) && d.FindingID == member.ID && d.Gap == member.Gap || d.is(member.Decision) || d.is(member.Lapsed) {
				return true
			}
		}
		return false
	})
}

func (d *Decision) is(other *Decision) bool {
	return other != nil && d.FindingID == other.FindingID && d.Target == other.Target && d.Gap == other.Gap
}

func (d *Decision) concerns(t *Target) bool { return d.Target == "" || d.Target == t.Name }

// squeeze takes the layout out of code: indentation, runs of spaces and blank lines.
func squeeze(code string) string {
	var lines []string
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}
