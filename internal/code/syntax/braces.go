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
	const maxTries = 4 // each may read the whole statement
	for i, tries := first, 0; i < end && tries < maxTries && o.kind(i) != '=' && o.kind(i) != '{'; i = o.afterAngles(o.after(i)) {
		if kind, ok := o.language.keywords[o.word(i)]; ok && o.kind(i-1) != '.' && (i == first || o.kind(i-1) != ':') {
			if tries++; o.introduced(kind, first, i, end) {
				return
			}
		}
	}
	if o.language.typeFirst {
		o.typed(first, end)
	}
}

// introduced reads a definition whose keyword is at i.
func (o *outliner) introduced(kind Kind, first, keyword, end int) bool {
	name := o.afterAngles(keyword + 1)
	if o.kind(name) == '*' || o.word(name) == "mut" || o.word(name) == "val" && o.kind(name+1) == word {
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
		if expression := o.language.newlineEnds && o.find('=', name, end) < end; kind == Function && body == end && !expression {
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
		first = o.afterMacros(first, keyword)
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
	return open < body && open > o.afterAngles(keyword+2) && o.find(':', keyword, open) == open && o.language.preprocessed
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

func (o *outliner) variable(kind Kind, first, name, end int) {
	o.add(kind, first, name, end)
	if equals := o.find('=', name, end); equals < end {
		o.found[len(o.found)-1].value = equals + 1
	}
}

func (o *outliner) add(kind Kind, first, name, end int) {
	o.found = append(o.found, outline{kind: kind, first: first, name: name, end: max(end, name+1)})
}
