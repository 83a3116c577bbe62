// Package locate measures how well the ranking finds the code for labelled requirements.
package locate

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"speca/internal/code"
	"speca/internal/phase/discover"
	"speca/internal/phase/resolve"
	"speca/internal/record"
	"speca/internal/target"
)

// Top is how many places are looked at.
const Top = 10

// Options say where the material is.
type Options struct {
	// Specs is the directory that the labels' specifications are relative to.
	Specs string
	// Mirrors is a directory of git repositories. If it is empty, repositories are cloned.
	Mirrors string
	// CacheDir keeps clones, exported trees and indexes.
	CacheDir string
}

// Outcome is how one label fared.
type Outcome struct {
	Label
	// Statement is the one that says the requirement, or nil if none does.
	Statement *record.Statement
	// Rank and Baseline are the place of the right function in speca's ranking and
	// in plain BM25's, from 1; they are 0 if it is not among the first Top.
	Rank, Baseline int
	// Err says why the label could not be measured.
	Err error
}

// Measure ranks the code for each label, as `speca trace` does with the label's document.
// It also gives the length, in bytes, of every statement of those documents.
func Measure(ctx context.Context, labels []Label, options Options) (outcomes []Outcome, lengths []int) {
	outcomes = make([]Outcome, len(labels))
	specs := map[string]*record.Specification{}
	var (
		tree   Tree
		opened *subject
		err    error
	)
	for i, label := range labels {
		if i == 0 || label.Tree != tree {
			tree = label.Tree
			opened, err = open(ctx, tree, options)
		}
		outcomes[i] = Outcome{Label: label, Err: err}
		if err == nil && specs[label.Spec] == nil {
			specs[label.Spec], outcomes[i].Err = readSpec(ctx, filepath.Join(options.Specs, label.Spec))
		}
		if outcomes[i].Err == nil {
			outcomes[i] = opened.measure(label, specs[label.Spec])
		}
	}
	for _, spec := range specs {
		if spec != nil {
			for _, statement := range spec.Statements() {
				lengths = append(lengths, len(statement.Quote))
			}
		}
	}
	slices.Sort(lengths)
	return outcomes, lengths
}

func readSpec(ctx context.Context, file string) (*record.Specification, error) {
	spec, err := discover.Run(ctx, discover.Options{Sources: []string{file}}, nil)
	if err != nil {
		return nil, err
	}
	return &spec, nil
}

// subject is a tree that is being measured.
type subject struct {
	index    *code.Index
	baseline *bm25
	traces   map[*record.Specification][]resolve.Link
}

func open(ctx context.Context, tree Tree, options Options) (*subject, error) {
	dir, err := tree.export(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("%s at %.10s: %w", tree.Repo, tree.Commit, err)
	}
	files, err := target.Open(ctx, target.Options{Repo: dir, CacheDir: options.CacheDir})
	if err != nil {
		return nil, err
	}
	index, err := code.Build(ctx, files, code.Options{CacheDir: options.CacheDir})
	if err != nil {
		return nil, err
	}
	return &subject{index, newBM25(index), map[*record.Specification][]resolve.Link{}}, nil
}

func (s *subject) measure(label Label, spec *record.Specification) Outcome {
	outcome := Outcome{Label: label, Statement: label.StatementIn(spec)}
	query := label.Requirement
	if outcome.Statement != nil {
		if s.traces[spec] == nil {
			s.traces[spec] = resolve.New(s.index, spec, record.Scope{}).Trace(Top)
		}
		links := s.traces[spec]
		link := links[slices.IndexFunc(links, func(link resolve.Link) bool { return link.Statement == outcome.Statement })]
		outcome.Rank = label.RankIn(link.Locations)
		if query == "" {
			query = outcome.Statement.Quote
		}
	}
	outcome.Baseline = label.RankIn(s.baseline.search(label.Name + " " + query))
	return outcome
}
