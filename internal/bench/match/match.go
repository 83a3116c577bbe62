// Package match decides which findings report a known fault, in three stages:
// the similarity of the texts, the code that both name, and a model's
// judgement of the pairs that are still in doubt.
package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"speca/internal/record"
)

// Item is a known fault or a finding.
type Item struct {
	ID    string
	Title string
	Text  string // the root cause, then the impact
	// Places may be empty, and each may lack its file, symbol or lines.
	Places []record.Location
}

func (i Item) prose() string { return strings.TrimSpace(i.Title + "\n" + i.Text) }

// Outcome is what became of a pair.
type Outcome int

// The outcomes, weakest first.
const (
	Different Outcome = iota
	Doubtful
	Same
)

// Pair is a known fault beside a finding, each by its index.
type Pair struct {
	Known, Found    int
	Cosine, Jaccard float64
	// InPlace is set if the finding cites code where the fault is known to be.
	InPlace bool
	Outcome Outcome
	// Basis says what decided, for the person who checks the match.
	Basis string

	decided bool // by a person or a model
}

// Matcher pairs findings with faults. The zero value compares by TF-IDF and settles no doubt.
type Matcher struct {
	Embedder *Embedder
	Judge    *Judge
	// Decided holds a person's word on pairs, by the ids of fault and finding.
	Decided map[[2]string]bool
}

// thresholds are cosines.
type thresholds struct {
	sure     float64 // a match by itself
	likely   float64 // a match if the identifiers overlap too
	inPlace  float64 // a match if the finding is at the fault's place
	doubtful float64 // worth a judgement
}

var (
	forWords      = thresholds{sure: 0.45, likely: 0.25, inPlace: 0.2, doubtful: 0.1}
	forEmbeddings = thresholds{sure: 0.88, likely: 0.75, inPlace: 0.7, doubtful: 0.45}
)

const (
	minJaccard = 0.1
	// shortlist is how many faults each finding is considered for, apart from those at its place.
	shortlist = 3
	// A fault that a finding resembles clearly less than another is not matched without a judgement.
	nearBest = 0.85
	// Nor is a finding that resembles a fault much less than the fault's best match does.
	outshone = 0.6
)

// Match returns the pairs that are the same or in doubt, surest first. A
// finding can match several faults, as a contest can accept one fault twice.
func (m Matcher) Match(ctx context.Context, known, found []Item) ([]Pair, error) {
	if len(known) == 0 || len(found) == 0 {
		return nil, nil
	}
	// Naming the faulty function says nothing about the root cause, so those names are not compared.
	ignored := map[string]bool{}
	for _, item := range known {
		for _, place := range item.Places {
			ignored[bare(place.Symbol)] = true
		}
	}
	var texts []string
	for _, item := range slices.Concat(known, found) {
		texts = append(texts, item.prose())
	}
	cosine, limits, err := m.similarity(ctx, texts, ignored)
	if err != nil {
		return nil, err
	}
	names := make([][]string, len(texts))
	for i, text := range texts {
		names[i] = identifiers(text, ignored)
	}

	var pairs []Pair
	row := make([]Pair, len(known))
	for f, finding := range found {
		for k, fault := range known {
			row[k] = Pair{Known: k, Found: f, Cosine: cosine(k, len(known)+f), InPlace: touches(fault.Places, finding.Places)}
		}
		slices.SortFunc(row, surestFirst)
		for rank, pair := range row {
			fault := known[pair.Known]
			if same, decided := m.Decided[[2]string{fault.ID, finding.ID}]; decided {
				pair.settle(same, "decided on the command line")
			} else if rank < shortlist || pair.InPlace {
				pair.Jaccard = jaccard(names[pair.Known], names[len(known)+f])
				pair.weigh(limits, row[0].Cosine, len(fault.Places) > 0)
			}
			if pair.Outcome != Different {
				pairs = append(pairs, pair)
			}
		}
	}
	doubtOutshone(pairs, limits)
	if m.Judge != nil {
		if err := m.Judge.settle(ctx, pairs, known, found); err != nil {
			return nil, err
		}
	}
	pairs = slices.DeleteFunc(pairs, func(pair Pair) bool { return pair.Outcome == Different })
	slices.SortStableFunc(pairs, surestFirst)
	return pairs, nil
}

func (m Matcher) similarity(ctx context.Context, texts []string, ignored map[string]bool) (func(i, j int) float64, thresholds, error) {
	if m.Embedder == nil {
		return tfidf(texts, ignored), forWords, nil
	}
	cosine, err := m.Embedder.compare(ctx, texts)
	return cosine, forEmbeddings, err
}

// weigh applies the first two stages. best is the finding's highest cosine with any fault.
func (p *Pair) weigh(limits thresholds, best float64, located bool) {
	p.Basis = fmt.Sprintf("text %.2f", p.Cosine)
	switch leads := p.Cosine >= nearBest*best; {
	case leads && (p.Cosine >= limits.sure || p.InPlace && p.Cosine >= limits.inPlace):
		p.Outcome = Same
	case leads && !located && p.Cosine >= limits.likely && p.Jaccard >= minJaccard:
		p.Outcome = Same
		p.Basis += fmt.Sprintf(", identifiers %.2f", p.Jaccard)
	case p.InPlace || p.Cosine >= limits.doubtful:
		p.Outcome = Doubtful
	}
	if p.InPlace {
		p.Basis += ", same place"
	}
}

// doubtOutshone puts the weak matches of a fault in doubt if it has a much
// stronger one, since a neighbouring fault shares its place and some of its words.
func doubtOutshone(pairs []Pair, limits thresholds) {
	best := map[int]float64{}
	for _, pair := range pairs {
		if pair.Outcome == Same {
			best[pair.Known] = max(best[pair.Known], pair.Cosine)
		}
	}
	for i, pair := range pairs {
		if pair.InPlace && !pair.decided && pair.Cosine < min(limits.sure, outshone*best[pair.Known]) {
			pairs[i].Outcome = Doubtful
		}
	}
}

func (p *Pair) settle(same bool, basis string) {
	p.Outcome, p.Basis, p.decided = Different, basis, true
	if same {
		p.Outcome = Same
	}
}

func surestFirst(a, b Pair) int {
	return cmp.Or(cmp.Compare(b.Outcome, a.Outcome), cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(a.Known, b.Known))
}

// touches reports whether any cited place is one of the known places.
func touches(known, cited []record.Location) bool {
	for _, a := range known {
		for _, b := range cited {
			sameSymbol := a.Symbol != "" && bare(a.Symbol) == bare(b.Symbol)
			sameLines := a.Lines.Start > 0 && a.Lines.Overlaps(b.Lines)
			if (a.File == "" || a.File == b.File) && (sameSymbol || sameLines) {
				return true
			}
		}
	}
	return false
}

// bare strips the type or module from a symbol.
func bare(symbol string) string { return symbol[strings.LastIndexAny(symbol, ".:")+1:] }
