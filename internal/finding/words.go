package finding

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// The likeness from which two reports describe one fault.
const (
	sameFault      = 0.4 // anchored on the same line
	sameFaultApart = 0.5 // a few lines apart in one function
)

// words is the sorted set of a text's hashed word stems.
type words []uint32

// wordsOf keeps the words that tell one fault from another.
func wordsOf(texts ...string) words {
	set := make(words, 0, 32)
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if !commonplace(word) {
				set = append(set, hashStem(word))
			}
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// commonplace reports whether a word is as likely in any other finding.
func commonplace(word string) bool {
	switch word {
	case "a", "an", "the", "is", "are", "be", "been", "was", "of", "to", "in", "on", "at", "by", "for", "from", "with", "as", "and", "or",
		"but", "so", "if", "when", "that", "this", "which", "it", "its", "s", "no", "not", "never", "nothing", "without", "does", "do", "has", "have",
		"any", "can", "may", "must", "should", "only", "than", "then", "there", "into", "instead", "although", "whose", "still",
		"check", "checks", "checked", "missing", "lacks", "validate", "validates", "validated", "validation", "verify", "verifies", "verified",
		"accept", "accepts", "accepted", "reject", "rejects", "rejected", "enforce", "enforces", "enforced",
		"spec", "specification", "requires", "required", "code", "function", "attacker":
		return true
	}
	return false
}

// hashStem hashes a word without its inflection (FNV-1a).
func hashStem(word string) uint32 {
	for _, suffix := range [...]string{"ing", "ed", "es", "s", "e"} {
		if stem, ok := strings.CutSuffix(word, suffix); ok && len(stem) >= 3 {
			word = stem
			break
		}
	}
	hash := uint32(2166136261)
	for i := range len(word) {
		hash = (hash ^ uint32(word[i])) * 16777619
	}
	return hash
}

// likeness is the cosine of two sets: 0 with no word in common, 1 with all.
func (w words) likeness(other words) float64 {
	shared := 0
	for i, j := 0, 0; i < len(w) && j < len(other); {
		switch {
		case w[i] < other[j]:
			i++
		case w[i] > other[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / math.Sqrt(float64(max(1, len(w)*len(other))))
}
