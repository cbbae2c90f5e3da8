package vector

import (
	"math"
	"slices"
)

// Scaled returns k times x.
func Scaled(x []float64, k float64) []float64 {
	out := make([]float64, len(x))
	for i, v := range x {
		out[i] = k * v
	}
	return out
}

// SubTo writes x - y to dst.
func SubTo(dst, x, y []float64) {
	checkLen(len(x), len(y))
	checkLen(len(dst), len(x))
	for i := range dst {
		dst[i] = x[i] - y[i]
	}
}

// Axpy adds alpha times x to y in place.
func Axpy(alpha float32, x, y []float32) {
	checkLen(len(x), len(y))
	for i, v := range x {
		y[i] += alpha * v
	}
}

// Multiply returns the element-wise product.
func Multiply[S ~[]T, T Number](x, y S) S {
	checkLen(len(x), len(y))
	out := make(S, 0, len(x))
	for i := range x {
		out = append(out, x[i]*y[i])
	}
	return out
}

// Divide returns the element-wise quotient.
func Divide(x, y []float64) ([]float64, error) {
	if len(x) != len(y) {
		return nil, ErrLength
	}
	q := slices.Clone(x)
	for i, d := range y {
		q[i] /= d
	}
	return q, nil
}

// InvertInPlace replaces each element with its reciprocal.
func InvertInPlace(x []float64) {
	for i, v := range x {
		x[i] = 1 / v
	}
}

// Maximum returns the larger of each pair.
func Maximum(x, y []int) []int {
	checkLen(len(x), len(y))
	out := slices.Clone(x)
	for i, v := range y {
		if v > out[i] {
			out[i] = v
		}
	}
	return out
}

// Rectify replaces negative elements with zero in place.
func Rectify(x []float64) {
	for i := range x {
		if x[i] < 0 {
			x[i] = 0
		}
	}
}

func apply(x []float64, f func(float64) float64) []float64 {
	out := make([]float64, len(x))
	for i, v := range x {
		out[i] = f(v)
	}
	return out
}

// Roots returns the square roots.
func Roots(x []float64) []float64 { return apply(x, math.Sqrt) }

// Decay returns e to the power of minus each element.
func Decay(x []float64) []float64 { return apply(x, func(v float64) float64 { return math.Exp(-v) }) }

// Softmax returns the exponentials, scaled to sum to 1.
func Softmax(x []float64) []float64 {
	total := LogSumExp(x)
	p := make([]float64, len(x))
	for i := range p {
		p[i] = math.Exp(x[i] - total)
	}
	return p
}

// Shares returns each element as a fraction of the sum.
func Shares(x []float64) []float64 { return Scaled(x, 1/Sum(x)) }

// Rescale maps the range of x onto [0, 1]; constant data gives zeros.
func Rescale(x []float64) []float64 {
	lo, hi := MinMax(x)
	out := make([]float64, len(x))
	if lo == hi {
		return out
	}
	for i, v := range x {
		out[i] = (v - lo) / (hi - lo)
	}
	return out
}

// CumSum writes the running sums to dst and returns it.
func CumSum(dst, x []float64) []float64 {
	checkLen(len(dst), len(x))
	var s float64
	for i, v := range x {
		s += v
		dst[i] = s
	}
	return dst
}

// CumMax returns the running maxima.
func CumMax[T Number](x []T) []T {
	out := slices.Clone(x)
	for i := 1; i < len(out); i++ {
		out[i] = max(out[i], out[i-1])
	}
	return out
}
