package statement

import (
	"iter"
	"strings"
	"unicode"

	"speca/internal/record"
	"speca/internal/spec/format"
)

// maxLeadIn bounds the context that each item of a list repeats.
const maxLeadIn = 500

// style is what a document's habits say about how to read it.
type style struct {
	title string
	// capitals is set where requirements are marked as MUST, so that "must" is ordinary prose.
	capitals bool
	// bnf is set where "name = ..." is a grammar rule and not an assignment.
	bnf bool
}

func styleOf(document *format.Document) style {
	s := style{title: document.Title}
	for _, block := range document.Blocks {
		s.capitals = s.capitals || containsAny(block.Text, "MUST", "SHALL", "SHOULD")
		s.bnf = s.bnf || containsAny(block.Text, "BNF", "Backus")
	}
	return s
}

// prose makes a statement of each sentence of a paragraph or item, with offsets
// into the block. It also gives what the block means to those under it.
func (s style) prose(block format.Block, parent outerBlock) ([]record.Statement, outerBlock) {
	var found []record.Statement
	outer := outerBlock{depth: block.Depth, item: block.Kind == format.Item, leadIn: block.Term, level: record.Plain}
	if isCaption(block.Text) {
		return nil, outer
	}
	for offset, sentence := range sentences(block.Text) {
		statement := record.Statement{Form: record.Prose, Quote: sentence, Offset: offset, Level: s.level(sentence), LeadIn: parent.leadIn}
		if offset > 0 && block.Term != "" {
			statement.LeadIn = block.Term
		}
		// An item completes its lead-in, whatever a remark in parentheses allows.
		if offset == 0 && parent.level != record.Plain && (outer.item || parent.announces()) && s.level(withoutParentheses(sentence)) == record.Plain {
			statement.Level = stronger(statement.Level, parent.level)
		}
		switch {
		case endsWithColon(sentence), block.Term == "" && !outer.item:
			outer.leadIn, outer.level = sentence, statement.Level
		case block.Term == "" && offset == 0:
			outer.leadIn = sentence
		}
		if definesKeywords(sentence) || !strings.ContainsFunc(sentence, isAlphanumeric) {
			continue
		}
		if statement.Level != record.Plain || !isAside(sentence, outer.item) {
			found = append(found, statement)
		}
	}
	if len(outer.leadIn) > maxLeadIn {
		outer.leadIn = strings.ToValidUTF8(outer.leadIn[len(outer.leadIn)-maxLeadIn:], "")
	}
	return found, outer
}

// announces reports whether the block ends by handing over to what is under it.
func (o outerBlock) announces() bool { return endsWithColon(o.leadIn) }

// announcesExample reports whether what is under the block merely illustrates.
func (o outerBlock) announcesExample() bool {
	return o.level == record.Plain && !strings.HasSuffix(o.leadIn, ".") && introducesExample(o.leadIn)
}

func endsWithColon(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "*_"), ":") }

// level is that of the strongest keyword in text.
func (s style) level(text string) record.Level {
	level := keywordLevel(text)
	if level != record.Plain || s.capitals {
		return level
	}
	for word := range words(strings.ToLower(text)) {
		switch word {
		case "must", "shall":
			return record.Must
		case "should":
			level = record.Should
		}
	}
	return level
}

// keywordLevel is the level of the strongest keyword in capitals.
func keywordLevel(text string) record.Level {
	level := record.Plain
	if !containsAny(text, "MUST", "SH", "MAY", "RE", "OPT") {
		return level
	}
	for word := range words(text) {
		switch strings.Trim(word, "_") {
		case "MUST", "SHALL", "REQUIRED":
			return record.Must
		case "SHOULD", "RECOMMENDED":
			level = record.Should
		case "MAY", "OPTIONAL":
			level = stronger(level, record.May)
		}
	}
	return level
}

func stronger(a, b record.Level) record.Level {
	for _, level := range [...]record.Level{record.Must, record.Should, record.May} {
		if a == level || b == level {
			return level
		}
	}
	return record.Plain
}

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) && r != '_' })
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func withoutParentheses(text string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		if r == '(' {
			depth++
		} else if r == ')' && depth > 0 {
			depth--
		}
		if depth > 0 {
			return -1
		}
		return r
	}, text)
}
