package syntax

import "strings"

// maxTokens bounds the memory for one file. It is about 10 MB of ordinary code.
const maxTokens = 2 << 20

// scanner cuts a file into tokens and pairs its brackets, in one pass.
type scanner struct {
	*File
	at   int
	line uint32
	open []int32 // brackets not yet closed
	preprocessor
}

func (s *scanner) run() {
	for s.at < len(s.source) {
		c := s.source[s.at]
		switch {
		case c == '\n':
			s.endDirective()
			s.line++
			s.at++
		case c <= ' ':
			s.at++
		case len(s.tokens)+len(s.comments) >= maxTokens:
			s.StoppedAt, s.at = int(s.line), len(s.source)
		case isDigit(c):
			s.emit(number, s.numberEnd())
		case isWordByte(c) || c == '$':
			s.scanWord()
		default:
			s.scanSymbol(c)
		}
	}
	s.endDirective()
	for _, i := range s.open {
		if s.tokens[i].kind == '{' {
			s.tokens[i].pair = int32(len(s.tokens) - 1)
		}
	}
}

func (s *scanner) emit(kind byte, end int) {
	token := Token{Span: Span{uint32(s.at), uint32(end)}, Line: s.line, pair: int32(len(s.tokens)), kind: kind}
	if kind == comment {
		s.comments = append(s.comments, token)
	} else {
		s.tokens = append(s.tokens, token)
	}
	if kind == comment || kind == literal {
		s.line += uint32(strings.Count(s.source[s.at:end], "\n"))
	}
	s.at = end
}

func (f *File) lastLine(t Token) uint32 {
	if t.kind == literal || t.kind == comment {
		return t.Line + uint32(strings.Count(f.Text(t.Span), "\n"))
	}
	return t.Line
}

func (s *scanner) peek(i int) byte {
	if i >= len(s.source) {
		return 0
	}
	return s.source[i]
}

// numberEnd takes in separators and suffixes: 1_000, 1'000, 0xff'u8, 1.5f.
func (s *scanner) numberEnd() int {
	end := s.at
	for isWordByte(s.peek(end)) || s.peek(end) == '.' && isDigit(s.peek(end+1)) || s.peek(end) == '\'' && isWordByte(s.peek(end+1)) {
		end++
	}
	return end
}

func (s *scanner) scanWord() {
	end := s.at + 1
	for end < len(s.source) && (isWordByte(s.source[end]) || s.source[end] == '$') {
		end++
	}
	if next := s.peek(end); (next == '"' || next == '#' || next == '\'') && s.language.special != nil {
		if kind, n := s.language.special(s.File, s.source[s.at:]); n > 0 {
			s.emit(kind, s.at+n)
			return
		}
	}
	s.emit(word, end)
}

func (s *scanner) scanSymbol(c byte) {
	rest, language := s.source[s.at:], s.language
	switch c {
	case '(', '[', '{', ')', ']', '}':
		s.scanBracket(c)
		return
	case ',', ';', '.':
		s.emit(c, s.at+1)
		return
	case '"', '\'', '`', '/', '#', '@':
		if language.special == nil {
			break
		}
		if kind, n := language.special(s.File, rest); n > 0 {
			s.emit(kind, s.at+n)
			return
		}
	}
	switch {
	case c == language.lineComment[0] && strings.HasPrefix(rest, language.lineComment):
		s.emit(comment, s.at+lineEnd(rest))
	case c == '/' && s.peek(s.at+1) == '*' && language.lineComment == "//":
		s.emit(comment, s.at+through(rest, 2, "*/"))
	case c == '"' || c == '\'':
		s.emit(literal, s.at+quoted(rest))
	case c == '#' && language.preprocessed && !s.inDirective && s.startsItsLine():
		s.startDirective()
	case c == '\\' && s.peek(s.at+1) == '\n':
		s.line++
		s.at += 2
	default:
		kind, n := operatorAt(c, s.peek(s.at+1), s.peek(s.at+2))
		s.emit(kind, s.at+n)
	}
}

func (s *scanner) startsItsLine() bool {
	return len(s.tokens) == 0 || s.tokens[len(s.tokens)-1].Line < s.line
}

func operatorAt(c, second, third byte) (kind byte, length int) {
	switch {
	case c == ':' && second == ':':
		return scope, 2
	case c == ':' && second == '=':
		return declare, 2
	case c == '-' && second == '>':
		return arrow, 2
	case c == '=' && second == '>':
		return fatArrow, 2
	case c == second && (c == '+' || c == '-'):
		return step, 2
	case c == second && third == '=' && (c == '=' || c == '<' || c == '>' || c == '&' || c == '|' || c == '?'):
		if c == '=' {
			return operator, 3
		}
		return update, 3
	case c == second && (c == '&' || c == '|'):
		return operator, 2
	case c == '!' && second == '=' && third == '=':
		return operator, 3
	case second == '=' && strings.IndexByte("=!<>", c) >= 0:
		return operator, 2
	case second == '=' && strings.IndexByte("+-*/%&|^", c) >= 0:
		return update, 2
	}
	return c, 1
}

// scanBracket pairs brackets so that a stray ( or [ does no harm past the next }.
func (s *scanner) scanBracket(c byte) {
	i := int32(len(s.tokens))
	if s.unpaired > 0 && !s.inDirective {
		s.emit(operator, s.at+1)
		return
	}
	s.emit(c, s.at+1)
	if c == '(' || c == '[' || c == '{' {
		s.open = append(s.open, i)
		s.nesting = max(s.nesting, len(s.open))
		return
	}
	for len(s.open) > s.floor {
		top := s.open[len(s.open)-1]
		opener := s.tokens[top].kind
		matches := opener == '(' && c == ')' || opener == '[' && c == ']' || opener == '{' && c == '}'
		if matches || c == '}' {
			s.open = s.open[:len(s.open)-1]
		}
		if matches {
			s.tokens[top].pair, s.tokens[i].pair = i, top
		}
		if matches || c != '}' {
			return
		}
	}
}
