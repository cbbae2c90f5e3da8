package stats

import (
	"math"
	"slices"
)

// A Sample is a set of observations.
type Sample []float64

// A Summary describes a Sample.
type Summary struct{ Min, Median, Max float64 }

// Summarize returns the extremes and the median.
func (s Sample) Summarize() (Summary, error) {
	if len(s) == 0 {
		return Summary{}, ErrTooFew
	}
	return Summary{slices.Min(s), Median(s), slices.Max(s)}, nil
}

// Range returns the distance between the extremes.
func (s Sample) Range() float64 { return slices.Max(s) - slices.Min(s) }

// Evenness returns the smallest value over the largest.
func (s Sample) Evenness() float64 {
	ordered := sorted(s)
	return ordered[0] / ordered[len(s)-1]
}

// Rate estimates the rate of events from the waits between them.
func (s Sample) Rate() float64 { return float64(len(s)) / total(s) }

// NormalLogLikelihood returns the log density of s under the standard normal law.
func (s Sample) NormalLogLikelihood() (ll float64) {
	for _, v := range s {
		ll -= (v*v + math.Log(2*math.Pi)) / 2
	}
	return ll
}

// Jackknife returns the mean with each value left out in turn.
func (s Sample) Jackknife() Sample {
	means := make(Sample, len(s))
	for i := range s {
		means[i] = (total(s[:i]) + total(s[i+1:])) / float64(len(s)-1)
	}
	return means
}
