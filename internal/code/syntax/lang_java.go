package syntax

import "strings"

var java = Language{
	ImplicitSelf: true,
	lineComment:  "//",
	special: func(_ *File, text string) (byte, int) {
		if strings.HasPrefix(text, `"""`) {
			return literal, escaped(text, 3, `"""`)
		}
		return none, 0
	},
	outline:   (*File).braces,
	keywords:  map[string]Kind{"class": Type, "interface": Type, "enum": Type, "record": Type},
	typeFirst: true,
	describe:  javaDescribe,
}

func javaDescribe(f *File, d *Definition, at outline, parent *Definition) {
	has := func(words set) bool { return f.has(words, at.first, at.name) }
	if d.Kind == Variable && at.value > 0 && (has(" static ") && has(" final ") || parent.open) {
		d.Kind = Constant
	}
	enumerator := d.Kind == Constant && at.first == at.name
	if enumerator && f.kind(at.name+1) == '(' && f.find(',', at.name+2, f.pair(at.name+1)) == f.pair(at.name+1) {
		d.Value = f.expression(at.name+2, f.pair(at.name+1))
	}
	d.Exported = d.Exported && (has(" public protected ") || enumerator || parent.open && !has(" private "))
	d.Test = d.Test || d.Kind == Function && has(" Test ParameterizedTest ")
	d.open = has(" interface ")
}
