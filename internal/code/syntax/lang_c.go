package syntax

import (
	"path"
	"strings"
)

// cFamily serves C and C++, whose headers cannot be told apart by name.
var cFamily = Language{
	ImplicitSelf: true,
	lineComment:  "//",
	special:      cRawString,
	preprocessed: true,
	outline:      (*File).braces,
	keywords:     map[string]Kind{"struct": Type, "union": Type, "enum": Type, "class": Type, "namespace": namespace},
	typeFirst:    true,
	constant:     " const constexpr ",
	declaration:  cDeclaration,
	describe:     cDescribe,
}

// cRawString measures R"end(text)end".
func cRawString(_ *File, text string) (byte, int) {
	const maxDelimiter = 16
	if rest, raw := strings.CutPrefix(text, `R"`); raw {
		if n := strings.IndexByte(rest[:min(len(rest), maxDelimiter+1)], '('); n >= 0 {
			return literal, through(text, n+3, ")"+rest[:n]+`"`)
		}
	}
	return none, 0
}

func cDeclaration(o *outliner, first, end int) bool {
	body := o.body(first, end)
	keyword := o.word(body - 1)
	switch {
	case o.word(first) == "typedef" && body < end:
		name := end
		for o.kind(name) == '*' {
			name++
		}
		if o.kind(name) == word {
			o.add(Type, first, name, name+1)
		}
		if o.has(" enum ", first, body) {
			o.enumerators(body)
		}
	case o.word(first) == "typedef":
		if o.kind(end-2) == word && end-2 > first {
			o.add(Type, first, end-2, end)
		}
	case body < end && keyword == "enum":
		o.enumerators(body)
	case body < end && keyword == "namespace":
		o.add(namespace, body-1, body-1, end)
		o.inside(body)
	default:
		return false
	}
	return true
}

func cDescribe(f *File, d *Definition, at outline, parent *Definition) {
	qualifier := at.name - 1
	if f.kind(qualifier) == '~' {
		d.Name = "~" + d.Name
		qualifier--
	}
	if f.kind(qualifier) == scope && d.Kind != namespace {
		for qualifier--; f.kind(qualifier) == '>' && qualifier > at.first; qualifier-- {
			for qualifier > at.first && f.kind(qualifier) != '<' {
				qualifier--
			}
		}
		d.Owner = f.word(qualifier)
	}

	switch header := strings.HasPrefix(path.Ext(f.path), ".h"); {
	case d.Kind == namespace:
		d.Exported = d.Exported && !set(" namespace detail internal ").has(d.Name)
	case parent.Kind == Type:
		d.Exported = d.Exported && cAccess(f, parent, at.first)
	case d.Kind == Type || d.Kind == Macro || d.Kind == Constant:
		d.Exported = d.Exported && header
	default:
		d.Exported = d.Exported && (header || !f.has(" static ", at.first, at.name))
	}
	d.open = !f.has(" class ", at.first, at.name) || f.has(" enum ", at.first, at.name)
	d.Test = d.Test || d.Kind == Function && set(" TEST TEST_F TEST_P TEST_CASE ").has(d.Name)
}

// cAccess reports whether a member is public, by any label directly above it or
// else as the member before it was.
func cAccess(f *File, class *Definition, member int) bool {
	for i := member - 1; i > 0 && f.tokens[i].Start > class.read; i = f.before(i) {
		if label := f.word(i - 1); f.kind(i) == ':' && set(" public protected private ").has(label) {
			class.open = label == "public"
			break
		}
	}
	class.read = f.tokens[member].Start
	return class.open
}
