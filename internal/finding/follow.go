package finding

import (
	"io"
	"os"
	"slices"
	"strings"

	"speca/internal/plain"
)

// decisions finds the triage for the findings of one target.
type decisions struct {
	root     string
	byID     map[string][]*Decision
	byAnchor map[Cited][]*Decision
	files    map[string]string // squeezed, and read only when citations differ
}

func (t Triage) index(target *Target) *decisions {
	index := &decisions{target.Root, map[string][]*Decision{}, map[Cited][]*Decision{}, map[string]string{}}
	for i := range t.Decisions {
		d := &t.Decisions[i]
		if !d.concerns(target) {
			continue
		}
		index.byID[d.FindingID] = append(index.byID[d.FindingID], d)
		if len(d.Cited) > 0 && d.Cited[0].Code != "" {
			index.byAnchor[d.Cited[0]] = append(index.byAnchor[d.Cited[0]], d)
		}
	}
	return index
}

// apply gives f the decision that was made about it, if any. A re-run may word a
// fault differently, cite other lines or reach it from another property, so any
// two of three things identify it: its id, its anchored code and its wording.
func (index *decisions) apply(f *Finding) {
	if len(index.byID) == 0 {
		return
	}
	at := f.Anchor()
	anchor := Cited{at.File, at.Symbol, squeeze(at.Text)}
	for _, d := range slices.Concat(index.byID[f.ID], index.byAnchor[anchor]) {
		sameID, sameAnchor := d.FindingID == f.ID, len(d.Cited) > 0 && d.Cited[0] == anchor
		likeness := wordsOf(d.Title, d.Gap).likeness(wordsOf(f.Title, f.Gap))
		// The id and the line together still need some words in common: one
		// statement can ask for two checks, both missing from one line.
		same := d.Gap == f.Gap || likeness >= sameFaultApart || sameID && likeness >= sameFault || sameID && sameAnchor && likeness >= sameFault/2
		switch {
		case !index.unchanged(d, f):
			if same || sameID {
				f.Lapsed = d
			}
		case same:
			f.Decision, f.Lapsed = d, nil
			return
		}
	}
}

// unchanged reports whether all the code that d cites is still there: cited by f,
// or else found in its file.
func (index *decisions) unchanged(d *Decision, f *Finding) bool {
	for _, cited := range d.Cited {
		there := false
		for _, citation := range f.Citations {
			there = there || citation.File == cited.File && squeeze(citation.Text) == cited.Code
		}
		if !there && (cited.Code == "" || !strings.Contains(index.file(cited.File), " "+cited.Code+" ")) {
			return false
		}
	}
	return len(d.Cited) > 0 || len(f.Citations) == 0
}

// file returns a file of the target on one line, or nothing if it cannot be read.
func (index *decisions) file(name string) string {
	text, ok := index.files[name]
	if ok || index.root == "" {
		return text
	}
	if file, err := os.OpenInRoot(index.root, name); err == nil {
		defer file.Close()
		data, _ := io.ReadAll(file) // what cannot be read lapses the decision
		text = " " + squeeze(string(plain.Decode(data))) + " "
	}
	index.files[name] = text
	return text
}
