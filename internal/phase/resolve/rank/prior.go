package rank

import (
	"path"
	"slices"
	"strings"

	"speca/internal/code"
	"speca/internal/target"
)

// priors says how likely each symbol is to carry out a requirement, whatever its words.
func (c *corpus) priors() []float32 {
	branches := make([]float32, len(c.ids))
	for _, keyword := range []string{"if", "elif", "case", "match", "switch", "assert", "require"} {
		for _, p := range c.postings(keyword) {
			if i := c.number[p.Symbol]; i >= 0 {
				branches[i] += float32(p.Code)
			}
		}
	}
	files := c.filePriors()
	priors := make([]float32, len(c.ids))
	for i, id := range c.ids {
		priors[i] = files[c.file[i]] * pow(1+branches[i], branchPower)
		if !c.index.Symbol(id).Kind.Runs() {
			priors[i] *= declarationFactor
		}
	}
	return priors
}

// filePriors lowers what stands beside the product: examples, tools, and files in a minor language.
func (c *corpus) filePriors() []float32 {
	languages := make([]string, len(c.paths))
	for i, file := range c.paths {
		languages[i] = strings.TrimSuffix(target.Language(file), "++") // C and C++ share headers
	}
	words := map[string]float32{}
	var most float32
	for i, id := range c.ids {
		language := languages[c.file[i]]
		words[language] += float32(c.index.Length(id) + 1)
		most = max(most, words[language])
	}
	priors := make([]float32, len(c.paths))
	for i, file := range c.paths {
		priors[i] = pow(words[languages[i]]/most, languagePower)
		if target.IsExample(file) || slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), isSideDirectory) {
			priors[i] *= sideFactor
		}
	}
	return priors
}

func isSideDirectory(name string) bool {
	return slices.Contains([]string{"doc", "script", "tool"}, trimPlural(name))
}

// citing marks the symbols with a comment that seems to cite a document.
func (c *corpus) citing() []bool {
	citing := make([]bool, len(c.ids))
	for _, word := range []string{"section", "Section", "sec", "Sec", "RFC", "rfc", "spec", "Spec", "clause"} {
		for _, p := range c.postings(word) {
			if i := c.number[p.Symbol]; i >= 0 && p.Comments > 0 {
				citing[i] = true
			}
		}
	}
	return citing
}

// postings lists the symbols of the index that hold a word, as written.
func (c *corpus) postings(word string) []code.Posting {
	if id, ok := c.index.Lookup(word); ok {
		return c.index.Postings(id)
	}
	return nil
}
