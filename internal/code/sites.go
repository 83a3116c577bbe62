package code

import (
	"cmp"
	"slices"
	"strings"

	"speca/internal/code/syntax"
)

// Callers lists the lines that call a name. For a qualified name it leaves out
// the calls that plainly mean a namesake, and marks those that probably do.
func (x *Index) Callers(name string) []Site {
	sought := x.seek(name)
	return x.sites(sought.word, syntax.Call, sought.judge)
}

// Writers lists the lines that assign, initialize or change a field or variable.
func (x *Index) Writers(field string) []Site {
	return x.sites(x.seek(field).word, syntax.Write, func(ID, use) odds { return likely })
}

func (x *Index) sites(word WordID, how syntax.Use, judge func(ID, use) odds) []Site {
	var sites []Site
	for _, posting := range x.Postings(word) {
		if posting.use&how == 0 {
			continue
		}
		in := x.Symbol(posting.Symbol)
		for _, u := range x.uses.at(int(in.ID)) {
			if u.word != word || u.how&how == 0 {
				continue
			}
			if odds := judge(in.ID, u); odds != ruledOut {
				sites = append(sites, Site{File: in.File, Line: int(u.line), In: in, Doubtful: odds != likely})
			}
		}
	}
	return inOrder(sites)
}

// References lists the lines of code that hold a name, other than where it is
// defined. For a qualified name it marks those that probably mean a namesake.
// It reads the files that hold the name.
func (x *Index) References(name string) []Site {
	var (
		sought  = x.seek(name)
		sites   []Site
		file    syntax.File
		scanned string
	)
	for _, posting := range x.Postings(sought.word) {
		in := x.Symbol(posting.Symbol)
		if posting.Code == 0 || in.File == scanned {
			continue
		}
		scanned = in.File
		source, err := x.Tree.Read(in.File)
		if err != nil {
			continue // gone since it was indexed, and its references with it
		}
		file.Scan(languageOf(in.File), source)
		first, end := x.symbolsIn(x.symbols[in.ID].file)
		for _, part := range partition(x.symbols[first:end], first) {
			sites = append(sites, sought.mentions(&file, part)...)
		}
	}
	return inOrder(sites)
}

// inOrder sorts sites and keeps the least doubtful of each line.
func inOrder(sites []Site) []Site {
	slices.SortStableFunc(sites, func(a, b Site) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	kept := sites[:0]
	for _, site := range sites {
		if last := len(kept) - 1; last < 0 || kept[last].Line != site.Line || kept[last].File != site.File {
			kept = append(kept, site)
		} else if kept[last].Doubtful {
			kept[last] = site
		}
	}
	return kept
}
