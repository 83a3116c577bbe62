package format

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// DocComment reads the text of a doc comment, by rewriting the markup of
// Javadoc, Doxygen, Sphinx and XML comments as Markdown.
func DocComment(text string) *Document {
	for _, rule := range commentRules() {
		if slices.ContainsFunc(rule.signs, func(sign string) bool { return strings.Contains(text, sign) }) {
			text = rule.pattern.ReplaceAllString(text, rule.markdown)
		}
	}
	r := markdownReader{document: &Document{}}
	if r.read(text) != nil { // what is too tangled to parse is still text
		r.document.add(Block{Text: squeeze(text)})
	}
	return r.document
}

// commentRule rewrites one kind of markup. Only a comment with one of its signs is searched.
type commentRule struct {
	signs    []string
	pattern  *regexp.Regexp
	markdown string
}

var commentRules = sync.OnceValue(func() []commentRule {
	rule := func(signs, pattern, markdown string) commentRule {
		return commentRule{strings.Fields(signs), regexp.MustCompile("(?m)" + pattern), markdown}
	}
	return []commentRule{
		// Sample code.
		rule(`<pre> <code> <example>`, `(?s)<pre>(.*?)</pre>|<example>(.*?)</example>|^<code>\n(.*?)</code>`, "\n~~~\n$1$2$3\n~~~\n"),
		rule(`endcode`, `(?s)[@\\]code\b(.*?)[@\\]endcode`, "\n~~~\n$1\n~~~\n"),
		rule(`>>>`, `^[ \t]*(>>> .*)`, "~~~\n$1\n~~~"),
		// XML elements, whose attributes name the subject.
		rule(`param`, `<(?:type)?param name="([^"]*)">\s*`, "\n@param $1 "),
		rule(`<exception`, `<exception cref="([^"]*)"\s*/?>\s*`, "\n@throws $1 "),
		rule(`<returns>`, `<returns>\s*`, "\n@return "),
		rule(`/>`, `<(?:see|paramref|typeparamref) \w+="([^"]*)"\s*/>`, "`$1`"),
		// Paragraphs and lists.
		rule(`<li>`, `[ \t]*<li>\s*`, "\n- "),
		rule(`</ <p> <br <ul> <ol>`, `[ \t]*(?:</?(?:p|para|br ?/?|ul|ol|summary|remarks|value)>|</(?:li|param|typeparam|exception|returns)>)[ \t]*`, "\n\n"),
		// Directives: one that describes a member leads into its text.
		rule(`::`, `^\.\. (?:attribute|method|data|function|class):: *(.+)`, "\n# $1\n"),
		rule(`::`, `^\.\. (?:note|warning|important|caution|attention):: *`, "\n"),
		// A tag or a field (":raises X:") starts a paragraph, but a role (":class:`X`") does not.
		rule(`@ \ :`, `^[ \t]*([@\\]\w|:\w[^:\n]*:(?: |$))`, "\n$1"),
	}
})
