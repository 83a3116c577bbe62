package syntax

import "strings"

var csharp = Language{
	ImplicitSelf: true,
	lineComment:  "//",
	special:      csharpString,
	preprocessed: true,
	outline:      (*File).braces,
	keywords:     map[string]Kind{"class": Type, "struct": Type, "interface": Type, "enum": Type, "record": Type},
	typeFirst:    true,
	constant:     " const ",
	declaration:  csharpDeclaration,
	describe:     csharpDescribe,
}

// csharpString measures raw, interpolated and verbatim strings.
func csharpString(_ *File, text string) (byte, int) {
	if quotes := len(text) - len(strings.TrimLeft(text, `"`)); quotes >= 3 {
		return literal, through(text, quotes, text[:quotes])
	}
	if strings.HasPrefix(text, `$"`) && !strings.HasPrefix(text, `$"""`) {
		return literal, 1 + interpolated(text[1:], "{")
	}
	if !strings.HasPrefix(text, `@"`) && !strings.HasPrefix(text, `@$"`) {
		return none, 0
	}
	end := through(text, strings.IndexByte(text, '"')+1, `"`)
	for strings.HasPrefix(text[end:], `"`) {
		end = through(text, end+1, `"`)
	}
	return literal, end
}

// csharpDeclaration reads namespaces and properties. A property with code is a function.
func csharpDeclaration(o *outliner, first, end int) bool {
	body := min(o.find('{', first, end), o.find(fatArrow, first, end))
	name := body - 1
	switch {
	case o.word(first) == "namespace":
		if body < end {
			o.inside(body)
		}
	case body == end || name <= first || o.kind(name) != word || o.find('=', first, body) < body:
		return false
	case o.has(" class struct interface enum record where ", first, body):
		return false
	case o.kind(body) == '{' && o.find('{', body+1, end) == end && o.find(fatArrow, body+1, end) == end:
		o.add(Variable, first, name, end)
	default:
		o.add(Function, first, name, end)
	}
	return true
}

func csharpDescribe(f *File, d *Definition, at outline, parent *Definition) {
	has := func(words set) bool { return f.has(words, at.first, at.name) }
	if d.Kind == Variable && at.value > 0 && has(" static ") && has(" readonly ") {
		d.Kind = Constant
	}
	d.Exported = d.Exported && (has(" public protected ") || parent.open) && !has(" private ")
	for i := at.first; f.kind(i) == '['; i = f.after(i) {
		d.Test = d.Test || set(" Test TestCase TestFixture TestMethod TestClass Fact Theory ").has(f.word(i+1))
	}
	d.open = has(" interface enum ")
}
