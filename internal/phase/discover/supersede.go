package discover

import (
	"iter"
	"path"
	"slices"
	"strings"

	"speca/internal/record"
	"speca/internal/spec/source"
)

// supersede takes away the statements of each definition that a later document gives anew.
func supersede(entries []*entry) {
	definers := map[string][]*entry{}
	for _, e := range entries {
		for _, section := range e.record.Sections {
			for _, statement := range section.Statements {
				if name := statement.Name; name != "" && !slices.Contains(definers[name], e) {
					definers[name] = append(definers[name], e)
				}
			}
		}
	}
	order := lineage{entries: entries, families: map[string]family{}}
	for _, e := range entries {
		for i := range e.record.Sections {
			section := &e.record.Sections[i]
			section.Statements = slices.DeleteFunc(section.Statements, func(statement record.Statement) bool {
				return slices.ContainsFunc(definers[statement.Name], func(other *entry) bool { return order.later(other, e) })
			})
		}
	}
}

// lineage works out which documents build on which.
type lineage struct {
	entries  []*entry
	families map[string]family // by directory
}

// family says, for each file or folder of one directory, which of the others it builds on directly.
type family map[string][]string

// later reports whether b replaces what a defines. It does if it builds on a;
// failing evidence either way, if the user gave it after a. RFCs stand side by
// side, since code often implements an old and a new one together, and so do
// other numbered standards that do not cite each other.
func (l lineage) later(b, a *entry) bool {
	if a == b || strings.HasPrefix(a.Standard, "rfc") {
		return false
	}
	fork := 0
	for fork < min(len(a.path), len(b.path))-1 && a.path[fork] == b.path[fork] {
		fork++
	}
	family := l.family(a.path[:fork])
	forward, backward := family.reaches(b.branch(fork), a.branch(fork)), family.reaches(a.branch(fork), b.branch(fork))
	if forward != backward {
		return forward
	}
	return a.Standard == "" && a.Source != source.Linked && b.Source > a.Source
}

// branch is the name of the file or folder that holds the document at a depth of its path.
func (e *entry) branch(depth int) string {
	name := strings.ToLower(e.path[depth])
	if depth < len(e.path)-1 {
		return name
	}
	if e.Standard != "" {
		return e.Standard
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// family takes one branch to build on another if it mentions it and is mentioned by it much less.
func (l lineage) family(directory []string) family {
	key := strings.Join(directory, "/")
	if known, ok := l.families[key]; ok {
		return known
	}
	members := map[string][]*entry{}
	for _, e := range l.entries {
		if len(e.path) > len(directory) && slices.Equal(e.path[:len(directory)], directory) {
			branch := e.branch(len(directory))
			members[branch] = append(members[branch], e)
		}
	}
	mentions := map[[2]string]int{}
	for branch, entries := range members {
		for _, e := range entries {
			for word := range e.references(len(directory)) {
				if members[word] != nil {
					mentions[[2]string{branch, word}]++
				}
			}
		}
	}
	built := family{}
	for pair, count := range mentions {
		if count > 2*mentions[[2]string{pair[1], pair[0]}] {
			built[pair[0]] = append(built[pair[0]], pair[1])
		}
	}
	l.families[key] = built
	return built
}

// references yields the words by which a document may name another branch. A file
// can have a common word for a name, so only a link or a standard's number names one.
func (e *entry) references(depth int) iter.Seq[string] {
	return func(yield func(string) bool) {
		emit := func(text string, numbered bool) bool {
			for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
				if (!numbered || strings.ContainsAny(word, "0123456789")) && !yield(word) {
					return false
				}
			}
			return true
		}
		for _, link := range e.Links {
			if !emit(link.Target, false) {
				return
			}
		}
		for _, block := range e.Blocks {
			if !emit(block.Text, depth == len(e.path)-1) {
				return
			}
		}
	}
}

func isSeparator(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

func (f family) reaches(from, to string) bool {
	seen := map[string]bool{from: true}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range f[queue[0]] {
			if next == to {
				return true
			}
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return false
}
