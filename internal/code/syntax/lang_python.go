package syntax

import (
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	sitterpython "github.com/tree-sitter/tree-sitter-python/bindings/go"
)

var python = Language{
	lineComment: "#",
	special: func(_ *File, text string) (byte, int) {
		if strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''") {
			return literal, escaped(text, 3, text[:3])
		}
		return none, 0
	},
	grammar: &grammar{
		language: always(sitterpython.Language),
		defines:  map[string]Kind{"function_definition": Function, "class_definition": Type, "assignment": Variable},
		enters:   " class_definition block expression_statement if_statement elif_clause else_clause try_statement except_clause with_statement ",
		wraps:    " decorated_definition ",
		refine:   func(_ *walker, _ *sitter.Node, at *outline) bool { return at.kind != Variable || at.name == at.first },
	},
	outline:     (*File).indentation,
	keywords:    map[string]Kind{"def": Function, "class": Type},
	declaration: pythonAssignment,
	describe:    pythonDescribe,
}

func pythonAssignment(o *outliner, first, end int) bool {
	annotated := o.kind(first+1) == ':' && !o.startsLine(first+2) && !set(" else try finally except ").has(o.word(first))
	if o.kind(first) != word || o.kind(first+1) != '=' && !annotated {
		return false
	}
	o.variable(Variable, first, first, end)
	return true
}

func pythonDescribe(f *File, d *Definition, at outline, _ *Definition) {
	if d.Kind == Variable && isUpper(d.Name) && at.value > 0 {
		d.Kind = Constant
	}
	dunder := strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__")
	d.Exported = d.Exported && (!strings.HasPrefix(d.Name, "_") || dunder)
	d.Test = d.Test || slices.Contains(d.Bases, "TestCase")

	if d.Kind == Function || d.Kind == Type {
		first := f.find(':', at.name, at.end) + 1
		if f.word(first) == "r" {
			first++
		}
		if first < at.end && f.kind(first) == literal {
			d.Doc = docstring(f.Text(f.tokens[first].Span))
		}
	}
}
