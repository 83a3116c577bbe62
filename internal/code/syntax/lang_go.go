package syntax

import (
	"go/token"
	"strings"

	sittergo "github.com/tree-sitter/tree-sitter-go/bindings/go"
)

var golang = Language{
	lineComment: "//",
	special: func(_ *File, text string) (byte, int) {
		if text[0] == '`' {
			return literal, through(text, 1, "`")
		}
		return none, 0
	},
	fieldLiterals: true,
	grammar: &grammar{
		language: always(sittergo.Language),
		hollow:   true,
		defines: map[string]Kind{
			"function_declaration": Function, "method_declaration": Function, "method_elem": Prototype,
			"type_spec": Type, "type_alias": Type, "const_spec": Constant, "var_spec": Variable,
		},
		enters: " type_spec interface_type var_spec_list ",
		wraps:  " type_declaration const_declaration var_declaration ",
	},
	outline:     (*File).braces,
	keywords:    map[string]Kind{"func": Function, "type": Type, "const": Constant, "var": Variable},
	newlineEnds: true,
	declaration: goDeclaration,
	describe:    goDescribe,
}

func goDeclaration(o *outliner, first, end int) bool {
	kind, ok := o.language.keywords[o.word(first)]
	switch next := first + 1; {
	case !ok || next == end:
	case kind == Function:
		if o.kind(next) == '(' {
			next = o.after(next)
		}
		if o.body(next, end) == end {
			kind = Prototype
		}
		if next < end && o.kind(next) == word {
			o.add(kind, first, next, end)
		}
	case o.kind(next) == '(':
		for spec, stop := next+1, o.pair(next); spec < stop; {
			specEnd := o.statementEnd(spec, stop)
			goSpec(o, kind, spec, spec, specEnd)
			spec = specEnd
		}
	default:
		goSpec(o, kind, first, next, end)
	}
	return true
}

func goSpec(o *outliner, kind Kind, first, name, end int) {
	if o.kind(name) != word {
		return
	}
	o.variable(kind, first, name, end)
	if body := o.body(name, end); kind == Type && o.word(body-1) == "interface" {
		for method, stop := body+1, o.pair(body); method < stop; {
			methodEnd := o.statementEnd(method, stop)
			if o.kind(method) == word && o.kind(method+1) == '(' {
				o.add(Prototype, method, method, methodEnd)
			}
			method = methodEnd
		}
	}
}

func goDescribe(f *File, d *Definition, at outline, _ *Definition) {
	if receiver := at.name - 1; f.kind(receiver) == ')' && d.Kind != Constant && f.word(at.first) == "func" {
		if receiver--; f.kind(receiver) == ']' {
			receiver = f.before(receiver)
		}
		d.Owner = f.word(receiver)
	}
	importable := f.word(1) != "main" && !strings.Contains("/"+f.path, "/internal/")
	d.Exported = importable && token.IsExported(d.Name)
}
