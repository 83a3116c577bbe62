package syntax

import (
	"path"
	"strings"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	sitterc "github.com/tree-sitter/tree-sitter-c/bindings/go"
	sittercpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
)

// cFamily serves C and C++, whose headers cannot be told apart by name.
var cFamily = Language{
	ImplicitSelf: true,
	lineComment:  "//",
	special:      cRawString,
	preprocessed: true,
	grammar: &grammar{
		language: func(file string) unsafe.Pointer {
			if path.Ext(file) == ".c" {
				return sitterc.Language()
			}
			return sittercpp.Language()
		},
		hollow: true,
		defines: map[string]Kind{
			"function_definition": Function, "declaration": Variable, "field_declaration": Variable, "enumerator": Constant,
			"struct_specifier": Type, "union_specifier": Type, "enum_specifier": Type, "class_specifier": Type,
			"type_definition": Type, "alias_declaration": Type, "namespace_definition": namespace,
		},
		enters: " declaration field_declaration type_definition struct_specifier union_specifier enum_specifier class_specifier" +
			" namespace_definition linkage_specification declaration_list field_declaration_list enumerator_list ",
		wraps:  " template_declaration ",
		refine: cRefine,
	},
	outline:     (*File).braces,
	keywords:    map[string]Kind{"struct": Type, "union": Type, "enum": Type, "class": Type, "namespace": namespace},
	typeFirst:   true,
	constant:    " const constexpr ",
	declaration: cDeclaration,
	describe:    cDescribe,
}

const accessLabels set = " public protected private "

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

// cRefine digs the name out of a declarator, which also says whether it is a function's.
func cRefine(w *walker, node *sitter.Node, at *outline) bool {
	declarator := node.ChildByFieldName("declarator")
	switch {
	case at.kind == namespace && at.name < 0:
		at.name = w.findWord("namespace", at.first, at.end)
	case at.kind == Type && declarator == nil:
		return node.ChildByFieldName("body") != nil || w.word(at.first) == "using"
	}
	called := false
	for depth := 0; declarator != nil && depth < maxDepth; depth++ {
		kind := declarator.Kind()
		at.name, _ = w.extent(declarator)
		called = kind == "function_declarator" || called && !strings.HasSuffix(kind, "_declarator")
		switch {
		case kind == "destructor_name":
			at.name++
			declarator = nil
		case kind == "parenthesized_declarator" || kind == "reference_declarator":
			declarator = declarator.NamedChild(0)
		case strings.HasSuffix(kind, "_declarator"):
			declarator = declarator.ChildByFieldName("declarator")
		default:
			declarator = declarator.ChildByFieldName("name")
		}
	}
	switch {
	case at.kind != Variable:
	case called && w.find('{', at.name, at.end) < at.end:
		at.kind = Function // an empty body and a semicolon also parse as an initializer
	case called:
		at.kind = Prototype
	case w.word(at.first) == "extern":
		return false
	case w.isConstant(at.first, at.name, at.end):
		at.kind = Constant
	}
	return true
}

func cDeclaration(o *outliner, first, end int) bool {
	body := o.body(first, end)
	keyword := o.word(body - 1)
	switch {
	case o.kind(first+1) == ':' && accessLabels.has(o.word(first)):
		o.block(first+2, end)
	case o.word(first) == "typedef" && body < end:
		name := end
		for o.kind(name) == '*' {
			name++
		}
		if o.kind(name) == word {
			o.add(Type, first, name, name+1)
		}
		if tag := body - 1; tag > first+1 && o.kind(tag) == word {
			o.add(Type, first+1, tag, end)
		}
		if o.has(" enum ", first, body) {
			o.enumerators(body)
		} else {
			o.inside(body)
		}
	case o.word(first) == "typedef":
		if name := o.declared(first, end-1); name > first {
			o.add(Type, first, name, end)
		}
	case o.word(first) == "using" && o.kind(first+2) == '=' && first+2 < end:
		o.add(Type, first, first+1, end)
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
	if d.Name == "operator" && at.name+2 < at.end {
		d.Name = f.expression(at.name, f.find('(', at.name+2, at.end))
	}
	if d.Kind == Type && f.word(at.first-1) == "typedef" {
		d.Owner = ""
		if d.Name == parent.Name {
			d.Kind = extension // typedef struct s {} s; defines s once
		}
	}

	switch header := strings.HasPrefix(path.Ext(f.path), ".h"); {
	case d.Kind == namespace:
		d.Exported = d.Exported && !set(" namespace detail internal ").has(d.Name)
	case parent.Kind == Type || parent.Kind == extension:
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
		if label := f.word(i - 1); f.kind(i) == ':' && accessLabels.has(label) {
			class.open = label == "public"
			break
		}
	}
	class.read = f.tokens[member].Start
	return class.open
}
