package code

import (
	"strings"
)

// DocComments lists the documentation of the target's own source, tests aside,
// in order. A file's own documentation stands on its TopLevel symbol. NatSpec's
// @inheritdoc is replaced by the text that it names.
func (x *Index) DocComments() []DocComment {
	var comments []DocComment
	for id := range ID(x.Len()) {
		if len(x.docs.at(int(id))) > 0 && x.IsSource(id) {
			comments = append(comments, DocComment{Symbol: x.Symbol(id), Text: x.documentation(id, 0)})
		}
	}
	return comments
}

// maxInheritance ends a cycle of @inheritdoc.
const maxInheritance = 8

func (x *Index) documentation(id ID, depth int) string {
	doc := text(x.docs.at(int(id)))
	before, after, inherits := strings.Cut(doc, "@inheritdoc ")
	if !inherits || depth == maxInheritance {
		return doc
	}
	after = strings.TrimLeft(after, " ")
	base := after[:strings.IndexAny(after+" ", " \n")]
	documented := x.only(x.Named(x.symbols[id].name), func(s *symbol) bool { return s != &x.symbols[id] })
	owner, ok := x.Lookup(base)
	if !ok {
		return doc
	}
	sources := x.inherited(owner, 0, documented)
	if len(sources) == 0 {
		return doc
	}
	source := sources[0]
	for _, overload := range sources {
		if x.symbols[overload].parameters == x.symbols[id].parameters {
			source = overload
			break
		}
	}
	return strings.TrimSpace(before + x.documentation(source, depth+1) + after[len(base):])
}
