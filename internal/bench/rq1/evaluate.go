package rq1

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"speca/internal/bench/match"
	"speca/internal/bench/metric"
	"speca/internal/bench/runs"
)

// Input is a contest, and the findings to measure against it.
type Input struct {
	Issues []Issue
	// Severities are those of the issues that recall counts.
	Severities []string
	Findings   []runs.Finding
	// Stored labels stand; the matchers label the other findings.
	Stored Stored
	// Valid matches against the issues that the contest paid for, and Rest what is left against the others.
	Valid, Rest match.Matcher
}

// Labelled is a finding and what it turned out to be.
type Labelled struct {
	runs.Finding
	Ruling
	Basis string
	// doubts are the issues that it may or may not report.
	doubts []string
}

// Evaluation is the outcome of RQ1.
type Evaluation struct {
	Issues   []Issue // those that recall counts
	Findings []Labelled
	// Agreement is nil without stored labels.
	Agreement *Agreement
}

// Evaluate labels every finding that reached the review.
func Evaluate(ctx context.Context, in Input) (*Evaluation, error) {
	e := &Evaluation{Issues: keep(in.Issues, func(issue Issue) bool { return slices.Contains(in.Severities, issue.Severity) })}
	if len(e.Issues) == 0 {
		return nil, errors.New("the ground truth has no issue of the severities that --severity-filter names")
	}
	var stored, open []*Labelled
	for _, f := range in.Findings {
		if !f.Withdrawn() {
			e.Findings = append(e.Findings, Labelled{Finding: f})
		}
	}
	for i := range e.Findings {
		f := &e.Findings[i]
		if ruling, ok := in.Stored.find(f.Finding); ok {
			f.Ruling, f.Basis = ruling, "stored label"
			stored = append(stored, f)
			if err := f.checkIssues(in.Issues); err != nil {
				return nil, err
			}
		} else {
			open = append(open, f)
		}
	}
	if len(in.Stored) > 0 && len(stored) == 0 {
		return nil, errors.New("the labels name none of these findings by repo and finding_id; are they of another run?")
	}
	err := label(ctx, open, in.Issues, in.Valid, in.Rest)
	if err == nil && len(stored) > 0 {
		e.Agreement, err = agree(ctx, stored, in.Issues)
	}
	return e, err
}

func (f Labelled) checkIssues(issues []Issue) error {
	for _, number := range f.Issues {
		if !slices.ContainsFunc(issues, func(issue Issue) bool { return issue.ID == number }) {
			return fmt.Errorf("%s is labelled with issue %q, which the ground truth lacks; put spaces between several numbers", f.ID, number)
		}
	}
	return nil
}

func label(ctx context.Context, findings []*Labelled, issues []Issue, valid, rest match.Matcher) error {
	paid := func(issue Issue) bool { return earns[issue.Severity] == TP }
	if err := labelFrom(ctx, findings, keep(issues, paid), valid); err != nil {
		return err
	}
	findings = keep(findings, func(f *Labelled) bool { return f.Label == "" })
	if err := labelFrom(ctx, findings, keep(issues, func(issue Issue) bool { return !paid(issue) }), rest); err != nil {
		return err
	}
	for _, f := range findings {
		if f.Label == "" {
			if f.Label = Unknown; !f.Survives() {
				f.Label = FPReview
			}
		}
	}
	return nil
}

// labelFrom gives each finding the label of the issue that it matches best.
func labelFrom(ctx context.Context, findings []*Labelled, issues []Issue, matcher match.Matcher) error {
	var known, found []match.Item
	for _, issue := range issues {
		known = append(known, issue.Item)
	}
	for _, f := range findings {
		found = append(found, f.Item)
	}
	pairs, err := matcher.Match(ctx, known, found)
	for _, pair := range pairs {
		f, issue := findings[pair.Found], issues[pair.Known]
		if pair.Outcome == match.Doubtful {
			f.doubts = append(f.doubts, issue.ID)
			continue
		}
		if f.Label == "" {
			f.Label, f.Basis = earns[issue.Severity], pair.Basis
		}
		f.Issues = append(f.Issues, issue.ID)
	}
	return err
}

// Agreement compares stored labels with those that the matcher gives without a model.
type Agreement struct {
	// Found is the share of stored (tp finding, issue) pairs that it matches, and
	// Shortlisted the share that it matches or would put to a model.
	Found, Shortlisted metric.Fraction
	// Right is the share of the findings that it labels tp whose stored label is tp.
	Right metric.Fraction
	// SameSide is agreement on tp or not; SameLabel on the label, where it gives one.
	SameSide, SameLabel metric.Fraction
}

func agree(ctx context.Context, stored []*Labelled, issues []Issue) (*Agreement, error) {
	guesses := make([]*Labelled, len(stored))
	for i, f := range stored {
		guesses[i] = &Labelled{Finding: f.Finding}
	}
	if err := label(ctx, guesses, issues, match.Matcher{}, match.Matcher{}); err != nil {
		return nil, err
	}
	var a Agreement
	for i, guess := range guesses {
		truth := stored[i]
		if truth.Label == TP {
			for _, issue := range truth.Issues {
				found := slices.Contains(guess.Issues, issue)
				a.Found.Add(found)
				a.Shortlisted.Add(found || slices.Contains(guess.doubts, issue))
			}
		}
		if guess.Label == TP {
			a.Right.Add(truth.Label == TP)
		}
		a.SameSide.Add((guess.Label == TP) == (truth.Label == TP))
		if len(guess.Issues) > 0 {
			a.SameLabel.Add(guess.Label == truth.Label)
		}
	}
	return &a, nil
}

// Figures are the measures of one set of findings.
type Figures struct {
	Findings int             `json:"findings"`
	Recall   metric.Fraction `json:"recall"`
	Strict   metric.Fraction `json:"strict_precision"`
	Useful   metric.Fraction `json:"confirmed_useful_precision"`
	Broad    metric.Fraction `json:"broad_precision"`
	// F1 is of recall and broad precision.
	F1 float64 `json:"f1"`
}

// Summary is an evaluation in figures.
type Summary struct {
	Before Figures `json:"before_review"`
	After  Figures `json:"after_review"`
}

// Summary measures the findings before and after review.
func (e *Evaluation) Summary() Summary {
	return Summary{e.measure(e.Findings), e.measure(e.survivors())}
}

func (e *Evaluation) survivors() []Labelled { return keep(e.Findings, Labelled.Survives) }

func (e *Evaluation) measure(findings []Labelled) Figures {
	figures := Figures{
		Findings: len(findings), Recall: recall(e.Issues, findings),
		Strict: metric.Share(findings, strict.holds), Useful: metric.Share(findings, useful.holds), Broad: metric.Share(findings, broad.holds),
	}
	figures.F1 = metric.F1(figures.Broad, figures.Recall)
	return figures
}

func recall(issues []Issue, findings []Labelled) metric.Fraction {
	return metric.Share(issues, func(issue Issue) bool { return slices.ContainsFunc(findings, issue.reportedBy) })
}

func (i Issue) reportedBy(f Labelled) bool { return f.Label == TP && slices.Contains(f.Issues, i.ID) }

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}
