// Package stats holds corpus functions of descriptive statistics and model fit.
// Samples of unequal length panic; too few values give an error, NaN or a panic.
package stats

import (
	"errors"
	"slices"
	"sort"
)

// ErrTooFew reports a sample too small for the statistic.
var ErrTooFew = errors.New("stats: too few values")

// ErrDomain reports a value for which the statistic is not defined.
var ErrDomain = errors.New("stats: value out of range")

func checkPaired(x, y []float64) {
	if len(x) != len(y) {
		panic("stats: lengths differ")
	}
}

func sorted(x []float64) []float64 {
	s := slices.Clone(x)
	sort.Float64s(s)
	return s
}

func total(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum
}
