package format

import (
	"slices"
	"strings"
	"unicode"
)

// RST reads the headings, paragraphs, lists and code of reStructuredText.
// Apart from its directives and literal blocks, it is laid out as plain text is.
func RST(source string) (*Document, error) {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		lines[i] = expandTabs(strings.TrimRightFunc(line, unicode.IsSpace))
	}
	r := textReader{document: &Document{}, underlinedOnly: true}
	var prose []string
	for i := 0; i < len(lines); i++ {
		line, indent := lines[i], indentOf(lines[i])
		directive, isMarkup := strings.CutPrefix(line[indent:]+" ", ".. ")
		name, argument, _ := strings.Cut(directive, "::")
		isCode := isMarkup && slices.Contains([]string{"code", "code-block", "sourcecode", "productionlist", "math", "parsed-literal"}, name)
		switch {
		case !isMarkup && strings.HasSuffix(line, "::") && !isRule(line):
			if line = strings.TrimSuffix(line, "::"); strings.TrimSpace(line) != "" {
				prose = append(prose, strings.TrimRight(line, " ")+":")
			}
			isCode, argument = true, ""
		case !isMarkup:
			prose = append(prose, line)
			continue
		case !isCode && name != directive && !slices.Contains([]string{"image", "figure", "toctree", "contents", "include", "index", "raw", "highlight"}, name):
			// An admonition or the description of a function: its text is prose.
			prose = append(prose, "", strings.TrimRight(line[:indent]+strings.TrimSpace(argument), " "))
			continue
		}
		end := i + 1
		for end < len(lines) && (lines[end] == "" || indentOf(lines[end]) > indent) {
			end++
		}
		if isCode {
			r.chunks(splitChunks(prose))
			body := slices.DeleteFunc(lines[i+1:end], isOption)
			r.document.add(Block{Kind: Code, Depth: 2*indent + 1, Label: strings.TrimSpace(argument), Text: Dedent(body)})
			prose = nil
		}
		prose, i = append(prose, ""), end-1
	}
	r.chunks(splitChunks(prose))
	return r.document, nil
}

// isOption recognises a directive's option, such as ":linenos:".
func isOption(line string) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
	return len(word) > 2 && word[0] == ':' && word[1] != ':' && word[len(word)-1] == ':'
}
