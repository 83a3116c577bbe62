package syntax

import "slices"

var solidity = Language{
	ImplicitSelf:  true,
	lineComment:   "//",
	fieldLiterals: true,
	outline:       (*File).braces,
	keywords: map[string]Kind{
		"function": Function, "modifier": Modifier, "event": Prototype, "error": Prototype,
		"contract": Type, "interface": Type, "library": Type, "enum": Type,
	},
	typeFirst:   true,
	constant:    " constant ",
	declaration: solidityDeclaration,
	describe:    solidityDescribe,
	headerCalls: true,
}

func solidityDeclaration(o *outliner, first, end int) bool {
	switch keyword := o.word(first); {
	case keyword == "import" || keyword == "using":
	case (keyword == "struct" || keyword == "type") && o.kind(first+1) == word:
		o.add(Type, first, first+1, end)
	case set(" constructor fallback receive function ").has(keyword) && o.kind(first+1) == '(' && o.kind(end-1) == '}':
		o.add(Function, first, first, end)
	default:
		return false
	}
	return true
}

func solidityDescribe(f *File, d *Definition, at outline, parent *Definition) {
	header := min(f.find('{', at.first, at.end), f.find('=', at.first, at.end))
	switch has := func(words set) bool { return f.has(words, at.first, header) }; {
	case d.Kind == Type:
		slices.Reverse(d.Bases) // the last one named overrides the others
		d.open = has(" library enum ")
		d.Test = d.Test || slices.Contains(d.Bases, "Test") || slices.Contains(d.Bases, "DSTest")
	case parent.Kind == Type:
		d.Exported = has(" public external constructor event error ") || parent.open && !has(" private ")
	}
}

// markHeaderCalls marks the modifiers between a function's parameters and its body as called.
func (f *File) markHeaderCalls(keyword int) {
	const attributes set = " public external internal private view pure payable virtual override returns "
	i := f.after(f.find('(', keyword, keyword+2))
	for steps := 0; steps < maxArguments && (f.kind(i) == word || f.kind(i) == '('); i, steps = f.after(i), steps+1 {
		if f.kind(i) == word && !attributes.has(f.word(i)) {
			f.tokens[i].Use |= Call
		}
	}
}

// Imports lists the paths in a Solidity file's import statements.
func (f *File) Imports() []string {
	var paths []string
	for i := 0; f.language == &solidity && i < len(f.tokens); i = f.after(i) {
		if f.word(i) != "import" {
			continue
		}
		if path := f.find(literal, i, min(i+maxArguments, len(f.tokens))); f.kind(path) == literal {
			paths = append(paths, unquote(f.Text(f.tokens[path].Span)))
		}
	}
	return paths
}
