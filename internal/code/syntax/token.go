// Package syntax reads one source file: its tokens, how each name is used, and
// its definitions. Each language is a table in a file of its own.
package syntax

import (
	"iter"
	"sort"
	"unsafe"
)

// File is a scanned source file. Scanning another into it reuses its memory.
type File struct {
	// StoppedAt is the line at which a file with too many tokens was cut, or 0.
	StoppedAt int
	// Parsed is set once the grammar has given the outline.
	Parsed bool

	path     string
	language *Language
	source   string
	tokens   []Token
	comments []Token
	nesting  int             // of brackets, at the deepest
	exports  map[string]bool // see isExported
}

// Span is a run of bytes, without its end.
type Span struct{ Start, End uint32 }

// Token is a word, literal, operator or comment.
type Token struct {
	Span
	Line uint32
	pair int32 // the matching bracket, a directive's last token, or else the token itself
	kind byte  // the character of punctuation, or one of the kinds below
	Use  Use
}

// The kinds of tokens that are not a single character.
const (
	none      byte = iota // before the first token and after the last
	word                  // an identifier or keyword
	number                //
	literal               // a string, character or regular expression
	comment               //
	directive             // the # of a preprocessor line
	scope                 // ::
	arrow                 // ->
	fatArrow              // =>
	update                // +=, <<= and the like
	step                  // ++, --
	declare               // :=
	operator              // any other, and a bracket that has no part in the nesting
)

// maxWord is the length above which a number, or a word in prose, is taken for data.
const maxWord = 66

// IsWord reports whether the token is an identifier, a keyword or a short number.
func (t Token) IsWord() bool { return t.kind == word || t.kind == number && t.End-t.Start <= maxWord }

// IsString reports whether the token is quoted text.
func (t Token) IsString() bool { return t.kind == literal }

// Scan reads source, which must not change while the file is in use.
func (f *File) Scan(language *Language, source []byte) {
	*f = File{
		language: language,
		source:   unsafe.String(unsafe.SliceData(source), len(source)),
		tokens:   f.tokens[:0],
		comments: f.comments[:0],
	}
	(&scanner{File: f, line: 1}).run()
	f.markUses()
}

// Text gives the source of a span.
func (f *File) Text(s Span) string { return f.source[s.Start:s.End] }

// TokensIn gives the tokens, comments aside, that start in a span.
func (f *File) TokensIn(s Span) []Token {
	return f.tokens[firstFrom(f.tokens, s.Start):firstFrom(f.tokens, s.End)]
}

// CommentsIn gives the comments that start in a span.
func (f *File) CommentsIn(s Span) []Token {
	return f.comments[firstFrom(f.comments, s.Start):firstFrom(f.comments, s.End)]
}

func firstFrom(tokens []Token, offset uint32) int {
	return sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= offset })
}

// Words gives the words of a comment or string. Numbers keep their inner dots.
func Words(text string) iter.Seq[string] {
	const maxProse = 64 << 10 // what is longer is data
	text = text[:min(len(text), maxProse)]
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			if text[i] == '\\' {
				i++
				continue
			}
			start := i
			for i < len(text) && (text[i] < 0x80 && isWordByte(text[i]) || isInnerDot(text, i)) {
				i++
			}
			if i > start && i-start <= maxWord && !yield(text[start:i]) {
				return
			}
			if i > start {
				i--
			}
		}
	}
}

func isInnerDot(text string, i int) bool {
	return text[i] == '.' && i > 0 && i+1 < len(text) && isDigit(text[i-1]) && isDigit(text[i+1])
}

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || isDigit(c) || c == '_' || c >= 0x80 }

func isDigit(c byte) bool { return c-'0' < 10 }

// The accessors below take any index, so that patterns need no bounds checks.

func (f *File) kind(i int) byte {
	if uint(i) >= uint(len(f.tokens)) {
		return none
	}
	return f.tokens[i].kind
}

// word gives the text of an identifier or keyword, and nothing for other tokens.
func (f *File) word(i int) string {
	if f.kind(i) != word {
		return ""
	}
	return f.Text(f.tokens[i].Span)
}

func (f *File) pair(i int) int {
	if f.kind(i) == none {
		return i
	}
	return int(f.tokens[i].pair)
}

// after gives the token that follows i and all that i opens.
func (f *File) after(i int) int { return max(i, f.pair(i)) + 1 }

// before gives the token that precedes i and all that i closes.
func (f *File) before(i int) int { return min(i, f.pair(i)) - 1 }

// startsLine reports whether only space and comments precede a token on its line.
func (f *File) startsLine(i int) bool {
	return i <= 0 || i >= len(f.tokens) || f.tokens[i].Line > f.lastLine(f.tokens[i-1])
}

// maxArguments bounds the search for the end of type arguments, which a lone < lacks.
const maxArguments = 96

// afterAngles gives the token after the type arguments that start at i, or i.
func (f *File) afterAngles(i int) int {
	if f.kind(i) != '<' {
		return i
	}
	for j, depth, steps := i, 0, 0; steps < maxArguments; j, steps = f.after(j), steps+1 {
		switch f.kind(j) {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return j + 1
			}
		case none, ';', ')', '}', ']', operator:
			return i
		}
	}
	return i
}

// find gives the first token of a kind in [from, to), outside brackets, or to.
func (f *File) find(kind byte, from, to int) int {
	for from < to && f.kind(from) != kind {
		from = f.after(from)
	}
	return min(from, to)
}

// findWord is find for a word.
func (f *File) findWord(word string, from, to int) int {
	for from < to && f.word(from) != word {
		from = f.after(from)
	}
	return min(from, to)
}

// has reports whether one of some words stands in [from, to), outside brackets.
func (f *File) has(words set, from, to int) bool {
	for ; from < to; from = f.after(from) {
		if words.has(f.word(from)) {
			return true
		}
	}
	return false
}
