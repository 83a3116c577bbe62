package finding

import (
	"math"
	"slices"
	"unicode/utf8"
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
	set, word := make(words, 0, 64), make([]byte, 0, 64)
	for _, text := range texts {
		// Bytes, not runes: this is where clustering spends its time.
		for i := 0; i <= len(text); i++ {
			c := byte(' ')
			if i < len(text) {
				c = text[i]
			}
			switch {
			case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c >= utf8.RuneSelf:
				word = append(word, c)
			case 'A' <= c && c <= 'Z':
				word = append(word, c-'A'+'a')
			case len(word) > 0:
				if !commonplace(word) {
					set = append(set, hashStem(word))
				}
				word = word[:0]
			}
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// commonplace reports whether a word is as likely in any other finding.
func commonplace(word []byte) bool {
	switch string(word) {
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
func hashStem(word []byte) uint32 {
	for _, suffix := range [...]string{"ing", "ed", "es", "s", "e"} {
		if n := len(word) - len(suffix); n >= 3 && word[n] == suffix[0] && string(word[n:]) == suffix {
			word = word[:n]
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
