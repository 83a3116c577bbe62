package match

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

var (
	token = regexp.MustCompile(`[\pL\d_]+`)
	// part is one word of a name in snake case or camel case.
	part     = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)
	compound = regexp.MustCompile(`[\pL\d]_[\pL\d]|\p{Ll}\p{Lu}`)

	stopWords = strings.Fields(`a an and are as at be been but by can could do does for from has have if in into is it
		its line lines may of on or so than that the their then there these this to was when where which while will with would`)
)

// identifiers lists the names of code in text, sorted, and spelled alike whatever their case convention.
func identifiers(text string, ignored map[string]bool) []string {
	var names []string
	for _, word := range token.FindAllString(text, -1) {
		if compound.MatchString(word) && !ignored[word] {
			names = append(names, strings.ToLower(strings.ReplaceAll(word, "_", "")))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func jaccard(a, b []string) float64 {
	shared := 0
	for _, name := range a {
		if _, ok := slices.BinarySearch(b, name); ok {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

func countStems(text string, ignored map[string]bool) map[string]int {
	counts := map[string]int{}
	for _, word := range token.FindAllString(text, -1) {
		if ignored[word] {
			continue
		}
		for _, piece := range part.FindAllString(word, -1) {
			if piece = strings.ToLower(piece); len(piece) > 1 && !slices.Contains(stopWords, piece) {
				stem := snowballstem.NewEnv(piece)
				english.Stem(stem)
				counts[stem.Current()]++
			}
		}
	}
	return counts
}

type weight struct {
	stem  string
	value float64
}

// tfidf returns the cosine similarity of any two of texts, by their indexes.
func tfidf(texts []string, ignored map[string]bool) func(i, j int) float64 {
	counts := make([]map[string]int, len(texts))
	spread := map[string]int{}
	for i, text := range texts {
		counts[i] = countStems(text, ignored)
		for stem := range counts[i] {
			spread[stem]++
		}
	}
	// Sorted vectors make the sums, and so the matches, the same on every run.
	vectors := make([][]weight, len(texts))
	for i := range texts {
		var square float64
		for _, stem := range slices.Sorted(maps.Keys(counts[i])) {
			value := (1 + math.Log(float64(counts[i][stem]))) * (1 + math.Log(float64(1+len(texts))/float64(1+spread[stem])))
			vectors[i] = append(vectors[i], weight{stem, value})
			square += value * value
		}
		for j := range vectors[i] {
			vectors[i][j].value /= math.Sqrt(square)
		}
	}
	return func(i, j int) (sum float64) {
		for a, b := vectors[i], vectors[j]; len(a) > 0 && len(b) > 0; {
			switch cmp.Compare(a[0].stem, b[0].stem) {
			case -1:
				a = a[1:]
			case 1:
				b = b[1:]
			default:
				sum += a[0].value * b[0].value
				a, b = a[1:], b[1:]
			}
		}
		return sum
	}
}
