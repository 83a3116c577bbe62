package syntax

// typed reads a function or variable that starts with its type.
func (o *outliner) typed(first, end int) {
	name, stop := -1, first
	for ; stop < end && o.kind(stop) != '=' && o.kind(stop) != '{' && o.kind(stop) != fatArrow; stop = o.afterAngles(o.after(stop)) {
		if o.word(stop) == "operator" {
			name, stop = stop, min(o.find('(', stop+2, end), end-1)
			continue
		}
		if o.kind(stop) == ':' && name >= 0 {
			break
		}
		if o.kind(stop) == word && o.kind(o.afterAngles(stop+1)) == '(' && o.namesFunction(stop, name) {
			name = stop
		}
	}
	body := o.body(first, end)
	switch {
	case name >= 0 && o.kind(stop) != '=' && (body < end || o.kind(stop) == fatArrow):
		o.add(Function, o.afterMacros(first, name), name, end)
	case name > first || name == first && o.depth > 1 && !isUpper(o.word(name)):
		o.add(Prototype, o.afterMacros(first, name), name, end)
	case o.kind(stop) == '{' && o.kind(stop-1) != word:
		o.inside(stop) // extern "C" {
	case name < 0 && (o.kind(stop) != '{' || o.kind(end) == ';' && o.depth > 1):
		o.typedVariable(first, min(stop, end), end)
	}
}

// namesFunction reports whether the word before a parenthesis is a better name
// for the function than the one so far: macros come before and after the real one.
func (o *outliner) namesFunction(i, sofar int) bool {
	const others set = " __attribute__ __declspec noexcept throw decltype alignas requires mapping static_assert void int" +
		" public private protected internal static async new override virtual "
	name := o.word(i)
	if controlWords.has(name) && name != "match" && name != "lock" || others.has(name) || o.kind(i-1) == '@' || o.kind(i+2) == '*' {
		return false
	}
	return sofar < 0 || isUpper(o.word(sofar)) && (!isUpper(name) || o.startsLine(i)) || o.kind(i-1) != ')' && !isUpper(name) && o.kind(i-1) != arrow && name[0] != '_'
}

// afterMacros skips what precedes a definition without a semicolon: labels, and
// macros that have their line to themselves.
func (o *outliner) afterMacros(first, name int) int {
	for i := first; i < name; i = o.after(i) {
		next := o.after(i)
		if next > name {
			break
		}
		macroCall := o.kind(i) == '(' && isUpper(o.word(i-1)) && o.startsLine(next) && next < name
		if o.kind(i) == ':' || o.kind(i) == directive || macroCall || o.tokens[next].Line > o.tokens[next-1].Line+1 && len(o.commentsBefore(next)) > 0 {
			first = next
		}
	}
	return first
}

func (o *outliner) typedVariable(first, stop, end int) {
	name := o.declared(first, min(stop, o.find(';', first, end)))
	const others set = " import package using for pragma return friend extern struct class namespace "
	if name <= first || o.kind(name-1) == '.' || others.has(o.word(first)) && (o.word(first) != "struct" || name == first+1) {
		return
	}
	kind := Variable
	if o.isConstant(first, name, end) {
		kind = Constant
	}
	o.variable(kind, o.afterMacros(first, name), name, end)
}

// declared gives the first name in `T a[2], b` or `T (*a)(int)`, or first if there is none.
func (f *File) declared(first, end int) int {
	name := first
	for i := first; i < end && f.kind(i) != ','; i = f.afterAngles(f.after(i)) {
		switch {
		case f.kind(i) == '(' && f.kind(i+1) == '*' && f.kind(i+2) == word && i+2 < end:
			return i + 2
		case f.kind(i) == word && f.kind(i-1) != '@':
			name = i
		}
	}
	return name
}

func (f *File) isConstant(first, name, end int) bool {
	return f.has(f.language.constant, first, name) && f.find('=', name, end) < end
}

// isUpper reports whether a name is written as macros and constants are.
func isUpper(name string) bool {
	letters := false
	for i := range len(name) {
		if name[i]-'a' < 26 {
			return false
		}
		letters = letters || name[i]-'A' < 26
	}
	return letters
}
