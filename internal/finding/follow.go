package finding

import (
	"io"
	"os"
	"slices"
	"strings"

	"speca/internal/plain"
)

// The likeness of wording at which a decision follows its finding into a re-run.
// They are stricter than clustering's, since a wrong match here hides a finding.
const (
	rewordedInPlace = 0.3 // with the same id and the same anchored code
	reworded        = 0.6 // with one of the two
)

// decisions finds the triage for the findings of one target.
type decisions struct {
	root     string
	byID     map[string][]*Decision
	byAnchor map[Cited][]*Decision
	// taken marks decisions whose finding has been identified. None serves a second one.
	taken map[*Decision]bool
	files map[string]string // squeezed, and read only when citations differ
}

func (t Triage) index(target *Target) *decisions {
	index := &decisions{target.Root, map[string][]*Decision{}, map[Cited][]*Decision{}, map[*Decision]bool{}, map[string]string{}}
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
	for i := range target.Audits {
		for _, candidate := range target.Audits[i].Candidates {
			for _, d := range index.byID[candidate.ID] {
				index.taken[d] = index.taken[d] || d.Gap == candidate.Gap
			}
		}
	}
	return index
}

// apply gives f the decision that was made about it, if any. A re-run may word a
// fault differently, cite other lines or reach it from another property, so its
// wording with either its id or its anchored code identifies it. Those two alone
// do not: one statement can ask for two checks, both missing from one line.
func (index *decisions) apply(f *Finding) {
	if len(index.byID) == 0 {
		return
	}
	at := f.Anchor()
	anchor := Cited{at.File, at.Symbol, squeeze(at.Text)}
	for _, d := range slices.Concat(index.byID[f.ID], index.byAnchor[anchor]) {
		sameID, needed := d.FindingID == f.ID, reworded
		verbatim := sameID && d.Gap == f.Gap
		if index.taken[d] && !verbatim {
			continue
		}
		if sameID && len(d.Cited) > 0 && d.Cited[0] == anchor {
			needed = rewordedInPlace
		}
		same := verbatim || wordsOf(d.Title, d.Gap).likeness(wordsOf(f.Title, f.Gap)) >= needed
		switch {
		case !index.unchanged(d, f):
			if same || sameID {
				f.Lapsed = d
			}
		case same:
			f.Decision, f.Lapsed, index.taken[d] = d, nil, true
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
		if !there && (cited.Code == "" || !strings.Contains(index.file(cited.File), "\n"+cited.Code+"\n")) {
			return false
		}
	}
	return len(d.Cited) > 0 || len(f.Citations) == 0
}

// file returns a file of the target squeezed, or nothing if it cannot be read.
func (index *decisions) file(name string) string {
	text, ok := index.files[name]
	if ok || index.root == "" {
		return text
	}
	if file, err := os.OpenInRoot(index.root, name); err == nil {
		defer file.Close()
		data, _ := io.ReadAll(file) // what cannot be read lapses the decision
		text = "\n" + squeeze(string(plain.Decode(data))) + "\n"
	}
	index.files[name] = text
	return text
}
