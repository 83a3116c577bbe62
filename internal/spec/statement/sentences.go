package statement

import (
	"iter"
	"strings"
)

// maxEnclosed is how far ahead a closing backtick or parenthesis is looked for.
// One that is not found is taken to be missing, and hides no sentence's end.
const maxEnclosed = 400

// sentences yields the sentences of a single-spaced paragraph with their offsets.
// Together they hold every word of it.
func sentences(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := 0; i < len(text); i++ {
			switch text[i] {
			case '`':
				i += enclosed(text[i:], '`')
			case '(':
				if i > start { // a parenthesis that opens a sentence holds whole sentences
					i += enclosed(text[i:], ')')
				}
			case '.', '!', '?':
				end := len(text) - len(strings.TrimLeft(text[i+1:], `)"'*_]”’`))
				if end+1 < len(text) && text[end] == ' ' && endsSentence(text[start:i], text[end+1:]) {
					if !yield(start, text[start:end]) {
						return
					}
					start = end + 1
				}
				i = end - 1
			}
		}
		if start < len(text) {
			yield(start, text[start:])
		}
	}
}

// enclosed is the distance from the opening mark that starts text to its closing one, or 0.
func enclosed(text string, closer byte) int {
	return strings.IndexByte(text[1:min(len(text), maxEnclosed)], closer) + 1
}

// endsSentence judges a full stop by the text on either side.
func endsSentence(before, after string) bool {
	space := strings.LastIndexByte(before, ' ')
	word := strings.TrimLeft(before[space+1:], `("*_[`)
	capital := 'A' <= after[0] && after[0] <= 'Z'
	switch strings.ToLower(word) {
	case "e.g", "i.e", "eg", "ie", "cf", "vs", "viz", "sec", "fig", "approx", "resp", "incl", "a.k.a", "w.r.t", "s.t", "u.s":
		return false
	case "etc", "al", "no", "inc", "ed", "":
		return capital
	}
	switch {
	case strings.HasSuffix(word, "."): // an ellipsis
		return capital
	case space < 0 && len(word) <= 2: // the number of a step
		return false
	case len(word) == 1 && 'A' <= word[0] && word[0] <= 'Z': // an initial, or a variable
		return hasAnyPrefix(after, "The ", "This ", "If ", "It ", "A ", "An ", "In ", "For ", "When ", "Note", "Otherwise")
	}
	// A sentence may start with a name in lower case, but not after a quotation or with a bare operator.
	if 'a' <= after[0] && after[0] <= 'z' {
		return !strings.ContainsAny(before[space+1:], `"'`)
	}
	return !strings.ContainsRune("-=:;,)", rune(after[0]))
}
