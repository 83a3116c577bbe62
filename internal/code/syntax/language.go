package syntax

import "strings"

// Language is what there is to know about a programming language. Only
// lineComment and outline are required.
type Language struct {
	// ImplicitSelf is set where a bare name can mean a member of the enclosing type.
	ImplicitSelf bool

	lineComment string // with "//" come /* */ comments
	// special measures a comment or literal of the language's own at the start of
	// text, which is a quote, /, #, @, or a word before a quote or #. It gives 0 for none.
	special       func(f *File, text string) (kind byte, length int)
	preprocessed  bool // has C's directives
	fieldLiterals bool // T{name: value} sets a field
	commandCalls  bool // a call needs no parentheses
	headerCalls   bool // the words after a function's parameters are modifiers that it calls

	grammar *grammar // for tree-sitter

	// outline finds the definitions from tokens: (*File).braces or (*File).indentation.
	outline     func(*File) []outline
	keywords    map[string]Kind // the words that introduce a definition
	typeFirst   bool            // functions and variables need no keyword
	newlineEnds bool            // statements need no semicolon
	constant    set             // the words that make a variable a constant
	// declaration reads a form of the language's own in the statement [first, end).
	declaration func(o *outliner, first, end int) (handled bool)

	// describe applies the language's rules of visibility, tests and naming.
	describe func(f *File, d *Definition, at outline, parent *Definition)
}

// For gives the language with a name. For one without a table it gives rules
// that suit most languages with braces.
func For(name string) *Language {
	switch name {
	case "C", "C++", "Objective-C":
		return &cFamily
	case "C#":
		return &csharp
	case "Go":
		return &golang
	case "Java", "Dart", "Groovy":
		return &java
	case "JavaScript", "TypeScript":
		return &javascript
	case "Nim":
		return &nim
	case "Python", "Vyper":
		return &python
	case "Ruby", "Crystal", "Elixir", "Julia", "Lua":
		return &endBlocks
	case "Rust", "Cairo", "Noir", "Sway":
		return &rust
	case "Shell", "Perl", "PowerShell", "R":
		return &script
	case "Solidity", "Yul":
		return &solidity
	}
	return &generic
}

// set is a few words, each with a space on both sides.
type set string

func (s set) has(word string) bool {
	for rest := string(s); word != ""; {
		i := strings.Index(rest, word)
		if i < 0 {
			break
		}
		if i > 0 && rest[i-1] == ' ' && rest[i+len(word)] == ' ' {
			return true
		}
		rest = rest[i+len(word):]
	}
	return false
}
