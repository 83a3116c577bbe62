package syntax

import (
	"strings"

	sitterjava "github.com/tree-sitter/tree-sitter-java/bindings/go"
)

var java = Language{
	ImplicitSelf: true,
	lineComment:  "//",
	special: func(_ *File, text string) (byte, int) {
		if strings.HasPrefix(text, `"""`) {
			return literal, escaped(text, 3, `"""`)
		}
		return none, 0
	},
	grammar: &grammar{
		language: always(sitterjava.Language),
		hollow:   true,
		defines: map[string]Kind{
			"method_declaration": Function, "constructor_declaration": Function, "compact_constructor_declaration": Function,
			"class_declaration": Type, "interface_declaration": Type, "enum_declaration": Type, "record_declaration": Type,
			"annotation_type_declaration": Type, "variable_declarator": Variable, "enum_constant": Constant,
		},
		enters: " class_declaration interface_declaration enum_declaration record_declaration enum_constant" +
			" class_body interface_body enum_body enum_body_declarations ",
		wraps: " field_declaration constant_declaration ",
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
