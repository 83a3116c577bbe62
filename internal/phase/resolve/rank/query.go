package rank

import (
	"path"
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

// question is a query as terms.
type question struct {
	text, name, near, lead []count
	context                *context
}

// context is what the statements of one section share.
type context struct {
	heading, text, citation []count
}

// questions holds a batch of queries as terms.
type questions struct {
	*vocabulary
	list []question
	// sections counts the sections of the specification, and having those that have each term.
	sections int
	having   []int
}

func newQuestions(spec *record.Specification, queries []Query) *questions {
	q := &questions{vocabulary: newVocabulary(), list: make([]question, len(queries))}
	s := q.reader(true)
	contexts := map[*record.Section]*context{nil: {}}
	paragraphs := map[string][]count{}
	for i, query := range queries {
		section, statement := query.Section, query.Statement
		if statement == nil {
			q.list[i] = question{text: s.count(query.Words), context: contexts[nil]}
			continue
		}
		if contexts[section] == nil {
			contexts[section] = &context{
				heading:  s.count(section.Heading),
				text:     s.count(section.Text),
				citation: s.count(citations(statement.Spec, section.Number)...),
			}
		}
		near := paragraph(section, statement)
		if paragraphs[near] == nil {
			paragraphs[near] = s.count(near)
		}
		q.list[i] = question{
			text: s.count(statement.Quote, query.Words), name: s.count(statement.Name),
			near: paragraphs[near], lead: s.count(statement.LeadIn), context: contexts[section],
		}
	}
	q.abbreviate(s)

	s = q.reader(false)
	q.having = make([]int, len(q.worth))
	for _, section := range spec.Sections() {
		q.sections++
		for _, c := range s.count(section.Heading, section.Text) {
			q.having[c.term]++
		}
	}
	return q
}

// paragraph gives the lines of a section that a statement stands in.
func paragraph(section *record.Section, statement *record.Statement) string {
	start := min(statement.Offset, len(section.Text))
	end := min(start+len(statement.Quote), len(section.Text))
	rest, _, _ := strings.Cut(section.Text[end:], "\n")
	return section.Text[strings.LastIndexByte(section.Text[:start], '\n')+1 : end+len(rest)]
}

// citations lists how a comment may cite a section.
func citations(document, number string) []string {
	if number == "" {
		return nil
	}
	name := strings.TrimSuffix(path.Base(document), path.Ext(document))
	return []string{name + " section " + number}
}

// weigh turns the counts of a piece of a query into weights: a term counts for more
// the rarer it is in the code, and in the specification. Long pieces are scaled down.
func (q *questions) weigh(weights, piece []count, in *corpus) []count {
	weights = weights[:0]
	var sum float32
	sp, qtf, ip, ab, sy := W["specidf"], W["qtf"], W["idfp"], W["abbr"], W["syn"]
	for _, c := range piece {
		own := q.worth[c.term] * pow(c.n, qtf) * pow(rarity(q.having[c.term], q.sections+1)/rarity(0, q.sections+1), sp)
		if len(in.bodies[c.term]) > 0 {
			w := own * pow(in.rarity(c.term), ip)
			weights = append(weights, count{c.term, w})
			sum += w
		}
		for _, short := range q.short[c.term] {
			if len(in.bodies[short]) > 0 && ab > 0 {
				weights = append(weights, count{short, ab * own * in.rarity(short)})
			}
		}
		for _, short := range q.alike[c.term] {
			if len(in.bodies[short]) > 0 && sy > 0 {
				weights = append(weights, count{short, sy * own * in.rarity(short)})
			}
		}
	}
	scale := 1 / pow(max(sum, 10), W["norm"])
	for i := range weights {
		weights[i].n *= scale
	}
	return weights
}
