package vector

import (
	"math"
	"slices"
)

// Euclidean returns the straight-line distance.
func Euclidean(x, y []float64) float64 {
	checkLen(len(x), len(y))
	var s float64
	for i := range x {
		d := x[i] - y[i]
		s += d * d
	}
	return math.Sqrt(s)
}

// Manhattan adds the absolute differences.
func Manhattan[T Number](x, y []T) (d T) {
	checkLen(len(x), len(y))
	for i, v := range x {
		d += max(v, y[i]) - min(v, y[i])
	}
	return d
}

// Chebyshev returns the largest absolute difference.
func Chebyshev(x, y []float64) (float64, error) {
	if len(x) != len(y) {
		return 0, ErrLength
	}
	var worst float64
	for i := range x {
		if d := math.Abs(x[i] - y[i]); d > worst {
			worst = d
		}
	}
	return worst, nil
}

// Hamming counts the places that differ.
func Hamming(x, y []int) int {
	checkLen(len(x), len(y))
	n := 0
	for i := range x {
		if x[i] != y[i] {
			n++
		}
	}
	return n
}

// Canberra adds the differences, each relative to the size of its pair.
func Canberra(x, y []float64) float64 {
	checkLen(len(x), len(y))
	var s float64
	for i, a := range x {
		size := math.Abs(a) + math.Abs(y[i])
		if size == 0 {
			continue
		}
		s += math.Abs(a-y[i]) / size
	}
	return s
}

// BrayCurtis returns the dissimilarity of two sets of abundances.
func BrayCurtis(x, y []float64) float64 { return Manhattan(x, y) / (NormL1(x) + NormL1(y)) }

// Cosine returns the cosine of the angle between x and y.
func Cosine(x, y []float64) float64 {
	checkLen(len(x), len(y))
	var xy, xx, yy float64
	for i := range x {
		xy += x[i] * y[i]
		xx += x[i] * x[i]
		yy += y[i] * y[i]
	}
	return xy / (math.Sqrt(xx) * math.Sqrt(yy))
}

// Jaccard returns the sum of the pairs' minima over that of their maxima.
func Jaccard(x, y []float64) float64 {
	checkLen(len(x), len(y))
	var both, either float64
	for i, v := range x {
		both += min(v, y[i])
		either += max(v, y[i])
	}
	if either == 0 {
		return 1
	}
	return both / either
}

// GaussianKernel returns a similarity that falls from 1 with distance.
func GaussianKernel(x, y []float64) float64 {
	d := Euclidean(x, y)
	return math.Exp(-d * d / 2)
}

// TimeWarp returns the cost of the best alignment of two series of any lengths.
func TimeWarp(x, y []float64) float64 {
	cost := slices.Repeat([]float64{math.Inf(1)}, len(y)+1)
	cost[0] = 0
	for _, a := range x {
		diagonal := cost[0]
		cost[0] = math.Inf(1)
		for j, b := range y {
			diagonal, cost[j+1] = cost[j+1], math.Abs(a-b)+min(diagonal, cost[j], cost[j+1])
		}
	}
	return cost[len(y)]
}

// Dominates reports whether x is nowhere below y and somewhere above it.
func Dominates(x, y []float64) bool {
	checkLen(len(x), len(y))
	above := false
	for i, v := range x {
		if v < y[i] {
			return false
		}
		above = above || v > y[i]
	}
	return above
}
