package syntax

import "strings"

// The functions below give the length of a comment or literal at the start of text.

func lineEnd(text string) int {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return i
	}
	return len(text)
}

// through ends after the first closer from an offset on.
func through(text string, from int, closer string) int {
	if i := strings.Index(text[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(text)
}

// quoted ends at the closing quote or, so that a stray quote does little harm, with the line.
func quoted(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

// escaped is through for text in which a backslash hides the next character.
func escaped(text string, from int, closer string) int {
	for i := from; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == closer[0] && strings.HasPrefix(text[i:], closer) {
			return i + len(closer)
		}
	}
	return len(text)
}

// nested ends a comment that may hold others. Its delimiters are two bytes long.
func nested(text, opener, closer string) int {
	for i, depth := 0, 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case opener:
			depth++
			i++
		case closer:
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		}
	}
	return len(text)
}

// interpolated ends a string in which a hole, from an opener to its closing
// brace, holds code with strings of its own. A doubled brace opens no hole.
func interpolated(text, opener string) int {
	quote := text[0]
	open := []byte{quote}
	for i := 1; i < len(text); i++ {
		switch c, inText := text[i], open[len(open)-1] == quote; {
		case c == '\\' || inText && strings.HasPrefix(text[i:], "{{"):
			i++
		case inText && c == quote || !inText && c == '}':
			if open = open[:len(open)-1]; len(open) == 0 {
				return i + 1
			}
		case inText && strings.HasPrefix(text[i:], opener):
			open = append(open, '{')
			i += len(opener) - 1
		case inText:
		case c == '"' || c == '\'':
			i += quoted(text[i:]) - 1
		case c == quote || c == '{':
			open = append(open, c)
		}
	}
	return len(text)
}
