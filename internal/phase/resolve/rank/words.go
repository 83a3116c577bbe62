package rank

import (
	"iter"
	"strconv"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// maxToken is the length past which a token is data rather than a name.
const maxToken = 100

// Stems gives the stems of the words of prose or code that have a meaning of their own.
func Stems(text string) []string {
	var stems []string
	for token := range tokens(text) {
		for _, word := range Split(token) {
			if !isStopWord(word) {
				stems = append(stems, stem(word))
			}
		}
	}
	return stems
}

// tokens yields the identifiers and numbers of prose or code. A dotted number,
// as in "section 4.2.1", is one token.
func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && (inToken(text[i]) ||
				text[i] == '.' && i > start && isDigit(text[start]) && i+1 < len(text) && isDigit(text[i+1])) {
				i++
			}
			if i > start && i-start <= maxToken && !yield(text[start:i]) {
				return
			}
		}
	}
}

// Split cuts a token into lower-case words at underscores, capitals and digits.
// A number is one word, in decimal.
func Split(token string) []string {
	if token != "" && isDigit(token[0]) {
		if n, err := strconv.ParseUint(token, 0, 64); err == nil {
			return []string{strconv.FormatUint(n, 10)}
		}
		if strings.Contains(token, ".") {
			return []string{token}
		}
	}
	var words []string
	for part := range strings.SplitSeq(token, "_") {
		start := 0
		for i := 1; i <= len(part); i++ {
			if i == len(part) || startsWord(part, i) {
				words = append(words, strings.ToLower(part[start:i]))
				start = i
			}
		}
	}
	return words
}

// startsWord finds the words of maxAge, HTTPServer and utf8, but leaves the s of URLs alone.
func startsWord(s string, i int) bool {
	if isDigit(s[i-1]) != isDigit(s[i]) {
		return true
	}
	return isUpper(s[i]) && (!isUpper(s[i-1]) || i+1 < len(s) && isLower(s[i+1]) && s[i+1:] != "s")
}

// Fold spells a name so that maxAge, MAX_AGE and max-age are the same.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// bareName folds a name, and drops a verb that only says that it gives a value.
func bareName(name string) string {
	name = Fold(name)
	for _, verb := range []string{"get", "compute", "calculate"} {
		if rest, ok := strings.CutPrefix(name, verb); ok && rest != "" {
			return rest
		}
	}
	return name
}

// isStopWord reports whether a word has no meaning of its own.
func isStopWord(word string) bool {
	switch word {
	case "a", "an", "and", "any", "are", "as", "at", "be", "been", "but", "by", "can", "do", "does", "e", "for", "from",
		"g", "has", "have", "i", "if", "in", "into", "is", "it", "its", "may", "must", "not", "of", "on", "or", "s", "shall",
		"should", "so", "such", "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those",
		"to", "was", "were", "when", "which", "will", "with", "would",
		"def", "return": // of pseudo-code
		return true
	}
	return false
}

// stem gives the form that a word shares with its inflections.
func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// trimPlural stems a compound name cheaply: there are too many for stem.
func trimPlural(name string) string { return strings.TrimSuffix(name, "s") }

func inToken(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c >= 0x80 }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
