package natural

import "math"

func Count(counts map[int]int) (n int) {
	for _, c := range counts {
		n += c
	}
	return n
}

func Rest(xs []float64, n int) []float64 {
	if n > 7 {
		xs = xs[n-1:]
	}
	xs = xs[1:]
	xs[0] = 0
	return xs
}

func Outer(dst, xs []float64) {
	for i, x := range xs {
		dst[i] += math.Exp(-x) * 2
		for j, y := range xs {
			dst[i+j] += y
		}
	}
}
