package statement

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"speca/internal/record"
	"speca/internal/spec/format"
)

var (
	grammarLanguages = []string{"abnf", "abnf7230", "abnf9110", "bnf", "ebnf", "peg", "cddl"}
	// Blocks in these languages show data or a session, not rules.
	sampleLanguages = []string{"json", "jsonc", "http", "http-message", "message/http", "sh", "bash", "shell", "console", "mermaid", "html", "example", "test-vectors"}
)

// patterns each capture the name in one way of starting a definition.
var patterns = sync.OnceValue(func() (p struct{ rule, constant, container, declared, trailing, braced, signature *regexp.Regexp }) {
	p.rule = regexp.MustCompile(`^<?([A-Za-z][\w-]*)>?\s*(?:::=|=/|=|<-)\s`)
	p.constant = regexp.MustCompile(`^(?:[\w]+ )*?([A-Z][A-Z0-9_]+)(?:: *[\w\[\]]+)? *:?= *([^#;\n]*?) *(?:[#;].*|//.*)?$`)
	p.container = regexp.MustCompile(`^(?:abstract |pub |public |export )?(?:interface|contract|library|trait|impl|service) [^{]*\{\n`)
	p.declared = regexp.MustCompile(`^(?:(?:pub|public|export|async|static) )*(?:def|class|fn|func|function|procedure|event|error|modifier|struct|enum|type|message|rpc) +(?:\([^)]*\) *)?([A-Za-z_]\w*)`)
	p.trailing = regexp.MustCompile(`(?s)^(?:typedef )?(?:struct|enum|union)\b.*\} *(\w+);`)
	p.braced = regexp.MustCompile(`^(\w[\w -]*?) *\{\n`)
	p.signature = regexp.MustCompile(`^(?:[\w*]+ +\*?)*([A-Za-z_][\w-]*)\([^()]*\) *(?:\{\s|:\n|=\s)`)
	return p
})

// code finds the grammar rules, constants, functions and assertions in a block.
// Figures and examples give none, unless a keyword stands in them.
func (s style) code(block format.Block, parent outerBlock) []record.Statement {
	sample := slices.Contains(sampleLanguages, block.Label) || strings.HasPrefix(block.Text, ">>> ") || parent.announcesExample()
	if !parent.announces() {
		parent.level = record.Plain
	}
	var found []record.Statement
	for _, statement := range s.definitions(block.Text, 0, block.Label) {
		// One optional field does not make a whole definition optional.
		if statement.Level = keywordLevel(statement.Quote); statement.Level == record.May && statement.Name != "" {
			statement.Level = record.Plain
		}
		binding := statement.Level != record.Plain || statement.Form == record.Grammar
		if !binding && (sample || statement.Name == "" && !prescribes(statement.Quote, block.Label, parent)) {
			continue
		}
		if statement.Name == "" {
			statement.Level, statement.LeadIn = stronger(statement.Level, parent.level), parent.leadIn
		}
		found = append(found, statement)
		if statement.Form == record.Function {
			found = append(found, assertions(statement)...)
		}
	}
	return found
}

// definitions cuts code, which starts at offset in its block, into its top-level parts.
// Neighbours that define no name are one part.
func (s style) definitions(code string, offset int, language string) []record.Statement {
	grammar := slices.Contains(grammarLanguages, language) || strings.Contains(code, "::=")
	var found []record.Statement
	for _, part := range topLevel(code, grammar || s.bnf && language == "") {
		statement := record.Statement{Form: record.Function, Quote: code[part.start:part.end], Offset: offset + part.start}
		body := code[part.body:part.end]
		if opening := patterns().container.FindString(body); opening != "" && offset == 0 {
			start := part.body + len(opening)
			found = append(found, s.definitions(strings.TrimRight(code[start:part.end], "} \n"), start, language)...)
			continue
		}
		rule := patterns().rule.FindStringSubmatch(body)
		if rule != nil && (grammar || s.bnf && language == "" && !strings.Contains(rule[1], "_")) {
			statement.Form, statement.Name = record.Grammar, rule[1]
		} else if constant := patterns().constant.FindStringSubmatch(body); constant != nil && isExpression(constant[2]) {
			statement.Form, statement.Name, statement.Value = record.Constant, constant[1], constant[2]
		} else {
			statement.Name = definedName(body)
		}
		if last := len(found) - 1; last >= 0 && statement.Name == "" && found[last].Name == "" {
			found[last].Quote = code[found[last].Offset-offset : part.end]
			continue
		}
		found = append(found, statement)
	}
	return found
}

// isExpression tells a value from a description of one, in which words follow each other.
func isExpression(value string) bool {
	fields := strings.Fields(value)
	for i := 1; i < len(fields); i++ {
		if isAlphanumeric(rune(fields[i-1][len(fields[i-1])-1])) && isAlphanumeric(rune(fields[i][0])) {
			return len(fields) == 2 && !isIdentifier(fields[0]) // a number with its unit
		}
	}
	return value != ""
}

func definedName(code string) string {
	p := patterns()
	for _, pattern := range []*regexp.Regexp{p.declared, p.trailing, p.braced, p.signature} {
		match := pattern.FindStringSubmatch(code)
		if match != nil && !slices.Contains([]string{"if", "else", "for", "while", "do", "switch", "select", "struct", "enum"}, match[1]) {
			return match[1]
		}
	}
	return ""
}

// prescribes tells steps, formulas and declarations from drawings and sample data.
func prescribes(code, language string, parent outerBlock) bool {
	if parent.level != record.Plain {
		return strings.ContainsFunc(code, isAlphanumeric)
	}
	if introducesExample(parent.leadIn) && !strings.Contains(code, " = ") {
		return false
	}
	if containsAny(code, "+--", "+-+", "--->", "<---", "│") || hasAnyPrefix(code, "import ", "from ", "pragma ") && !strings.Contains(code, " = ") {
		return false
	}
	// Plain text does not mark its code, so some of it is a list or prose that was laid out by hand.
	return language == "" && format.IsProse(code) && !containsAny(code, `":`, "://") ||
		containsAny(code, " = ", " := ", " == ", " += ", "return ", "assert", "require(", " || ", ">;", "];") ||
		strings.HasPrefix(code, "(\n") || strings.HasSuffix(code, ";")
}

// assertions gives each assertion inside a function as an obligation of its own.
func assertions(function record.Statement) []record.Statement {
	var found []record.Statement
	code := function.Quote
	for start := 0; start < len(code); {
		start += len(code[start:]) - len(strings.TrimLeft(code[start:], " \t"))
		end := lineEnd(code, start)
		if hasAnyPrefix(code[start:end], "assert ", "assert(", "assert!(", "require(", "require (") {
			for depth := nesting(code[start:end]); end < len(code) && (depth > 0 || code[end-1] == '\\'); {
				next := lineEnd(code, end+1)
				depth, end = depth+nesting(code[end:next]), next
			}
			if end-start < len(code) {
				found = append(found, record.Statement{
					Form: record.Assertion, Level: record.Must, Name: function.Name, Quote: code[start:end], Offset: function.Offset + start,
				})
			}
		}
		start = end + 1
	}
	return found
}

// part is a top-level construct. Its comments and decorators run from start to body.
type part struct{ start, body, end int }

// topLevel splits code where a line starts at the outermost indentation, outside all brackets.
func topLevel(code string, grammar bool) []part {
	var parts []part
	margin, depth := -1, 0
	preamble := false // the last part has only comments so far
	for start := 0; start < len(code); {
		end := lineEnd(code, start)
		line := strings.TrimLeft(code[start:end], " \t")
		at := end - len(line)
		indent := at - start
		start = end + 1
		if line == "" {
			continue
		}
		comment := hasAnyPrefix(line, "#", "//", "/*", "* ", "*/", "@") || line == "*"
		opens := depth <= 0 && indent <= margin && !hasAnyPrefix(line, "}", ")", "]", "{", "else", "elif", ";", "/ ", "|")
		switch {
		case preamble:
			parts[len(parts)-1].body, preamble = at, comment
		case margin < 0 || opens || grammar && patterns().rule.MatchString(line):
			parts = append(parts, part{start: at, body: at})
			margin, depth, preamble = indent, 0, comment
		}
		parts[len(parts)-1].end = end
		if !comment {
			depth += nesting(line)
		}
	}
	return parts
}

func lineEnd(code string, start int) int {
	if length := strings.IndexByte(code[start:], '\n'); length >= 0 {
		return start + length
	}
	return len(code)
}

// nesting is how many more brackets a line opens than it closes, outside strings and comments.
func nesting(line string) int {
	depth := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"':
			i += enclosed(line[i:], '"')
		case '#':
			if strings.HasPrefix(line[i:], "# ") {
				return depth
			}
		}
	}
	return depth
}
