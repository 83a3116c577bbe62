package syntax

import "strings"

var nim = Language{
	lineComment:  "#",
	special:      nimSpecial,
	commandCalls: true,
	outline:      (*File).indentation,
	keywords: map[string]Kind{
		"proc": Function, "func": Function, "method": Function, "iterator": Function, "converter": Function,
		"template": Macro, "macro": Macro, "type": Type, "const": Constant, "let": Variable, "var": Variable,
	},
	declaration: nimDeclaration,
	describe:    nimDescribe,
}

func nimSpecial(_ *File, text string) (byte, int) {
	switch {
	case strings.HasPrefix(text, "#["):
		return comment, nested(text, "#[", "]#")
	case strings.HasPrefix(text, `"""`):
		return literal, through(text, 3, `"""`)
	case strings.HasPrefix(text, `r"`) && !strings.HasPrefix(text, `r"""`):
		return literal, through(text, 2, `"`)
	case text[0] == '`':
		if n := strings.IndexAny(text[1:], "`\n"); n > 0 && text[n+1] == '`' {
			return word, n + 2
		}
	}
	return none, 0
}

func nimDeclaration(o *outliner, first, end int) bool {
	kind, ok := o.language.keywords[o.word(first)]
	switch {
	case !ok || first+1 == end || o.kind(first+1) != word:
		return false
	case kind.Runs():
		if o.find('=', first, end) == end {
			kind = Prototype
		}
		o.add(kind, first, first+1, end)
	case o.startsLine(first + 1):
		o.suite(first+1, end, func(o *outliner, first, end int) { nimEntry(o, kind, first, first, end) })
	default:
		nimEntry(o, kind, first, first+1, end)
	}
	return true
}

// nimEntry reads one entry of a type, const, let or var section.
func nimEntry(o *outliner, kind Kind, first, name, end int) {
	if o.kind(name) != word {
		return
	}
	o.variable(kind, first, name, end)
	if equals := o.find('=', name, end); kind == Type && o.word(equals+1) == "enum" {
		for member := equals + 2; member < end; {
			line := o.nextLine(member, end)
			next := o.find(',', member, line)
			if o.kind(member) == word && o.kind(member+1) == '=' {
				o.variable(Constant, member, member, next)
			}
			member = min(next+1, line)
		}
	}
}

func nimDescribe(f *File, d *Definition, at outline, parent *Definition) {
	d.Exported = f.kind(at.name+1) == '*' || f.kind(at.name+1) == update || parent.Kind == Type && parent.Exported
	if equals := f.find('=', at.name, at.end); equals < at.end && d.Kind.Runs() {
		if doc := f.commentsBefore(equals + 1); len(doc) > 0 && strings.HasPrefix(f.Text(doc[0].Span), "##") {
			d.Doc = f.prose(doc)
		}
	}
}
