// Package metric holds the arithmetic that every benchmark shares.
package metric

import "fmt"

// Fraction is a share that remembers what it was counted from.
type Fraction struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

// Share counts the items for which counts is true.
func Share[T any](items []T, counts func(T) bool) Fraction {
	var share Fraction
	for _, item := range items {
		share.Add(counts(item))
	}
	return share
}

// Add enters one more item.
func (f *Fraction) Add(counts bool) {
	f.Of++
	if counts {
		f.Count++
	}
}

// Percent is 0 for a share of nothing.
func (f Fraction) Percent() float64 {
	if f.Of == 0 {
		return 0
	}
	return 100 * float64(f.Count) / float64(f.Of)
}

// String gives "19/72 (26.4%)", and no percentage for a share of nothing.
func (f Fraction) String() string {
	if f.Of == 0 {
		return "0/0"
	}
	return fmt.Sprintf("%d/%d (%.1f%%)", f.Count, f.Of, f.Percent())
}

// F1 is the harmonic mean of precision and recall, from 0 to 1.
func F1(precision, recall Fraction) float64 {
	p, r := precision.Percent(), recall.Percent()
	if p+r == 0 {
		return 0
	}
	return 2 * p * r / (p + r) / 100
}
