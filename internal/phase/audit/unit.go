package audit

import (
	"cmp"
	"slices"

	"speca/internal/record"
	"speca/internal/task"
)

const (
	// unitSize is the most properties that one task proves.
	unitSize = 20
	// codePerProperty is how many bytes of code each property of a unit pays for,
	// and wholePerProperty how many if that buys the whole target.
	codePerProperty, wholePerProperty = 4500, 12 << 10
	// leastCode is what even a unit of one is shown.
	leastCode = 12 << 10
)

// units groups the subjects that concern the same code. It is a pure function
// of the subjects, so that every shard and agent forms the same units.
func (a *Auditor) units(subjects []Subject, whole bool) [][]Subject {
	var sections [][]Subject
	var alone [][]Subject
	for i, subject := range subjects {
		switch {
		case subject.Origin == record.Sibling: // these arrive late, and must not regroup the others
			alone = append(alone, []Subject{subject})
		case len(sections) > 0 && a.section(subject) == a.section(subjects[i-1]):
			sections[len(sections)-1] = append(sections[len(sections)-1], subject)
		default:
			sections = append(sections, []Subject{subject})
		}
	}
	if !whole {
		// A section's properties stay together: their votes even out the ranking's mistakes.
		homes := map[string]string{}
		for _, section := range sections {
			homes[section[0].ID] = home(section)
		}
		slices.SortStableFunc(sections, func(x, y []Subject) int { return cmp.Compare(homes[x[0].ID], homes[y[0].ID]) })
	}
	size := max(1, min(unitSize, a.Room/(2*codePerProperty)))
	var parts [][]Subject
	for _, section := range sections {
		count := (len(section) + size - 1) / size
		parts = slices.AppendSeq(parts, slices.Chunk(section, (len(section)+count-1)/count))
	}
	var units [][]Subject
	for _, run := range task.Pack(parts, size, func(part []Subject) int { return len(part) }) {
		units = append(units, slices.Concat(run...))
	}
	return append(units, alone...)
}

// showsWhole reports whether enough properties share the target to pay for showing all of it.
// The first unit writes it to the provider's cache, and the others read it at a tenth.
func (a *Auditor) showsWhole(properties int) bool {
	cost := a.size*5/4 + a.size/10*(properties/unitSize)
	return a.Small() && cost <= max(leastCode*4, wholePerProperty*properties)
}

func (a *Auditor) section(subject Subject) *record.Section {
	return a.spec.Passages[subject.Covers].Section
}

// home is the file that the subjects point to most.
func home(subjects []Subject) string {
	if files := byVotes(subjects); len(files) > 0 {
		return files[0]
	}
	return ""
}

// byVotes orders the files of the subjects' locations; a better place has a larger vote.
func byVotes(subjects []Subject) []string {
	var files []string
	votes := map[string]float64{}
	for _, subject := range subjects {
		for rank, location := range subject.Locations {
			if votes[location.File] == 0 {
				files = append(files, location.File)
			}
			votes[location.File] += 1 / float64(rank+1)
		}
	}
	slices.SortStableFunc(files, func(x, y string) int { return cmp.Compare(votes[y], votes[x]) })
	return files
}

// inTurn lists every subject's best location, then every second best, and so on.
func inTurn(subjects []Subject) []record.Location {
	var locations []record.Location
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, subject := range subjects {
			if rank < len(subject.Locations) {
				locations, more = append(locations, subject.Locations[rank]), true
			}
		}
	}
	return locations
}
