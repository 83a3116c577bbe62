package finding

import (
	"cmp"
	"slices"
	"strings"

	"speca/internal/record"
)

const (
	// nearby is how many lines apart two reports of one fault may be anchored.
	nearby = 25
	// maxRivals bounds the faults that a finding is compared with in each stretch
	// of lines, which keeps clustering linear however many share a place.
	maxRivals = 32
)

// entry is a finding with what ranking and clustering ask of it, worked out once.
type entry struct {
	*Finding
	standing          Standing
	severity, verdict int
	at                record.Location
	words             words // filled in on first use
}

// cluster ranks the findings and folds each into the highest-ranked report of the
// same fault. A finding is compared with leaders only, so that no chain of
// likenesses joins two different faults.
func cluster(findings []Finding) []Finding {
	entries := make([]*entry, len(findings))
	for i := range findings {
		f := &findings[i]
		entries[i] = &entry{Finding: f, standing: f.Standing(), severity: f.Severity.Rank(), verdict: slices.Index(Verdicts, f.Verdict), at: f.Anchor().Location}
	}
	slices.SortFunc(entries, byRank)

	leaders, near := entries[:0], neighbourhood{}
	for _, e := range entries {
		if leader := near.leaderOf(e); leader != nil {
			leader.Also = append(leader.Also, *e.Finding)
			continue
		}
		near.add(e)
		leaders = append(leaders, e)
	}
	slices.SortFunc(leaders, byRank) // now that the members count

	ranked := make([]Finding, len(leaders))
	for i, e := range leaders {
		ranked[i] = *e.Finding
	}
	return ranked
}

// byRank puts first what matters most: by standing, severity and verdict, then
// faults that were reported more often, that break a MUST, and whose finder was sure.
func byRank(a, b *entry) int {
	if c := cmp.Or(int(a.standing-b.standing), b.severity-a.severity, a.verdict-b.verdict, len(b.Also)-len(a.Also), b.weight()-a.weight()); c != 0 {
		return c
	}
	if c := cmp.Or(strings.Compare(a.Target.Name, b.Target.Name), strings.Compare(a.at.File, b.at.File), a.at.Lines.Start-b.at.Lines.Start); c != 0 {
		return c
	}
	return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.Property.ID, b.Property.ID))
}

func (e *entry) weight() (weight int) {
	if e.Statement != nil {
		weight += 2
	}
	if e.Property.Level == record.Must {
		weight += 2
	}
	if e.Item.Proof.Confidence == record.Sure {
		weight++
	}
	return weight
}

// neighbourhood holds the leaders of clusters by where they are anchored.
type neighbourhood map[stretch][]*entry

// stretch is a run of nearby lines. Live, dismissed and dropped findings never share
// one, so that none can hide behind those of another kind.
type stretch struct {
	target        *Target
	file          string
	index         int
	live, dropped bool
}

func (e *entry) stretch(offset int) stretch {
	return stretch{e.Target, e.at.File, e.at.Lines.Start/nearby + offset, e.standing.Live(), e.standing == Dropped}
}

func (n neighbourhood) add(e *entry) {
	if key := e.stretch(0); len(n[key]) < maxRivals {
		n[key] = append(n[key], e)
	}
}

// leaderOf returns the leader most like e among those that report the same fault.
func (n neighbourhood) leaderOf(e *entry) (best *entry) {
	if e.at.Lines.Start == 0 {
		return nil
	}
	var most float64
	for offset := -1; offset <= 1; offset++ {
		for _, leader := range n[e.stretch(offset)] {
			needed, near := likenessNeeded(leader.at, e.at)
			if !near {
				continue
			}
			likeness := leader.wording().likeness(e.wording())
			switch same, apart := leader.finderSays(e); {
			case same:
				return leader
			case !apart && likeness >= needed && likeness > most:
				best, most = leader, likeness
			}
		}
	}
	return best
}

// finderSays reports what the finders themselves made of other and the cluster's members.
// They are asked to give one fault one title, so two titles in one answer are two faults,
// however alike they read.
func (e *entry) finderSays(other *entry) (same, apart bool) {
	for member := range e.Members() {
		if member.Item != other.Item && member.Title == other.Title && other.Item.Task != "" {
			return true, false
		}
		apart = apart || member.Item == other.Item || other.Item.Task != "" && member.Item.Task == other.Item.Task
	}
	return false, apart
}

// likenessNeeded says how alike the words of two reports in one file must be for
// them to be one fault: the further apart, the more. Place alone is never enough,
// since two missing checks may belong on the same line.
func likenessNeeded(a, b record.Location) (needed float64, near bool) {
	switch {
	case a.Lines.Overlaps(b.Lines):
		return sameFault, true
	case a.Symbol == b.Symbol && max(a.Lines.Start-b.Lines.Start, b.Lines.Start-a.Lines.Start) <= nearby:
		return sameFaultApart, true
	}
	return 0, false
}

func (e *entry) wording() words {
	if e.words == nil {
		e.words = wordsOf(e.Title, e.Gap)
	}
	return e.words
}
