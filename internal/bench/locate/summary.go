package locate

// Summary is the figures for one set of labels. All but the first two count labels that were measured.
type Summary struct {
	Set        string `json:"set"`
	Unmeasured int    `json:"unmeasured"`
	Labels     int    `json:"labels"`
	// WithStatement counts the labels whose requirement is a statement. The others are misses.
	WithStatement int `json:"with_statement"`
	// MedianLength is that of all the statements in the labels' documents, in bytes.
	MedianLength int  `json:"median_statement_length"`
	Speca        Hits `json:"speca"`
	BM25         Hits `json:"bm25"`
}

// Hits counts the labels whose function is among the first places.
type Hits struct {
	First int `json:"top_1"`
	Five  int `json:"top_5"`
	Ten   int `json:"top_10"`
}

// Summarize adds up what Measure gave.
func Summarize(set string, outcomes []Outcome, lengths []int) Summary {
	summary := Summary{Set: set}
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			summary.Unmeasured++
			continue
		}
		summary.Labels++
		if outcome.Statement != nil {
			summary.WithStatement++
		}
		summary.Speca.add(outcome.Rank)
		summary.BM25.add(outcome.Baseline)
	}
	if len(lengths) > 0 {
		summary.MedianLength = lengths[len(lengths)/2]
	}
	return summary
}

func (h *Hits) add(rank int) {
	for within, hits := range map[int]*int{1: &h.First, 5: &h.Five, Top: &h.Ten} {
		if 0 < rank && rank <= within {
			*hits++
		}
	}
}
