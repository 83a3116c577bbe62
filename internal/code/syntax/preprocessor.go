package syntax

import "strings"

// preprocessor keeps directives from upsetting the pairing of brackets. Every
// branch of an #if is read; but where the first leaves a bracket open or closes
// one, the others would do so again, so their brackets stay unpaired.
type preprocessor struct {
	inDirective bool
	hash        int   // the token that starts the directive
	floor       int   // open brackets that the directive cannot close
	conditions  []int // for each open #if, the open brackets at its start
	unpaired    int   // the depth of the #if whose later branches are unpaired, or 0
}

func (s *scanner) startDirective() {
	s.inDirective, s.hash, s.floor = true, len(s.tokens), len(s.open)
	s.emit(directive, s.at+1)
}

func (s *scanner) endDirective() {
	if !s.inDirective {
		return
	}
	s.tokens[s.hash].pair = int32(len(s.tokens) - 1)
	s.open, s.floor, s.inDirective = s.open[:s.floor], 0, false

	name, depth := s.word(s.hash+1), len(s.conditions)
	switch {
	case strings.HasPrefix(name, "if"):
		s.conditions = append(s.conditions, len(s.open))
	case depth == 0:
	case strings.HasPrefix(name, "el") && s.unpaired == 0 && s.conditions[depth-1] != len(s.open):
		s.unpaired = depth
	case name == "endif":
		if s.unpaired == depth {
			s.unpaired = 0
		}
		s.conditions = s.conditions[:depth-1]
	}
}

// macros finds every #define, inside functions too. One without parameters is a
// constant, unless it stands for nothing.
func (f *File) macros() []outline {
	var found []outline
	for i := range f.tokens {
		if f.tokens[i].kind != directive || f.word(i+1) != "define" || f.kind(i+2) != word || f.pair(i) <= i+2 {
			continue
		}
		macro := outline{kind: Constant, first: i, name: i + 2, value: i + 3, end: f.after(i)}
		if f.kind(i+3) == '(' && f.tokens[i+3].Start == f.tokens[i+2].End {
			macro.kind, macro.value = Macro, 0
		}
		found = append(found, macro)
	}
	return found
}
