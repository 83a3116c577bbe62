package syntax

import (
	"strings"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"
	sitterrust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
)

var rust = Language{
	lineComment:   "//",
	special:       rustSpecial,
	fieldLiterals: true,
	grammar: &grammar{
		language: always(sitterrust.Language),
		hollow:   true,
		defines: map[string]Kind{
			"function_item": Function, "function_signature_item": Prototype, "macro_definition": Macro,
			"struct_item": Type, "enum_item": Type, "union_item": Type, "trait_item": Type, "type_item": Type, "associated_type": Type,
			"const_item": Constant, "static_item": Constant, "enum_variant": Constant, "mod_item": namespace, "impl_item": extension,
		},
		enters: " mod_item impl_item trait_item enum_item foreign_mod_item declaration_list enum_variant_list ",
		opaque: " macro_invocation ",
		refine: rustRefine,
	},
	outline: (*File).braces,
	keywords: map[string]Kind{
		"fn": Function, "struct": Type, "enum": Type, "union": Type, "trait": Type, "type": Type,
		"const": Constant, "static": Constant, "mod": namespace,
	},
	declaration: rustDeclaration,
	describe:    rustDescribe,
}

func rustSpecial(_ *File, text string) (byte, int) {
	switch text[0] {
	case '"':
		return literal, escaped(text, 1, `"`)
	case '/':
		if strings.HasPrefix(text, "/*") {
			return comment, nested(text, "/*", "*/")
		}
	case '\'':
		if c, n := utf8.DecodeRuneInString(text[1:]); c != '\\' && !strings.HasPrefix(text[1+n:], "'") {
			return '\'', 1 // a lifetime
		}
	case 'r', 'b', 'c':
		if rest, raw := strings.CutPrefix(strings.TrimLeft(text, "bc"), "r"); raw {
			body := strings.TrimLeft(rest, "#")
			if strings.HasPrefix(body, `"`) {
				return literal, through(text, len(text)-len(body)+1, `"`+rest[:len(rest)-len(body)])
			}
		}
	}
	return none, 0
}

func rustRefine(w *walker, node *sitter.Node, at *outline) bool {
	if at.kind == extension {
		at.name = rustImplemented(w.File, w.findWord("impl", at.first, at.end), w.body(at.first, at.end))
	}
	return at.kind != Constant || at.name != at.first || node.ChildByFieldName("value") != nil
}

func rustDeclaration(o *outliner, first, end int) bool {
	head := first
	for o.kind(head) == '#' || o.kind(head) == '!' || o.kind(head) == '[' {
		head = o.after(head)
	}
	if o.word(head) == "unsafe" && o.word(head+1) == "impl" {
		head++
	}
	switch body := o.body(head, end); {
	case head >= end:
	case o.word(head) == "impl" && body < end:
		o.add(extension, head, rustImplemented(o.File, head, body), end)
		o.inside(body)
	case o.word(head) == "macro_rules" && head+2 < end:
		o.add(Macro, head, head+2, end)
	case o.kind(body-1) == '!' || o.kind(body-1) == literal && body < end:
		o.inside(body) // a macro's arguments, or extern "C"
	default:
		o.statement(head, end)
	}
	return true
}

// rustImplemented gives the name of the type in `impl<T> Trait<T> for a::Type<T> where`.
func rustImplemented(f *File, impl, body int) int {
	name := impl
	for i := f.afterAngles(impl + 1); i < body && f.word(i) != "where"; i = f.afterAngles(f.after(i)) {
		if f.kind(i) == word {
			name = i
		}
	}
	return name
}

func rustDescribe(f *File, d *Definition, at outline, parent *Definition) {
	d.Test = d.Test || strings.HasPrefix(f.source[f.tokens[0].Start:], "#![cfg(test)]")
	macroExport := false
	for i := f.beforeAttributes(at.first); i < at.first; i = f.after(i + 1) {
		attribute := f.Text(Span{f.tokens[i+1].End, f.tokens[f.pair(i+1)].Start})
		name, condition, _ := strings.Cut(attribute, "(")
		macroExport = macroExport || name == "macro_export"
		d.Test = d.Test || name == "test" || name == "bench" || name == "rstest" || strings.HasSuffix(name, "::test") ||
			name == "cfg" && (condition == "test)" || strings.HasPrefix(condition, "all(test,"))
	}

	public := f.word(at.first) == "pub" && f.kind(at.first+1) != '('
	switch d.Kind {
	case extension:
		d.open = f.has(" for ", at.first, at.name)
	case namespace:
		d.Exported = d.Exported && (public || f.isExported(d.Name, rustReexports))
	case Macro:
		d.Exported = macroExport
	default:
		d.Exported = d.Exported && (public || parent.open || parent.Kind == Type)
	}
	if d.Kind == Constant && f.word(at.name-1) == "mut" {
		d.Kind = Variable
	}
}

// rustReexports adds the names in `pub use` statements.
func rustReexports(f *File, names map[string]bool) {
	for i := 0; i < len(f.tokens); i++ {
		if f.word(i) == "pub" && f.word(i+1) == "use" {
			for ; i < len(f.tokens) && f.kind(i) != ';'; i++ {
				names[f.word(i)] = true
			}
		}
	}
}
