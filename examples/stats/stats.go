// Package stats is a small statistics package with three faults that its
// tests do not notice. Run "metamorph check ./examples/stats" to find them.
package stats

import (
	"math"
	"slices"
)

// Mean returns the arithmetic mean of xs.
func Mean(xs []float64) float64 {
	sum := 0.0
	for _, x := range xs {
		sum += x
	}
	return sum / float64(len(xs))
}

// Max returns the largest of xs.
func Max(xs []float64) float64 {
	largest := 0.0
	for _, x := range xs {
		largest = math.Max(largest, x)
	}
	return largest
}

// Variance returns the population variance of xs.
func Variance(xs []float64) float64 {
	squares := 0.0
	for _, x := range xs {
		squares += x * x
	}
	mean := Mean(xs)
	return squares/float64(len(xs)) - mean*mean
}

// Median returns the middle value of xs, or NaN if there is none.
func Median(xs []float64) float64 {
	n := len(xs)
	if n == 0 {
		return math.NaN()
	}
	slices.Sort(xs)
	return (xs[(n-1)/2] + xs[n/2]) / 2
}

// Dot returns the dot product of xs and ys.
func Dot(xs, ys []float64) float64 {
	if len(xs) != len(ys) {
		panic("stats: lengths differ")
	}
	sum := 0.0
	for i, x := range xs {
		sum += x * ys[i]
	}
	return sum
}
