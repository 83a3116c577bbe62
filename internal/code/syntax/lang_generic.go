package syntax

// generic serves Kotlin, Swift, Scala, Zig, PHP, Move and their like.
var generic = Language{
	ImplicitSelf: true,
	lineComment:  "//",
	outline:      (*File).braces,
	keywords: map[string]Kind{
		"fn": Function, "fun": Function, "func": Function, "function": Function, "def": Function, "sub": Function,
		"class": Type, "struct": Type, "enum": Type, "interface": Type, "trait": Type, "object": Type, "protocol": Type, "contract": Type,
		"module": namespace, "mod": namespace, "namespace": namespace, "impl": extension, "extension": extension,
		"const": Constant,
	},
	typeFirst:   true,
	newlineEnds: true,
}

// script serves shells and Perl.
var script = Language{
	lineComment: "#",
	outline:     (*File).braces,
	keywords:    map[string]Kind{"function": Function, "sub": Function},
	typeFirst:   true,
	newlineEnds: true,
}

// endBlocks serves Ruby, Elixir, Lua and their like, as far as they are indented as usual.
var endBlocks = Language{
	ImplicitSelf: true,
	lineComment:  "#",
	outline:      (*File).indentation,
	keywords: map[string]Kind{
		"def": Function, "defp": Function, "function": Function, "class": Type, "module": Type, "defmodule": Type, "struct": Type,
	},
}
