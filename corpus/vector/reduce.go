package vector

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Sum adds the elements.
func Sum[T Number](x []T) T {
	var s T
	for _, v := range x {
		s += v
	}
	return s
}

// KahanSum adds the elements, carrying the rounding error along.
func KahanSum(x []float64) float64 {
	var sum, lost float64
	for i := 0; i < len(x); i++ {
		term := x[i] - lost
		next := sum + term
		lost = (next - sum) - term
		sum = next
	}
	return sum
}

// PairwiseSum adds the two halves recursively.
func PairwiseSum(x []float64) float64 {
	switch len(x) {
	case 0:
		return 0
	case 1:
		return x[0]
	}
	return PairwiseSum(x[:len(x)/2]) + PairwiseSum(x[len(x)/2:])
}

// AlternatingSum returns x[0] - x[1] + x[2] and so on.
func AlternatingSum(x []float64) float64 {
	sum, sign := 0.0, 1.0
	for _, v := range x {
		sum += sign * v
		sign = -sign
	}
	return sum
}

// Product multiplies the elements.
func Product(x ...float64) float64 {
	p := 1.0
	for _, v := range x {
		p *= v
	}
	return p
}

// ReciprocalSum adds the reciprocals.
func ReciprocalSum(x []float64) (sum float64) {
	for _, v := range x {
		sum += 1 / v
	}
	return sum
}

// Dot returns the inner product.
func Dot(x, y []float64) float64 {
	checkLen(len(x), len(y))
	var s float64
	for i, v := range x {
		s += v * y[i]
	}
	return s
}

// Dot32 returns the inner product, two elements at a time.
func Dot32(x, y []float32) float32 {
	checkLen(len(x), len(y))
	var even, odd float32
	for ; len(x) >= 2; x, y = x[2:], y[2:] {
		even += x[0] * y[0]
		odd += x[1] * y[1]
	}
	if len(x) == 1 {
		even += x[0] * y[0]
	}
	return even + odd
}

// NormL1 adds the magnitudes.
func NormL1(x []float64) float64 {
	s := 0.0
	for _, v := range x {
		if v < 0 {
			s -= v
		} else {
			s += v
		}
	}
	return s
}

// NormMax returns the largest magnitude.
func NormMax(x []float32) (m float32) {
	for _, v := range x {
		m = max(m, v, -v)
	}
	return m
}

// LogSumExp returns the logarithm of the sum of exponentials, without overflow.
func LogSumExp(x []float64) float64 {
	top := slices.Max(x)
	if math.IsInf(top, 0) {
		return top
	}
	var s float64
	for _, v := range x {
		s += math.Exp(v - top)
	}
	return top + math.Log(s)
}

// Min returns the smallest element.
func Min[T Number](x []T) T {
	least := x[0]
	for _, v := range x[1:] {
		if v < least {
			least = v
		}
	}
	return least
}

// MinMax returns the smallest and the largest element.
func MinMax(x []float64) (lo, hi float64) {
	lo, hi = x[0], x[0]
	for _, v := range x {
		lo, hi = math.Min(lo, v), math.Max(hi, v)
	}
	return lo, hi
}

// SecondLargest returns the runner-up, counting ties.
func SecondLargest(x []int) int {
	first, second := max(x[0], x[1]), min(x[0], x[1])
	for _, v := range x[2:] {
		switch {
		case v > first:
			first, second = v, first
		case v > second:
			second = v
		}
	}
	return second
}

// ArgMin returns the index of the first smallest element, or -1.
func ArgMin(x []float64) int {
	at := -1
	for i, v := range x {
		if at < 0 || v < x[at] {
			at = i
		}
	}
	return at
}

// ArgMax returns the index of the first largest element.
func ArgMax(x []int) int { return slices.Index(x, slices.Max(x)) }

// Nearest returns the first element closest to target.
func Nearest(x []float64, target float64) float64 {
	return slices.MinFunc(x, func(a, b float64) int { return cmp.Compare(math.Abs(a-target), math.Abs(b-target)) })
}

// CountAbove counts the elements greater than limit.
func CountAbove(x []float64, limit float64) (n int) {
	for _, v := range x {
		if v > limit {
			n++
		}
	}
	return n
}

// CountDistinct counts the different values.
func CountDistinct(x []int) int {
	seen := map[int]bool{}
	for _, v := range x {
		seen[v] = true
	}
	return len(seen)
}

// Inversions counts the pairs that are out of order.
func Inversions(x []float64) int {
	n := 0
	for i := range x {
		for j := i + 1; j < len(x); j++ {
			if x[i] > x[j] {
				n++
			}
		}
	}
	return n
}

// IsIncreasing reports whether every element exceeds the one before.
func IsIncreasing(x []float64) bool {
	for i := 1; i < len(x); i++ {
		if x[i] <= x[i-1] {
			return false
		}
	}
	return true
}

// AnyNegative reports whether an element is below zero.
func AnyNegative(x []float64) bool {
	return slices.ContainsFunc(x, func(v float64) bool { return v < 0 })
}

// MaxSubarray returns the largest sum of a non-empty run of elements.
func MaxSubarray(x []int) int {
	best, run := x[0], x[0]
	for _, v := range x[1:] {
		run = max(v, run+v)
		best = max(best, run)
	}
	return best
}

// LongestRise returns the length of the longest increasing subsequence.
func LongestRise(x []float64) int {
	var tails []float64
	for _, v := range x {
		if i := sort.SearchFloat64s(tails, v); i == len(tails) {
			tails = append(tails, v)
		} else {
			tails[i] = v
		}
	}
	return len(tails)
}

// Horner evaluates at t the polynomial whose constant term comes first.
func Horner(coef []float64, t float64) float64 {
	var v float64
	for i := len(coef) - 1; i >= 0; i-- {
		v = v*t + coef[i]
	}
	return v
}
