package finding

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Filter says whether a finding is wanted. Audit.Select applies one.
type Filter func(Finding) bool

// maxNesting bounds parentheses and NOTs, far above what anyone types.
const maxNesting = 100

// ParseFilter reads the filter language:
//
//	severity:high,critical AND NOT (path:vendor/* OR text:"rate limit")
//
// Terms side by side are joined by AND, which binds tighter than OR. A comma
// lists alternatives, * stands for any text, and a bare word is a text: term.
// Case never matters. The empty filter matches everything.
func ParseFilter(source string) (Filter, error) {
	tokens, err := tokenize(source)
	if err != nil {
		return nil, fmt.Errorf("filter: %w", err)
	}
	if len(tokens) == 0 {
		return func(Finding) bool { return true }, nil
	}
	p := parser{tokens: tokens}
	filter, err := p.or(0)
	if err == nil && len(p.tokens) > 0 {
		err = errors.New(`a ")" has no "(" before it`)
	}
	if err != nil {
		return nil, fmt.Errorf("filter: %w", err)
	}
	return filter, nil
}

// tokenize cuts source into parentheses and words. Words keep their quotes.
func tokenize(source string) ([]string, error) {
	var tokens []string
	var word strings.Builder
	flush := func() {
		if word.Len() > 0 {
			tokens = append(tokens, word.String())
			word.Reset()
		}
	}
	quoted, listGoesOn := false, false
	for _, r := range source {
		if r == '“' || r == '”' {
			r = '"'
		}
		switch {
		case quoted || r != '(' && r != ')' && !unicode.IsSpace(r):
			word.WriteRune(r)
			quoted = quoted != (r == '"')
			listGoesOn = !quoted && (r == ',' || r == ':')
		case !unicode.IsSpace(r):
			flush()
			tokens, listGoesOn = append(tokens, string(r)), false
		case !listGoesOn: // "severity: high, low" is one term
			flush()
		}
	}
	if quoted {
		return nil, errors.New("a quotation mark is not closed")
	}
	flush()
	return tokens, nil
}

type parser struct{ tokens []string }

func (p *parser) at(token string) bool {
	return len(p.tokens) > 0 && strings.EqualFold(p.tokens[0], token)
}

func (p *parser) take(token string) bool {
	if !p.at(token) {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) or(depth int) (Filter, error) {
	var filters []Filter
	for more := true; more; more = p.take("OR") {
		filter, err := p.and(depth)
		if err != nil {
			return nil, err
		}
		filters = append(filters, filter)
	}
	return anyOf(filters), nil
}

func (p *parser) and(depth int) (Filter, error) {
	var filters []Filter
	for more := true; more; more = p.take("AND") || len(p.tokens) > 0 && !p.at("OR") && !p.at(")") {
		filter, err := p.operand(depth)
		if err != nil {
			return nil, err
		}
		filters = append(filters, filter)
	}
	return func(f Finding) bool {
		return !slices.ContainsFunc(filters, func(match Filter) bool { return !match(f) })
	}, nil
}

func (p *parser) operand(depth int) (Filter, error) {
	switch {
	case depth > maxNesting:
		return nil, fmt.Errorf("nested more than %d deep", maxNesting)
	case len(p.tokens) == 0:
		return nil, errors.New("a term is missing at the end")
	case p.at(")") || p.at("AND") || p.at("OR"):
		return nil, fmt.Errorf("a term is missing before %q", p.tokens[0])
	case p.take("NOT"):
		match, err := p.operand(depth + 1)
		return func(f Finding) bool { return !match(f) }, err
	case p.take("("):
		filter, err := p.or(depth + 1)
		if err == nil && !p.take(")") {
			err = errors.New(`a "(" is not closed`)
		}
		return filter, err
	}
	word := p.tokens[0]
	p.tokens = p.tokens[1:]
	return parseTerm(word)
}

func anyOf(filters []Filter) Filter {
	return func(f Finding) bool {
		return slices.ContainsFunc(filters, func(match Filter) bool { return match(f) })
	}
}
