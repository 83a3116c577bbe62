package rank

import (
	"slices"
	"strings"

	"speca/internal/record"
)

// Query is something to find the code for.
type Query struct {
	// Passage is empty where no statement says it.
	record.Passage
	// Words adds to the statement, or stands in for it.
	Words string
}

// question is a query as pieces of terms.
type question struct {
	text, defined, leadIn, neighbours, heading, parents []weighted
	// name is what the statement defines, if code is likely to call it the same.
	name string
	// section is the number that a comment may cite.
	section string
}

func (v *vocabulary) question(query Query) question {
	section, statement := query.Section, query.Statement
	if statement == nil {
		return question{text: v.piece(query.Words)}
	}
	q := question{
		text:       v.piece(statement.Quote, query.Words),
		defined:    v.piece(statement.Name),
		leadIn:     v.piece(statement.LeadIn),
		neighbours: v.piece(neighbours(section.Text, statement)...),
		heading:    v.piece(section.Heading),
		parents:    v.piece(section.Parents...),
		section:    section.Number,
	}
	if statement.Form != record.Grammar {
		q.name = statement.Name
	}
	return q
}

// neighbours gives the whole words just before and just after a statement.
func neighbours(text string, statement *record.Statement) []string {
	start := min(statement.Offset, len(text))
	end := min(start+len(statement.Quote), len(text))
	before, after := text[:start], text[end:]
	if len(before) > bytesBefore {
		_, before, _ = strings.Cut(before[len(before)-bytesBefore:], " ")
	}
	if len(after) > bytesAfter {
		after = after[:strings.LastIndexByte(after[:bytesAfter], ' ')+1]
	}
	return []string{before, after}
}

// weigh fits a piece to a corpus: a term counts for more the rarer it is in the
// code, and a long piece is scaled down, so that it does not drown the others.
func (c *corpus) weigh(to, piece []weighted) []weighted {
	const least = 10 // so that a piece of common words is not scaled up
	to = slices.Grow(to[:0], len(piece))
	var sum float32
	for _, w := range piece {
		if w.weight *= c.rarity[w.term]; w.weight > 0 {
			to, sum = append(to, w), sum+w.weight
		}
	}
	scale := 1 / pow(max(sum, least), lengthPower)
	for i := range to {
		to[i].weight *= scale
	}
	return to
}
