package finding

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"speca/internal/record"
)

// parseTerm reads key:value,value or a bare word.
func parseTerm(word string) (Filter, error) {
	key, list, ok := strings.Cut(word, ":")
	// conn.go:85 and Conn::read are text, though they have a colon.
	if !ok || key == "" || strings.HasPrefix(list, ":") || strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) }) {
		key, list = "text", word
	}
	quoted := false
	var filters []Filter
	for value := range strings.FieldsFuncSeq(list, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ',' && !quoted
	}) {
		filter, err := matcher(strings.ToLower(key), strings.ToLower(strings.ReplaceAll(value, `"`, "")))
		if err != nil {
			return nil, err
		}
		filters = append(filters, filter)
	}
	if len(filters) == 0 {
		return nil, fmt.Errorf("%q needs a value", word)
	}
	return anyOf(filters), nil
}

func matcher(key, value string) (Filter, error) {
	whole, part := newPattern(value), newPattern("*"+value+"*")
	switch key {
	case "severity":
		return oneOf(key, value, record.Severity("").Values(), func(f Finding) record.Severity { return f.Severity })
	case "verdict":
		return oneOf(key, value, append(slices.Clip(Verdicts), record.PassThrough), func(f Finding) record.Verdict { return f.Verdict })
	case "triage":
		return oneOf(key, value, []Action{Accept, Dismiss, "lapsed", "none"}, triageState)
	case "prop":
		return func(f Finding) bool { return whole.match(f.Property.ID) || whole.match(f.ID) }, nil
	case "repo":
		return func(f Finding) bool { return part.match(f.Target.Name) || part.match(f.Target.Target.Repo) }, nil
	case "path":
		value = strings.Trim(strings.TrimPrefix(strings.ReplaceAll(value, `\`, "/"), "./"), "/")
		segments := newPattern("*/" + value + "/*")
		return func(f Finding) bool { return segments.match("/" + f.Anchor().File + "/") }, nil
	case "text":
		return func(f Finding) bool { return slices.ContainsFunc(f.texts(), part.match) }, nil
	}
	return nil, fmt.Errorf("%q is not a key; use severity, verdict, prop, repo, path, text or triage, or put the word in quotes", key+":")
}

// oneOf matches the choices that value spells or begins. A value that fits none
// is a mistake, which must not look like a clean result.
func oneOf[E ~string](key, value string, choices []E, field func(Finding) E) (Filter, error) {
	start := newPattern(strings.ReplaceAll(value, "-", "_") + "*")
	wanted := slices.DeleteFunc(slices.Clone(choices), func(choice E) bool { return !start.match(string(choice)) })
	if len(wanted) == 0 {
		return nil, fmt.Errorf("%s %q is not one of %v", key, value, choices)
	}
	return func(f Finding) bool { return value == "*" || slices.Contains(wanted, field(f)) }, nil
}

func triageState(f Finding) Action {
	switch {
	case f.Decision != nil:
		return f.Decision.Action
	case f.Lapsed != nil:
		return "lapsed"
	}
	return "none"
}

// texts lists what a text: term searches.
func (f Finding) texts() []string {
	_, reason := f.DroppedBy()
	texts := []string{f.Title, f.Gap, f.Path, f.ID, f.Property.ID, f.Property.Description, f.Place(), f.Anchor().Symbol, reason}
	if f.Statement != nil {
		texts = append(texts, f.Statement.Quote)
	}
	if f.Review != nil {
		texts = append(texts, f.Review.Impact)
	}
	return texts
}

// pattern is lower-case text, cut at each *.
type pattern []string

func newPattern(glob string) pattern { return strings.Split(glob, "*") }

func (p pattern) match(text string) bool {
	text, ok := strings.CutPrefix(strings.ToLower(text), p[0])
	if !ok || len(p) == 1 {
		return ok && text == ""
	}
	for _, piece := range p[1 : len(p)-1] {
		if _, text, ok = strings.Cut(text, piece); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, p[len(p)-1])
}
