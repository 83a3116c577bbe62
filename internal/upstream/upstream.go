// Package upstream reads the partial files of the original SPECA, in the shapes
// that it writes and those that its documentation shows. Nothing else knows them.
package upstream

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	json "github.com/go-json-experiment/json/v1" // encoding/json, but faster
	"golang.org/x/sync/errgroup"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
)

// Read joins the files of one run into results. Where several speak of one
// property, the one written last holds. The TARGET_INFO.json beside them, or
// else their directory, names the target.
func Read(paths []string) (*record.Results, error) {
	paths = inOrderWritten(paths)
	files, errs := make([]file, len(paths)), make([]error, len(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		readers.Go(func() error {
			data, err := plain.ReadFile(path)
			if err == nil {
				files[i], errs[i] = decode(data)
			}
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	run := newRun()
	for i, path := range paths {
		if err := cmp.Or(errs[i], run.add(path, files[i])); err != nil {
			return nil, fmt.Errorf("%s: %w; mend the file, or leave it out", path, err)
		}
	}
	results := run.results()
	if len(paths) > 0 {
		dir := filepath.Dir(paths[0])
		info, err := target.ReadInfo(filepath.Join(dir, target.InfoFile))
		if errors.Is(err, fs.ErrNotExist) {
			dir, _ = filepath.Abs(dir) // "." names nothing
			info.ProjectName = filepath.Base(dir)
		} else if err != nil {
			return nil, err
		}
		results.Target, results.Status.Commit = info, info.Commit
	}
	return results, nil
}

var timeInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_(\d{10})\.json$`) })

// inOrderWritten sorts by the time in the files' names. Those without one were
// made by hand, and have the last word.
func inOrderWritten(paths []string) []string {
	times := make(map[string]string, len(paths))
	for _, path := range paths {
		times[path] = "by hand"
		if match := timeInName().FindStringSubmatch(path); match != nil {
			times[path] = match[1]
		}
	}
	return slices.SortedFunc(slices.Values(paths), func(a, b string) int {
		return cmp.Or(strings.Compare(times[a], times[b]), strings.Compare(a, b))
	})
}

// file is the envelope of any phase. A list that is present, even empty, is not nil.
type file struct {
	FoundSpecs []document `json:"found_specs"`
	URLs       []document `json:"urls"`
	Items      []struct {
		FoundSpecs []document `json:"found_specs"`
	} `json:"items"`
	Specs      []behaviour `json:"specs"`
	Results    []behaviour `json:"results"`
	Properties []property  `json:"properties"`
	WithCode   []property  `json:"properties_with_code"`
	Audits     []audit     `json:"audit_items"`
	Reviews    []review    `json:"reviewed_items"`
	// Critiques, of the optional phase 05, change no verdict of 04.
	Critiques []struct{} `json:"critiqued_items"`
}

func (f file) empty() bool {
	return f.FoundSpecs == nil && f.URLs == nil && f.Items == nil && f.Specs == nil && f.Results == nil &&
		f.Properties == nil && f.WithCode == nil && f.Audits == nil && f.Reviews == nil && f.Critiques == nil
}

// decode reads an envelope, or one bare item as the documentation prints them.
func decode(data []byte) (f file, err error) {
	err = json.Unmarshal(data, &f)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return f, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	if err == nil && f.empty() {
		err = f.decodeItem(data)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return f, fmt.Errorf("%s is not expected as %s", wrong.Value, cmp.Or(wrong.Field, "a whole partial file"))
	}
	return f, err
}

func (f *file) decodeItem(data []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	list := slices.Concat([]byte("["), data, []byte("]"))
	switch {
	case fields["gate_results"] != nil || fields["review_verdict"] != nil:
		return json.Unmarshal(list, &f.Reviews)
	case fields["proof_attempt"] != nil || fields["proof_trace"] != nil:
		return json.Unmarshal(list, &f.Audits)
	case fields["code_scope"] != nil:
		return json.Unmarshal(list, &f.WithCode)
	case fields["property_id"] != nil:
		return json.Unmarshal(list, &f.Properties)
	case fields["subgraph"] != nil:
		return json.Unmarshal(list, &f.Specs)
	}
	return errors.New("not a partial file: it has none of specs, properties, properties_with_code, audit_items and reviewed_items")
}

// run gathers the files. A property's entry holds the last word of each phase.
type run struct {
	spec       record.Specification
	behaviours []record.Behaviour
	entries    []*entry
	byID       map[string]*entry
	held       map[string][]string
}

type entry struct {
	id                string
	derived, resolved *property
	audit             *audit
	review            *review
}

func newRun() *run { return &run{byID: map[string]*entry{}, held: map[string][]string{}} }

func (r *run) add(path string, f file) error {
	documents := slices.Concat(f.FoundSpecs, f.URLs)
	for _, item := range f.Items {
		documents = append(documents, item.FoundSpecs...)
	}
	for _, d := range documents {
		r.document(d)
	}
	for _, b := range slices.Concat(f.Specs, f.Results) {
		r.addBehaviour(filepath.Dir(path), b)
	}
	for i, p := range f.Properties {
		r.entry(path, p.id()).derived = &f.Properties[i]
	}
	for i, p := range f.WithCode {
		r.entry(path, p.id()).resolved = &f.WithCode[i]
	}
	for i, a := range f.Audits {
		r.entry(path, cmp.Or(a.PropertyID, a.CheckID, a.ChecklistID)).audit = &f.Audits[i]
	}
	for i, v := range f.Reviews {
		r.entry(path, cmp.Or(v.PropertyID, v.CheckID)).review = &f.Reviews[i]
	}
	if r.byID[""] != nil {
		return errors.New("an item has no property_id")
	}
	return nil
}

// entry gives the entry of a property that the file at path speaks of.
func (r *run) entry(path, id string) *entry {
	r.held[path] = append(r.held[path], id)
	if r.byID[id] == nil {
		r.byID[id] = &entry{id: id}
		r.entries = append(r.entries, r.byID[id])
	}
	return r.byID[id]
}

func (r *run) results() *record.Results {
	results := &record.Results{Spec: r.spec, Held: r.held}
	n := len(r.entries)
	results.Records = record.Records{
		Behaviours: r.behaviours,
		Properties: make([]record.Property, 0, n), Audits: make([]record.AuditItem, 0, n), Reviews: make([]record.ReviewItem, 0, n),
	}
	for _, e := range r.entries {
		e.appendTo(&results.Records)
	}
	return results
}
