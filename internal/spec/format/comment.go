package format

import "strings"

// DocComment reads the text of a doc comment: Markdown in which a tag, such
// as @param or :raises, or an HTML paragraph or item starts a new block.
func DocComment(text string) *Document {
	var source strings.Builder
	for line := range strings.Lines(text) {
		bare := strings.TrimLeft(line, " \t")
		for _, tag := range []string{"<p>", "</p>", "<ul>", "</ul>", "<ol>", "</ol>"} {
			if rest, ok := strings.CutPrefix(bare, tag); ok {
				line, bare = "\n"+strings.TrimLeft(rest, " "), rest
			}
		}
		if rest, ok := strings.CutPrefix(bare, ">>> "); ok {
			line = "```\n>>> " + rest + "\n```\n"
		} else if rest, ok := strings.CutPrefix(bare, "<li>"); ok {
			line = "- " + strings.Replace(rest, "</li>", "", 1)
		} else if strings.HasPrefix(bare, "@") || strings.HasPrefix(bare, ":") {
			line = "\n" + bare
		}
		source.WriteString(line)
	}
	r := markdownReader{source: []byte(source.String()), document: &Document{}}
	r.read()
	return r.document
}
