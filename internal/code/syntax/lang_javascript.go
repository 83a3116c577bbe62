package syntax

import (
	"path"
	"strings"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	sitterjavascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	sittertypescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// javascript serves TypeScript too.
var javascript = Language{
	lineComment:   "//",
	special:       javascriptSpecial,
	fieldLiterals: true,
	grammar: &grammar{
		language: func(file string) unsafe.Pointer {
			switch path.Ext(file) {
			case ".ts", ".mts", ".cts":
				return sittertypescript.LanguageTypescript()
			case ".tsx":
				return sittertypescript.LanguageTSX()
			}
			return sitterjavascript.Language()
		},
		defines: map[string]Kind{
			"function_declaration": Function, "generator_function_declaration": Function, "method_definition": Function,
			"function_signature": Prototype, "method_signature": Prototype, "abstract_method_signature": Prototype,
			"class_declaration": Type, "abstract_class_declaration": Type, "interface_declaration": Type,
			"enum_declaration": Type, "type_alias_declaration": Type, "internal_module": namespace, "enum_assignment": Constant,
			"variable_declarator": Variable, "field_definition": Variable, "public_field_definition": Variable,
			"assignment_expression": Variable, "pair": Variable, "export_statement": Variable,
		},
		wraps:     " export_statement lexical_declaration variable_declaration ambient_declaration ",
		functions: " function_declaration generator_function_declaration method_definition function_expression arrow_function ",
		refine:    javascriptRefine,
	},
	outline: (*File).braces,
	keywords: map[string]Kind{
		"function": Function, "class": Type, "interface": Type, "enum": Type, "type": Type,
		"namespace": namespace, "module": namespace, "const": Variable, "let": Variable, "var": Variable,
	},
	newlineEnds: true,
	declaration: javascriptDeclaration,
	describe:    javascriptDescribe,
}

func javascriptSpecial(f *File, text string) (byte, int) {
	switch {
	case text[0] == '`':
		return literal, interpolated(text, "${")
	case text[0] == '/' && !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "/*"):
		switch last := len(f.tokens) - 1; f.kind(last) {
		case number, literal, ')', ']', '}', '<', step:
		case word:
			if set(" return typeof case ").has(f.word(last)) {
				return literal, regexpEnd(text)
			}
		default:
			return literal, regexpEnd(text)
		}
	}
	return none, 0
}

// regexpEnd measures a regular expression, or gives 0 for a slash that starts none.
func regexpEnd(text string) int {
	const maxLength = 1024
	inClass := false
	for i := 1; i < min(len(text), maxLength) && text[i] != '\n'; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return i + 1
		}
	}
	return 0
}

// javascriptRefine lets the value decide what a binding is.
func javascriptRefine(w *walker, node *sitter.Node, at *outline) bool {
	if at.kind != Variable {
		return true
	}
	binding, value := node.Kind(), ""
	for _, field := range [...]string{"value", "right"} {
		if child := node.ChildByFieldName(field); child != nil {
			value = child.Kind()
		}
	}
	if binding == "export_statement" {
		at.name = at.first + 1
	}
	switch value {
	case "function_expression", "arrow_function", "generator_function":
		at.kind = Function
	case "class":
		at.kind = Type
	default:
		return w.word(at.name+2) != "require" && !set(" assignment_expression pair export_statement ").has(binding)
	}
	return true
}

const javascriptModifiers set = " export default declare abstract async static public private protected readonly override get set "

func javascriptDeclaration(o *outliner, first, end int) bool {
	head := first
	for head < end && (javascriptModifiers.has(o.word(head)) && o.kind(head+1) != '(' && o.kind(head+1) != ':' || o.kind(head) == '*' || o.kind(head) == '#') {
		head++
	}
	keyword, equals := o.word(head), o.find('=', head, end)
	kind, introduced := o.language.keywords[keyword]
	switch next := o.afterAngles(head + 1); {
	case head == end || keyword == "import":
	case kind == Function && o.kind(next) == '(' && head > first:
		o.add(Function, first, head-1, end) // export default function (
	case introduced && o.kind(head+1) == word && kind != Variable || o.word(head+1) == "enum" || kind == Function && o.kind(next) == '*':
		return false
	case introduced && o.kind(head+1) == word:
		javascriptBinding(o, first, head+1, equals+1, end, true)
	case o.kind(head) == word && o.kind(next) == '(' && !controlWords.has(keyword) && o.find('{', next, end) < end && o.kind(o.after(next)) != '.':
		o.add(Function, first, head, end)
	case equals < end && o.kind(equals-1) == word:
		name := equals - 1
		if o.kind(head+1) == ':' {
			name = head
		}
		javascriptBinding(o, first, name, equals+1, end, head > first)
	case head > first && o.kind(head) == word && (o.kind(head+1) == ':' || o.kind(head+1) == '?'):
		o.add(Variable, first, head, end)
	default:
		javascriptWrapped(o, head, end)
	}
	return true
}

// javascriptBinding reads a name that is given a value, which may be a function.
func javascriptBinding(o *outliner, first, name, value, end int, declared bool) {
	switch keyword := o.word(value); {
	case value < end && (keyword == "function" || keyword == "async" || o.find(fatArrow, value, end) < end):
		o.add(Function, first, name, end)
	case declared && keyword != "require":
		o.variable(Variable, first, name, end)
	}
}

// javascriptWrapped looks for definitions in a function that is run at once, or passed to a call.
func javascriptWrapped(o *outliner, first, end int) {
	for i := first; i < end; i++ {
		if o.kind(i) == '{' && (o.kind(i-1) == ')' || o.kind(i-1) == fatArrow) {
			o.inside(i)
		}
		if o.kind(i) == '{' {
			i = o.pair(i)
		}
	}
}

func javascriptDescribe(f *File, d *Definition, at outline, parent *Definition) {
	has := func(words set) bool { return f.has(words, at.first, at.name+1) }
	if d.Kind == Variable && at.value > 0 && (has(" const ") || isUpper(d.Name) || has(" static ") && has(" readonly ")) {
		d.Kind = Constant
	}
	if parent.Kind == Constant {
		d.Owner = parent.Name
	}

	commonJS := f.word(at.name) == "exports" || f.kind(at.name-1) == '.' && f.word(at.name-2) == "exports"
	if f.kind(at.name-1) == '.' && !commonJS && f.word(at.name-2) != "this" {
		if d.Owner = f.word(at.name - 2); d.Owner == "prototype" {
			d.Owner = f.word(at.name - 4)
		}
	}
	if d.Name == "exports" || d.Name == "default" {
		d.Name = javascriptModuleName(f, at)
	}

	switch parent.Kind {
	case Type, Constant, Variable:
		d.Exported = d.Exported && !has(" private ") && f.kind(at.name-1) != '#'
	default:
		d.Exported = commonJS || has(" export ") || f.isExported(d.Name, javascriptExports) || f.isExported(d.Owner, javascriptExports)
	}
}

// javascriptModuleName names what a module exports as a whole: as the function
// names itself, or else after the file.
func javascriptModuleName(f *File, at outline) string {
	for i := at.name + 2; i < at.name+4; i++ {
		if (f.word(i) == "function" || f.word(i) == "class") && f.kind(i+1) == word && f.word(i+1) != "extends" {
			return f.word(i + 1)
		}
	}
	name, _, _ := strings.Cut(f.path[strings.LastIndexByte(f.path, '/')+1:], ".")
	return name
}

// javascriptExports adds the names in `export {a}`, `export default a`,
// `module.exports = {a}` and `exports.b = a`.
func javascriptExports(f *File, names map[string]bool) {
	for i := 0; i < len(f.tokens); i++ {
		if keyword := f.word(i); keyword != "export" && keyword != "exports" {
			continue
		}
		for i++; f.kind(i) == '.' || f.kind(i-1) == '.' || f.kind(i) == '=' || f.word(i) == "default"; {
			i++
		}
		for end := f.after(i); i < end; i++ {
			if f.kind(i) == word && f.kind(i+1) != '(' && f.kind(i+1) != ':' {
				names[f.word(i)] = true
			}
		}
		i--
	}
}
