package vector

import (
	"slices"
	"sort"
)

// Reverse reverses x in place.
func Reverse(x []float64) {
	for i, j := 0, len(x)-1; i < j; i, j = i+1, j-1 {
		x[i], x[j] = x[j], x[i]
	}
}

// Rotated returns x moved k places to the left, wrapping round.
func Rotated(x []float64, k int) []float64 {
	if len(x) == 0 {
		return nil
	}
	k = (k%len(x) + len(x)) % len(x)
	return slices.Concat(x[k:], x[:k])
}

// InsertionSort sorts x in place.
func InsertionSort(x []float64) {
	for i := 1; i < len(x); i++ {
		for j := i; j > 0 && x[j] < x[j-1]; j-- {
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}

// MergeSorted returns a sorted copy of x.
func MergeSorted(x []int) []int {
	if len(x) < 2 {
		return slices.Clone(x)
	}
	a, b := MergeSorted(x[:len(x)/2]), MergeSorted(x[len(x)/2:])
	var out []int
	for len(a) > 0 && len(b) > 0 {
		if b[0] < a[0] {
			out, b = append(out, b[0]), b[1:]
		} else {
			out, a = append(out, a[0]), a[1:]
		}
	}
	return slices.Concat(out, a, b)
}

// ArgSort returns the indices that put x in rising order.
func ArgSort(x []float64) []int {
	order := make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	sort.SliceStable(order, func(a, b int) bool { return x[order[a]] < x[order[b]] })
	return order
}

// Unique returns the different values in rising order.
func Unique(x []float64) []float64 { return slices.Compact(slices.Sorted(slices.Values(x))) }

// Positives returns the elements above zero.
func Positives(x []float64) (kept []float64) {
	for _, v := range x {
		if v > 0 {
			kept = append(kept, v)
		}
	}
	return kept
}

// Interleave alternates the elements of x and y.
func Interleave(x, y []float64) []float64 {
	checkLen(len(x), len(y))
	out := make([]float64, 2*len(x))
	for i := range x {
		out[2*i], out[2*i+1] = x[i], y[i]
	}
	return out
}
