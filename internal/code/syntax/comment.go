package syntax

import "strings"

// document sets a definition's span and documentation: the comments directly
// above it and the one that ends its last line, or its docstring.
func (f *File) document(d *Definition, at outline) {
	first, last := f.tokens[at.first], f.tokens[at.end-1]
	d.Span = Span{first.Start, last.End}
	comments := f.commentsAbove(f.beforeAttributes(at.first))
	if len(comments) > 0 {
		d.Span.Start = comments[0].Start
	}

	next := at.end
	if f.kind(next) == ',' || f.kind(next) == ';' {
		next++
	}
	if trailing := f.commentsBefore(next); len(trailing) > 0 && trailing[0].Line == d.LastLine {
		d.Span.End = trailing[0].End
		if len(comments) == 0 && d.Kind == Constant {
			comments = trailing[:1]
		}
	}
	d.Doc = f.prose(comments)
}

// beforeAttributes gives the first of the #[attributes] that precede a token, or the token.
func (f *File) beforeAttributes(i int) int {
	for f.kind(i-1) == ']' && f.kind(f.before(i-1)) == '#' {
		i = f.before(i - 1)
	}
	return i
}

// commentsBefore gives the comments between a token and the one before it.
func (f *File) commentsBefore(i int) []Token {
	gap := Span{0, uint32(len(f.source))}
	if i > 0 {
		gap.Start = f.tokens[i-1].End
	}
	if i < len(f.tokens) {
		gap.End = f.tokens[i].Start
	}
	return f.CommentsIn(gap)
}

// commentsAbove gives the comments that no empty line parts from a token.
func (f *File) commentsAbove(i int) []Token {
	comments := f.commentsBefore(i)
	n, line := len(comments), f.tokens[i].Line
	for n > 0 && f.lastLine(comments[n-1])+1 >= line && (i == 0 || comments[n-1].Line > f.tokens[i-1].Line) {
		if isInnerDoc(f.Text(comments[n-1].Span)) {
			break
		}
		n--
		line = comments[n].Line
	}
	return comments[n:]
}

func isInnerDoc(comment string) bool { return strings.HasPrefix(comment, "//!") }

// fileDoc gives a package comment, Rust's //! lines or a module's docstring.
func (f *File) fileDoc() string {
	switch {
	case f.word(0) == "package" && strings.HasPrefix(f.prose(f.commentsAbove(0)), "Package "):
		return f.prose(f.commentsAbove(0))
	case f.kind(0) == literal && strings.HasPrefix(f.Text(f.tokens[0].Span), `"""`):
		return docstring(f.Text(f.tokens[0].Span))
	}
	var inner []Token
	for _, c := range f.commentsBefore(0) {
		if isInnerDoc(f.Text(c.Span)) {
			inner = append(inner, c)
		}
	}
	return f.prose(inner)
}

// prose joins comments, without their markers.
func (f *File) prose(comments []Token) string {
	var text strings.Builder
	for _, c := range comments {
		body, markers := f.Text(c.Span), "/#!"
		if inner, ok := strings.CutPrefix(body, "/*"); ok {
			body, markers = strings.TrimRight(strings.TrimSuffix(inner, "*/"), "*"), "*!"
		}
		for line := range strings.Lines(body) {
			line = strings.TrimLeft(strings.TrimSpace(line), markers)
			text.WriteString(strings.TrimPrefix(line, " "))
			text.WriteByte('\n')
		}
	}
	return strings.TrimSpace(text.String())
}

// docstring gives a string's lines without quotes or indentation.
func docstring(literal string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.Trim(literal, `"'`)) {
		text.WriteString(strings.TrimSpace(line))
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}
