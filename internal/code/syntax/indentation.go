package syntax

import "strings"

// indentation outlines a language whose blocks are indented.
func (f *File) indentation() []outline {
	o := outliner{File: f}
	o.suite(0, len(f.tokens), (*outliner).indented)
	return o.found
}

// suite reads each statement in [from, to), with the lines indented under it.
func (o *outliner) suite(from, to int, read func(o *outliner, first, end int)) {
	if o.depth == maxDepth {
		return
	}
	o.depth++
	for from < to {
		head := from
		for o.kind(head) == '@' && head < to {
			head = o.nextLine(head, to)
		}
		end := o.nextLine(head, to)
		for indent := o.column(head); end < to && (o.column(end) > indent || o.word(end) == "end" && o.column(end) == indent); {
			end = o.nextLine(end, to)
		}
		read(o, from, end)
		from = end
	}
	o.depth--
}

// nextLine gives the next token that starts a line outside brackets, or to.
func (f *File) nextLine(i, to int) int {
	for i = f.after(i); i < to && !f.startsLine(i); {
		i = f.after(i)
	}
	return min(i, to)
}

// maxIndent bounds the search for the start of a line.
const maxIndent = 512

func (f *File) column(i int) int {
	if i >= len(f.tokens) {
		return 0
	}
	start := int(f.tokens[i].Start)
	line := f.source[max(0, start-maxIndent):start]
	return len(line) - 1 - strings.LastIndexByte(line, '\n')
}

// indented reads one statement and what is indented under it.
func (o *outliner) indented(first, end int) {
	head := first
	for o.kind(head) == '@' && head < end {
		head = o.nextLine(head, end)
	}
	if head == end || o.language.declaration != nil && o.language.declaration(o, head, end) {
		return
	}
	body := o.nextLine(head, end)
	if set(" async local private ").has(o.word(head)) {
		head++
	}
	kind, defines := o.language.keywords[o.word(head)]
	name := head + 1
	for name+2 < body && (o.kind(name+1) == '.' || o.kind(name+1) == ':' && o.kind(name+3) == '(' && kind == Function) {
		name += 2
	}
	if defines && name < body && o.kind(name) == word {
		o.add(kind, first, name, end)
	}
	if !kind.Runs() {
		o.suite(body, end, (*outliner).indented)
	}
}
