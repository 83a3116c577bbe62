package statement

import (
	"slices"
	"strings"

	"speca/internal/record"
)

// force is how much of a section can bind an implementation. Subsections have no more than their parent.
type force int

const (
	normative force = iota
	// informative sections explain and illustrate. Authors do misplace
	// requirements in them, so a sentence with a keyword in capitals still counts.
	informative
	// registry sections are informative, and what they ask of registrants binds no code.
	registry
	// clerical sections are about the document and not about its subject.
	clerical
)

var (
	clericalHeadings = []string{
		"table of contents", "status of this memo", "status of this document", "copyright", "copyright notice",
		"full copyright statement", "copyright waiver", "intellectual property", "intellectual property statement",
		"acknowledgment", "acknowledgments", "acknowledgement", "acknowledgements", "contributors", "contributing",
		"author's address", "authors' addresses", "editors' addresses", "editor's address", "bibliography", "references and bibliography",
		"normative references", "informative references", "changelog", "change log", "change history", "revision history",
		"working group information", "document history", "version history", "release notes",
	}
	// These are mostly clerical at the top of a document, and name a feature deeper down.
	informativeChapters = []string{"references", "index", "history"}
	informativeHeadings = []string{
		"abstract", "simple summary", "motivation", "rationale", "design rationale", "design decision rationale",
		"reference implementation", "installation", "install",
		"contents", "license", "licence", "authors", // mostly clerical, but each may name a feature
	}
	informativeStarts = []string{"example ", "examples ", "example:", "sample code ", "sample implementation ", "test cases ", "test vectors ", "changes from ", "changes since ", "major differences from "}
	informativeEnds   = []string{" example", " examples", " test vectors", "(informative)", "(non-normative)"}
)

// forceOf judges a section by its heading and the number of headings around it.
func forceOf(heading string, parents int) force {
	heading = strings.ToLower(strings.Trim(strings.ReplaceAll(heading, "’", "'"), "*_:. "))
	switch {
	case slices.Contains(clericalHeadings, heading):
		return clerical
	case heading == "iana considerations":
		return registry
	case slices.Contains(informativeHeadings, heading), parents <= 1 && slices.Contains(informativeChapters, heading),
		hasAnyPrefix(heading+" ", informativeStarts...),
		slices.ContainsFunc(informativeEnds, func(end string) bool { return strings.HasSuffix(heading, end) }):
		return informative
	}
	return normative
}

func (f force) admits(statement record.Statement) bool {
	quote := statement.Quote
	switch {
	case f == normative:
		return true
	case f == clerical, f == registry && containsAny(quote, "egistr", "egister", "xpert"):
		return false
	}
	// A sentence all in capitals is a disclaimer.
	return statement.Form == record.Prose && keywordLevel(quote) != record.Plain && !strings.Contains(quote, "IANA") && quote != strings.ToUpper(quote)
}

// isAside reports whether a sentence without a keyword only points elsewhere,
// gives an example or labels something.
func isAside(sentence string, inItem bool) bool {
	bare := strings.TrimLeft(sentence, "(*_")
	words := strings.Count(bare, " ") + 1
	switch {
	case hasAnyPrefix(bare, "For example", "For instance", "As an example", "An example", "Example:", "Examples:", "E.g.", "e.g.", "![", "[![", "<!--"):
		return true
	case hasAnyPrefix(bare, "See ", "Refer to ", "Please see ", "For more ", "For further ", "For details"):
		return !strings.Contains(bare, ";")
	case hasAnyPrefix(bare, "This section ", "This document ", "This specification ", "This appendix ", "This memo "):
		return words < 25 && containsAny(bare, " describes ", " discusses ", " provides ", " details ", " presents ", " contains ", " lists ")
	case strings.HasSuffix(bare, " N/A"), strings.Contains(bare, "......"), words == 1 && !inItem && !strings.ContainsAny(bare, "`=(0123456789"):
		return true
	case strings.HasSuffix(bare, ":"):
		return words <= 4 || introducesExample(bare)
	}
	// What is left of a label such as "*[New in version 2]*", or of a bare link.
	bare = strings.TrimRight(bare, "*_.")
	return strings.HasPrefix(bare, "[") && strings.Count(bare, "[") == 1 && (strings.HasSuffix(bare, "]") || isLink(bare))
}

// isCaption recognises "Figure 3: ..." and "Table 1.", but not "Table 1 lists ...".
func isCaption(text string) bool {
	kind, rest, _ := strings.Cut(text, " ")
	if kind != "Figure" && kind != "Table" && kind != "Fig." {
		return false
	}
	number, title, _ := strings.Cut(rest, " ")
	return strings.ContainsAny(number, "0123456789") && len(title) < 120 && keywordLevel(title) == record.Plain &&
		(title == "" || strings.HasSuffix(number, ":") || strings.HasSuffix(number, "."))
}

func isLink(text string) bool {
	_, target, ok := strings.Cut(text, "](")
	return ok && strings.HasSuffix(target, ")") && !strings.Contains(target, " ")
}

func introducesExample(leadIn string) bool {
	return containsAny(leadIn, "xample", "e.g.:", "for instance", "For instance", "might look", "looks like", "might send")
}

// definesKeywords recognises the sentence that says how MUST and its kin are to be read.
func definesKeywords(sentence string) bool {
	return strings.Contains(sentence, "SHALL NOT") && strings.Contains(sentence, "OPTIONAL") && strings.Contains(sentence, "interpreted")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
