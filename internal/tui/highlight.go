package tui

import (
	"slices"
	"strings"
	"unicode"

	"speca/internal/ink"
	"speca/internal/target"
)

// keywords serves every language: a word coloured by mistake misleads nobody.
const keywords = " abstract and as assert async await break case catch class const continue contract def default defer do elif else emit " +
	"enum except export extends extern external false finally fn for func function go goto if impl implements import in interface internal let " +
	"library loop match mod modifier mut new nil None not null or override package private proc protected pub public raise range require " +
	"return returns revert select self sizeof static struct super switch template this throw throws trait true True False try type typedef " +
	"unsafe use var virtual void when where while with yield "

// highlighter colours comments, strings, numbers and keywords, a line at a time.
type highlighter struct {
	comment string
	// ticks is set where a lone ' is common, as in Rust's lifetimes.
	ticks bool
	// inBlock is set between /* and */.
	inBlock bool
}

func newHighlighter(file string) *highlighter {
	language := target.Language(file)
	h := &highlighter{comment: "//", ticks: slices.Contains([]string{"Rust", "Haskell", "OCaml", "Nim", "Lisp", "Clojure"}, language)}
	switch language {
	case "Python", "Vyper", "Nim", "Ruby", "Shell", "Perl", "Elixir", "Julia", "R", "Crystal", "PowerShell":
		h.comment = "#"
	case "Lua", "Haskell", "SQL", "Ada", "VHDL":
		h.comment = "--"
	}
	return h
}

func (h *highlighter) line(text string) string {
	var coloured strings.Builder
	for text != "" {
		length, colour := h.token(text)
		coloured.WriteString(colour.On(text[:length]))
		text = text[length:]
	}
	return coloured.String()
}

// token measures the token that text begins with.
func (h *highlighter) token(text string) (length int, colour ink.Ink) {
	switch {
	case h.inBlock:
		end := strings.Index(text, "*/")
		if h.inBlock = end < 0; h.inBlock {
			return len(text), ink.Faint
		}
		return end + 2, ink.Faint
	case strings.HasPrefix(text, h.comment):
		return len(text), ink.Faint
	case h.comment == "//" && strings.HasPrefix(text, "/*"):
		h.inBlock = true
		return 2, ink.Faint
	case text[0] == '"' || text[0] == '`' || text[0] == '\'':
		length := quoted(text)
		if length == 0 || h.ticks && text[0] == '\'' && length > len(`'\n'`) {
			return 1, ""
		}
		return length, ink.Green
	}
	length = strings.IndexFunc(text+" ", func(r rune) bool {
		return r != '_' && r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	switch {
	case length == 0:
		return 1, ""
	case unicode.IsDigit(rune(text[0])):
		return length, ink.Cyan
	case strings.Contains(keywords, " "+text[:length]+" "):
		return length, ink.Magenta
	case strings.HasPrefix(text[length:], "("):
		return length, ink.Blue
	}
	return length, ""
}

// quoted measures the string that text begins with; it is 0 if the line does not close it.
func quoted(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}
