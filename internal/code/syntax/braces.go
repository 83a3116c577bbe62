package syntax

// outliner finds definitions from tokens. It reads statement by statement,
// enters types and namespaces, and steps over the bodies of functions.
type outliner struct {
	*File
	found []outline
	depth int
}

// braces outlines a language whose blocks are in braces.
func (f *File) braces() []outline {
	o := outliner{File: f}
	o.block(0, len(f.tokens))
	return o.found
}

func (o *outliner) block(from, to int) {
	if o.depth == maxDepth {
		return
	}
	o.depth++
	for from < to {
		if o.kind(from) == directive || o.kind(from) == ';' || o.kind(from) == '}' {
			from = o.after(from)
			continue
		}
		end := o.statementEnd(from, to)
		if o.language.declaration == nil || !o.language.declaration(o, from, end) {
			o.statement(from, end)
		}
		from = end
	}
	o.depth--
}

// inside reads the block that a bracket opens.
func (o *outliner) inside(open int) { o.block(open+1, o.pair(open)) }

// statementEnd finds the end of a statement: a semicolon, a block that is no
// part of an expression or, where that suffices, a line break.
func (o *outliner) statementEnd(first, to int) int {
	assigned := false
	for i := first; i < to; {
		kind, next := o.kind(i), o.after(i)
		switch {
		case kind == ';':
			return next
		case o.language.newlineEnds:
			if o.breaksAt(next) {
				return min(next, to)
			}
		case kind == '<':
			next = max(next, o.afterAngles(i))
		case kind == '=' && o.word(i-1) != "operator" || kind == fatArrow:
			assigned = true
		case kind == '{' && !assigned && o.kind(next) != ',' && (o.kind(next) != '{' || o.startsLine(next) && o.kind(i-1) != word):
			return min(next, to)
		}
		i = next
	}
	return to
}

// breaksAt reports whether a new statement starts at a token, without a semicolon.
func (o *outliner) breaksAt(i int) bool {
	if !o.startsLine(i) {
		return o.kind(i-1) == '}' && o.language.keywords[o.word(i)] == Function
	}
	switch o.kind(i - 1) {
	case word, number, literal, ')', ']', '}', '>', step:
		next := o.kind(i)
		return next == word && !set(" extends implements where ").has(o.word(i)) || next == '@' || next == '#' || next == '*' || next == '(' && o.kind(i-1) == '}'
	}
	return false
}

// statement reads the forms that most languages share.
func (o *outliner) statement(first, end int) {
	for i := first; i < end && o.kind(i) != '=' && o.kind(i) != '{'; i = o.afterAngles(o.after(i)) {
		if kind, ok := o.language.keywords[o.word(i)]; ok && o.kind(i-1) != '.' && o.introduced(kind, first, i, end) {
			return
		}
	}
	if o.language.typeFirst {
		o.typed(first, end)
	}
}

// introduced reads a definition whose keyword is at i.
func (o *outliner) introduced(kind Kind, first, keyword, end int) bool {
	name := o.afterAngles(keyword + 1)
	if o.kind(name) == '*' || o.word(name) == "mut" {
		name++
	}
	if _, stacked := o.language.keywords[o.word(name)]; name >= end || o.kind(name) != word || stacked && o.kind(name+1) == word && o.word(keyword) != "enum" {
		return false
	}
	body := o.body(name, end)
	switch kind {
	case Constant, Variable:
		o.variable(kind, first, name, end)
	case Type, namespace, extension:
		return o.container(kind, first, keyword, body, end)
	default:
		if body == end && kind == Function && o.find('=', name, end) == end {
			kind = Prototype
		}
		o.add(kind, first, name, end)
	}
	return true
}

// body gives the brace that opens a statement's closing block, or end.
func (o *outliner) body(from, end int) int {
	last := end - 1
	if o.kind(last) == ';' {
		last--
	}
	if o.kind(last) == '}' && o.pair(last) >= from && o.pair(last) < last {
		return o.pair(last)
	}
	return o.find('{', from, end)
}

// container reads a type or namespace.
func (o *outliner) container(kind Kind, first, keyword, body, end int) bool {
	name := keyword + 1
	if o.language.typeFirst {
		// The keyword may only begin a type, and macros may precede the name.
		if body == end && o.word(keyword) != "record" || o.find('=', keyword, body) < body || o.returnsType(keyword, body) {
			return false
		}
		for o.kind(name+1) == word && !set(" is extends implements final permits where ").has(o.word(name+1)) {
			name++
		}
	}
	o.add(kind, first, name, end)
	switch {
	case body == end:
	case o.word(keyword) == "enum":
		o.enumerators(body)
	case kind != Type || o.language.typeFirst || o.word(keyword) != "struct" && o.word(keyword) != "type":
		o.inside(body)
	}
	return true
}

// returnsType tells `struct s *f(void) {` from the definition of a type.
func (o *outliner) returnsType(keyword, body int) bool {
	open := o.find('(', keyword, body)
	return open < body && open > keyword+2 && o.find(':', keyword, open) == open && o.language.preprocessed && o.word(keyword) != "record"
}

// enumerators reads the members of an enumeration, and any methods after them.
func (o *outliner) enumerators(open int) {
	end := o.find(';', open+1, o.pair(open))
	for first := open + 1; first < end; {
		next, name := o.find(',', first, end), first
		for name < next && o.kind(name) != word {
			name = o.after(name)
		}
		if name < next && (o.language.typeFirst || o.find('=', name, next) < next) {
			o.variable(Constant, name, name, next)
		}
		first = next + 1
	}
	o.block(end, o.pair(open))
}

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
	const others set = " __attribute__ __declspec noexcept throw decltype alignas requires mapping static_assert void int "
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
		macroCall := o.kind(i) == '(' && isUpper(o.word(i-1)) && o.startsLine(next) && next < name
		if o.kind(i) == ':' || o.kind(i) == directive || macroCall || o.tokens[next].Line > o.tokens[next-1].Line+1 && len(o.commentsBefore(next)) > 0 {
			first = next
		}
	}
	return first
}

func (o *outliner) typedVariable(first, stop, end int) {
	name := o.declared(first, min(stop, o.find(';', first, end)))
	const others set = " import package using pragma return friend extern struct class namespace "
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

func (o *outliner) variable(kind Kind, first, name, end int) {
	o.add(kind, first, name, end)
	if equals := o.find('=', name, end); equals < end {
		o.found[len(o.found)-1].value = equals + 1
	}
}

func (o *outliner) add(kind Kind, first, name, end int) {
	o.found = append(o.found, outline{kind: kind, first: first, name: name, end: max(end, name+1)})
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
