package target

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
)

// Class says what a file is for. Classes are ordered: what matters most to an audit comes first.
type Class uint8

// The classes. Vendored and Generated are always code; Test includes test data.
const (
	Source Class = iota
	Test
	Vendored
	Generated
	Doc
	Other
)

func (c Class) String() string {
	return [...]string{"source", "test", "vendored", "generated", "doc", "other"}[c]
}

// Language names the programming language of a file, or is empty if it is not code.
func Language(file string) string { return languages()[strings.ToLower(path.Ext(file))] }

var languages = sync.OnceValue(func() map[string]string {
	byExtension := map[string]string{}
	for language, extensions := range map[string]string{
		"Ada": "adb ads", "Assembly": "s asm", "C": "c h", "C#": "cs", "C++": "cc cpp cxx c++ hh hpp hxx inl ipp tcc cu",
		"Cairo": "cairo", "Circom": "circom", "Clojure": "clj cljs cljc", "COBOL": "cob cbl", "Crystal": "cr", "Dart": "dart",
		"Elixir": "ex exs", "Erlang": "erl hrl", "F#": "fs fsx", "Fortran": "f f90 f95", "FunC": "fc func", "Go": "go",
		"Groovy": "groovy", "Haskell": "hs", "Huff": "huff", "Java": "java", "JavaScript": "js mjs cjs jsx vue svelte",
		"Julia": "jl", "Kotlin": "kt kts", "Lisp": "lisp el scm rkt", "Lua": "lua", "Move": "move", "Nim": "nim nims",
		"Noir": "nr", "Objective-C": "m mm", "OCaml": "ml mli", "Pascal": "pas", "Perl": "pl pm", "PHP": "php",
		"PowerShell": "ps1", "Python": "py pyi pyx", "R": "r", "Ruby": "rb", "Rust": "rs", "Scala": "scala", "Shell": "sh bash",
		"Solidity": "sol", "SQL": "sql", "Sway": "sw", "Swift": "swift", "Tact": "tact", "TypeScript": "ts tsx mts cts",
		"Verilog": "v sv", "VHDL": "vhd vhdl", "Visual Basic": "vb", "Vyper": "vy", "Yul": "yul", "Zig": "zig",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			byExtension["."+extension] = language
		}
	}
	return byExtension
})

// classify tells a file's class from its path, and from whether its text looks generated.
func classify(file string, generated bool) Class {
	dir, name := path.Split(file)
	code := Language(name) != ""
	switch {
	case code && anyDir(dir, isVendorDir):
		return Vendored
	case anyDir(dir, isTestDir) || code && isTestName(name):
		return Test
	case code && (generated || isGeneratedName(name)):
		return Generated
	case code:
		return Source
	case isDocName(name) && !anyDir(dir, isVendorDir):
		return Doc
	}
	return Other
}

func anyDir(dir string, is func(name string) bool) bool {
	for name := range strings.SplitSeq(dir, "/") {
		if is(name) {
			return true
		}
	}
	return false
}

func isVendorDir(name string) bool {
	switch strings.ToLower(name) {
	case "vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules", "site-packages":
		return true
	}
	return false
}

func isTestDir(name string) bool {
	switch strings.ToLower(name) {
	case "test", "tests", "testing", "testdata", "test-data", "test_data", "__tests__", "__mocks__", "mock", "mocks", "fixtures",
		"test_vectors", "test-vectors", "testvectors", "testutil", "testutils",
		"test_utils", "test-utils", "testsuite", "unittests", "e2e", "fuzz", "benches", "benchmarks":
		return true
	}
	return hasSuffix(name, ".Test", ".Tests", "_tests", "-tests", "testFixtures")
}

// IsExample reports whether a file lies among samples, which use the product and are no part of it.
func IsExample(file string) bool {
	dir := "/" + strings.ToLower(path.Dir(file)) + "/"
	for _, domain := range []string{"/com/", "/org/"} { // com/example is the name of a package
		dir, _, _ = strings.Cut(dir, domain)
	}
	return anyDir(dir, func(name string) bool {
		return slices.Contains([]string{"example", "sample", "demo", "bench"}, strings.TrimSuffix(strings.TrimPrefix(name, "_"), "s"))
	})
}

func isTestName(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return hasSuffix(stem, "_test", "_tests", "-test", "_unittest", ".test", ".spec", ".t", "Test", "Tests") ||
		strings.HasPrefix(stem, "test_") || strings.HasSuffix(name, "_spec.rb") ||
		slices.Contains([]string{"test", "tests", "conftest"}, stem)
}

func isGeneratedName(name string) bool {
	return hasSuffix(name, ".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py", ".min.js", ".g.cs", ".Designer.cs")
}

func isDocName(name string) bool {
	name = strings.ToLower(name)
	return hasSuffix(name, ".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc", ".mediawiki", ".tex") || name == "readme" ||
		strings.HasSuffix(name, ".txt") && name != "cmakelists.txt" && name != "remappings.txt" && !strings.HasPrefix(name, "requirements")
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// looksGenerated reports whether text opens with a generator's notice, or is minified.
func looksGenerated(text []byte) bool {
	const noticeWithin, minifiedLine = 1500, 1000
	for line := range bytes.Lines(bytes.ToLower(text[:min(len(text), noticeWithin)])) {
		has := func(s string) bool { return bytes.Contains(line, []byte(s)) }
		comment := bytes.IndexAny(bytes.TrimSpace(line), "/#*-;") == 0
		if comment && (has("@generated") || has("<auto-generated") || has("generated") && has("do not edit") || has("automatically generated by")) {
			return true
		}
	}
	return len(text) > minifiedLine*(bytes.Count(text, []byte("\n"))+5)
}
