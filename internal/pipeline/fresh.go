package pipeline

import (
	"slices"
	"time"

	"speca/internal/brief"
	"speca/internal/record"
	"speca/internal/store"
)

// answer is a stored partial, held against the code as it is now.
type answer struct {
	store.File
	// stands is set while all that the answer saw and cited is still there,
	// and moved if some of it is on other lines.
	stands, moved bool
}

// check decides whether a file stands, and re-anchors its citations.
func check(file store.File, t *Target, treeDigest string) *answer {
	a := &answer{File: file, stands: true}
	if meta := file.Metadata; !meta.Phase.ReadsCode() || meta.Tree == treeDigest {
		return a
	}
	if a.stands = t != nil && t.Tools.Hold(file.Metadata.Reads); !a.stands {
		return a
	}
	for citation := range a.Citations() {
		anchored, found := t.Evidence.Reanchor(*citation)
		if !found {
			a.stands = false
			break
		}
		a.moved = a.moved || anchored != *citation
		*citation = anchored
	}
	return a
}

// fits reports whether the specification still says what the answer looked up or quoted.
func (a *answer) fits(spec *brief.Spec) bool {
	return stillSays(spec, a.Metadata.Lookups) &&
		!slices.ContainsFunc(a.Challenges, func(c record.Challenge) bool { return c.SpecQuote != "" && !spec.Says(c.SpecQuote) })
}

// superseded reports whether --force is to replace an answer given at that time.
func (s Settings) superseded(phase record.Phase, given time.Time) bool {
	return given.Before(s.RedoBefore[phase])
}

// owners maps each key to the newest of answers, which are oldest first, that has it.
func owners(answers []*answer) map[string]*answer {
	newest := map[string]*answer{}
	for _, a := range answers {
		for _, key := range a.Keys() {
			newest[key] = a
		}
	}
	return newest
}
