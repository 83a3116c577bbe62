package target

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// The limits of a configuration file.
const (
	maxConfigSize     = 4 << 20
	maxConfigBrackets = 50_000 // bounds the depth of nesting
)

// node is a value in a JSON file that a person wrote. It keeps its place and its order.
type node struct {
	// key is its name in the object that holds it.
	key string
	// text is a string's value, or a number or boolean as written.
	text     string
	children []node
	kind     hujson.Kind
	// before is the file up to the value.
	before []byte
}

// parseObject reads a JSON object, allowing comments and trailing commas.
func parseObject(text []byte) (node, error) {
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return node{}, errors.New("it is empty: fill it in or delete it")
	case len(text) > maxConfigSize || bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxConfigBrackets:
		return node{}, errors.New("it is larger than 4 MB or has over 50,000 lists and objects: use directories and globs")
	}
	value, err := hujson.Parse(append(text[:len(text):len(text)], '\n')) // ends a comment on the last line
	if err != nil {
		return node{}, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root := nodeOf(text, "", value)
	if !root.isObject() {
		return node{}, root.errorf("expected an object in { }")
	}
	return root, nil
}

func nodeOf(file []byte, key string, value hujson.Value) node {
	n := node{key: key, kind: value.Value.Kind(), before: file[:value.StartOffset]}
	switch value := value.Value.(type) {
	case *hujson.Object:
		for _, member := range value.Members {
			n.children = append(n.children, nodeOf(file, nodeOf(file, "", member.Name).text, member.Value))
		}
	case *hujson.Array:
		for _, element := range value.Elements {
			n.children = append(n.children, nodeOf(file, "", element))
		}
	case hujson.Literal:
		if n.kind != 'n' {
			n.text = strings.TrimSpace(value.String())
		}
	}
	return n
}

func (n node) isObject() bool { return n.kind == '{' }
func (n node) isList() bool   { return n.kind == '[' }
func (n node) isScalar() bool { return !n.isObject() && !n.isList() }

// name is the key in the form that code compares: "In-Scope" and "in_scope" are both "inscope".
func (n node) name() string { return letters(n.key) }

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// items is a list's elements, or else the node alone.
func (n node) items() []node {
	if n.isList() {
		return n.children
	}
	return []node{n}
}

// take removes the first member that has one of names, and returns it.
func (n *node) take(names ...string) (node, bool) {
	for _, name := range names {
		for i, child := range n.children {
			if child.name() == name {
				n.children = append(n.children[:i:i], n.children[i+1:]...)
				return child, true
			}
		}
	}
	return node{}, false
}

// prose words a value of any shape on one line.
func (n node) prose() string {
	var out strings.Builder
	n.write(&out)
	return out.String()
}

// labelled is prose, after the key if there is one.
func (n node) labelled() string {
	if text := n.prose(); n.key == "" || text == "" {
		return text
	}
	return n.key + ": " + n.prose()
}

func (n node) write(out *strings.Builder) {
	out.WriteString(n.text)
	separator := ""
	for _, child := range n.children {
		if child.text == "" && len(child.children) == 0 {
			continue
		}
		out.WriteString(separator)
		if child.key != "" {
			out.WriteString(child.key + ": ")
		}
		if child.isScalar() {
			child.write(out)
		} else {
			out.WriteString("(")
			child.write(out)
			out.WriteString(")")
		}
		separator = "; "
	}
}

// errorf makes an error that points at the value.
func (n node) errorf(format string, args ...any) error {
	line := bytes.Count(n.before, []byte("\n")) + 1
	column := utf8.RuneCount(n.before[bytes.LastIndexByte(n.before, '\n')+1:]) + 1
	return fmt.Errorf("line %d, column %d: %s", line, column, fmt.Sprintf(format, args...))
}
