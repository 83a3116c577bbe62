package locate

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"speca/internal/bench/cases"
	"speca/internal/record"
)

// Label ties a requirement to the functions of a tree that implement it.
type Label struct {
	Tree Tree
	// Requirement is prose from Section of Spec. Where it is empty, Name is a function that Spec defines.
	Spec, Section, Requirement, Name string
	Places                           []cases.Location
}

// ReadLabels reads a file of bugs or of links. Bugs that break no written rule are left out.
func ReadLabels(file string) ([]Label, error) {
	var labels []Label
	bugs, notBugs := cases.ReadBugs(file)
	for _, bug := range bugs {
		if bug.Requirement != "" && bug.Spec != "" {
			tree := Tree{Repo: bug.Repo, Mirror: bug.MirrorRepo, Commit: bug.Commit}
			labels = append(labels, Label{Tree: tree, Spec: bug.Spec, Section: bug.Section, Requirement: bug.Requirement, Places: bug.Locations})
		}
	}
	if notBugs == nil {
		return labels, nil
	}
	links, notLinks := cases.ReadLinks(file)
	if notLinks != nil && notLinks.Error() == notBugs.Error() {
		return nil, notLinks
	} else if notLinks != nil {
		return nil, errors.Join(notBugs, notLinks)
	}
	for _, link := range links {
		labels = append(labels, Label{
			Tree: Tree{Repo: link.Repo, Mirror: link.MirrorRepo, Commit: link.Commit, Blind: true},
			Spec: link.Spec, Section: link.Section, Requirement: link.Requirement, Name: link.Name,
			Places: []cases.Location{{Path: link.Path, Symbol: link.Symbol, Start: link.Line, End: link.Line}},
		})
	}
	return labels, nil
}

// minOverlap is the share of the shorter text that a statement and a requirement must have in common.
const minOverlap = 0.7

// StatementIn finds the one statement that says the requirement, or defines the name.
// Of several, it takes one in the label's section, and then the closest in wording.
func (l Label) StatementIn(spec *record.Specification) (best *record.Statement) {
	wanted := wordPairs(l.Requirement)
	var bestFit float64
	for section, statement := range spec.Statements() {
		if l.Requirement == "" {
			if statement.Name == l.Name && statement.Form != record.Assertion {
				return statement
			}
			continue
		}
		has := wordPairs(statement.Quote)
		shared := 0.0
		for pair := range has {
			if wanted[pair] {
				shared++
			}
		}
		if shared == 0 || shared < minOverlap*float64(min(len(wanted), len(has))) || shared < 0.2*float64(len(wanted)) {
			continue
		}
		fit := shared/float64(len(wanted)) + 0.1*shared/float64(len(has))
		if cmp.Or(section.Number, section.Heading) == l.Section {
			fit += 0.5
		}
		if fit > bestFit {
			best, bestFit = statement, fit
		}
	}
	return best
}

func wordPairs(text string) map[[2]string]bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	pairs := map[[2]string]bool{}
	for i := 1; i < len(words); i++ {
		pairs[[2]string{words[i-1], words[i]}] = true
	}
	return pairs
}

// RankIn gives the place, from 1, of the first location that is one of the label's functions, or 0.
// The class around a function does not count, nor does a namesake on other lines.
func (l Label) RankIn(locations []record.Location) int {
	return 1 + slices.IndexFunc(locations, func(location record.Location) bool {
		return slices.ContainsFunc(l.Places, func(place cases.Location) bool {
			// A link's line may be in the comment above its function.
			const comment = 30
			near := location.Lines.Overlaps(record.LineRange{Start: place.Start, End: place.End + comment})
			sameLines := location.Lines == record.LineRange{Start: place.Start, End: place.End} // a function may have no name
			return location.File == place.Path && (sameLines || near && lastName(location.Symbol) == lastName(place.Symbol))
		})
	})
}

func lastName(symbol string) string { return symbol[strings.LastIndexAny(symbol, ".:")+1:] }
