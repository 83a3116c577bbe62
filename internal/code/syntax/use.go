package syntax

// Use says what the code does with a name.
type Use uint8

// The uses of a name, which combine.
const (
	Call      Use = 1 << iota
	Write         // assigned, initialized, or changed in part or in place
	Member        // after . or ->
	Scoped        // after ::
	Qualified     // Member or Scoped, directly after another word
)

const (
	// controlWords are followed by a parenthesis without being called.
	controlWords set = " if for while switch catch return sizeof typeof func fn function returns match elif in and or not defined foreach using lock synchronized "
	// mutators are the common names of methods that change their receiver.
	mutators set = " push push_back emplace_back pop pop_back append extend insert add Add put set Set Store store remove Remove erase delete Delete clear Clear retain truncate incl excl del "
)

func (f *File) markUses() {
	open := []int{-1}
	for i := range f.tokens {
		switch f.tokens[i].kind {
		case word:
			f.markWord(i, open[len(open)-1])
		case '(', '[', '{':
			if f.pair(i) > i {
				open = append(open, i)
			}
		case ')', ']', '}':
			if f.pair(i) == open[len(open)-1] {
				open = open[:len(open)-1]
			}
		case '=', update:
			f.markWritten(i - 1)
		case step:
			if previous := f.kind(i - 1); previous == word || previous == ']' {
				f.markWritten(i - 1)
			} else {
				f.markWritten(f.pathEnd(i + 1))
			}
		}
	}
}

// markWord marks the word at i, which stands inside a bracket.
func (f *File) markWord(i, bracket int) {
	token := &f.tokens[i]
	switch previous := f.kind(i - 1); {
	case previous == scope:
		token.Use |= Scoped
	case f.selects(i - 1):
		token.Use |= Member
	case (previous == '{' || previous == ',') && f.kind(i+1) == ':' && f.language.fieldLiterals && f.opensLiteral(bracket):
		token.Use |= Write | Member
		return
	}
	if token.Use != 0 && f.kind(i-2) == word {
		token.Use |= Qualified
	}

	switch name := f.word(i); {
	case f.language.headerCalls && (name == "function" || name == "constructor"):
		f.markHeaderCalls(i)
	case f.isCalled(i) && (token.Use != 0 || !controlWords.has(name)):
		token.Use |= Call
		if token.Use&Member != 0 && mutators.has(name) {
			f.markWritten(i - 2)
		}
	case name == "delete" || name == "del" || name == "mut" && f.kind(i-1) == '&' && f.selects(i+2):
		f.markWritten(f.pathEnd(i + 1))
	}
}

// selects reports whether a token picks a member of what precedes it.
func (f *File) selects(i int) bool {
	return f.kind(i) == '.' && f.kind(i-1) != '.' || f.kind(i) == arrow && f.language.preprocessed
}

// opensLiteral tells `T{name: value}` from a block or a list of parameters, by how it starts.
func (f *File) opensLiteral(i int) bool {
	return f.kind(i) == '{' && (f.kind(i+2) == ':' || f.kind(i+2) == ',' || f.kind(i+1) == '.')
}

// isCalled knows name(, name<T>(, name::<T>(, name!( and a command's `name argument`.
func (f *File) isCalled(i int) bool {
	next := i + 1
	switch f.kind(next) {
	case scope:
		next = f.afterAngles(next + 1)
		return next > i+2 && f.kind(next) == '('
	case '<':
		next = f.afterAngles(next)
	case '!':
		next++
		return f.tokens[i].End == f.tokens[i+1].Start && (f.kind(next) == '(' || f.kind(next) == '[' || f.kind(next) == '{')
	case word, literal, number:
		return f.language.commandCalls && !f.startsLine(next) && (f.startsLine(i) || f.kind(i-1) == '=' || f.word(i-1) == "await")
	}
	return f.kind(next) == '('
}

// markWritten marks the names of a path such as a.b[i].c that ends at a token. A
// lone name after a type or keyword is a declaration, not a write.
func (f *File) markWritten(i int) {
	for {
		for f.kind(i) == ']' {
			i = f.before(i)
		}
		if f.kind(i) != word {
			return
		}
		if !f.selects(i - 1) {
			break
		}
		f.tokens[i].Use |= Write
		i -= 2
	}
	declared := f.kind(i-1) == word && !f.startsLine(i) && !set(" else delete del mut ").has(f.word(i-1))
	if !declared {
		f.tokens[i].Use |= Write
	}
}

// pathEnd gives the last token of the path that starts at i.
func (f *File) pathEnd(i int) int {
	if f.kind(i) != word {
		return -1
	}
	for range maxArguments {
		switch {
		case f.kind(i+1) == '[':
			i = f.pair(i + 1)
		case f.selects(i+1) && f.kind(i+2) == word:
			i += 2
		default:
			return i
		}
	}
	return i
}
