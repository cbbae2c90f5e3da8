// Package signal holds corpus functions on series, where order matters:
// filters, transforms, polynomials and returns.
// A series too short for an answer gives an error, NaN or a panic.
package signal

import (
	"errors"
	"math"
	"slices"
)

// ErrWindow reports a window that is empty or longer than the series.
var ErrWindow = errors.New("signal: bad window")

// Diff returns the steps between neighbours.
func Diff(x []float64) (steps []float64) {
	for i := 1; i < len(x); i++ {
		steps = append(steps, x[i]-x[i-1])
	}
	return steps
}

// Curvature returns the second differences.
func Curvature(x []float64) []float64 { return Diff(Diff(x)) }

// MovingAverage returns the mean of each full window.
func MovingAverage(x []float64, window int) ([]float64, error) {
	if window < 1 || window > len(x) {
		return nil, ErrWindow
	}
	out := make([]float64, len(x)-window+1)
	for i := range out {
		for _, v := range x[i : i+window] {
			out[i] += v
		}
		out[i] /= float64(window)
	}
	return out, nil
}

// Smooth applies in place an exponential filter that gives each new value a quarter of the weight.
func Smooth(x []float32) {
	for i := 1; i < len(x); i++ {
		x[i] = 0.25*x[i] + 0.75*x[i-1]
	}
}

// Despike replaces each inner value with the median of it and its neighbours, in a copy.
func Despike(x []float64) []float64 {
	out := slices.Clone(x)
	for i := 1; i+1 < len(x); i++ {
		a, b, c := x[i-1], x[i], x[i+1]
		out[i] = max(min(a, b), min(max(a, b), c))
	}
	return out
}

// Convolve returns the full convolution.
func Convolve(x, y []float64) []float64 {
	if len(x) == 0 || len(y) == 0 {
		return nil
	}
	out := make([]float64, len(x)+len(y)-1)
	for i, a := range x {
		for j, b := range y {
			out[i+j] += a * b
		}
	}
	return out
}

// Decimate keeps every second value.
func Decimate[T ~int | ~float64](x []T) []T {
	var out []T
	for i := 0; i < len(x); i += 2 {
		out = append(out, x[i])
	}
	return out
}

// Upsample puts the mean of each two neighbours between them.
func Upsample(x []float64) (out []float64) {
	for i, v := range x {
		if i > 0 {
			out = append(out, (x[i-1]+v)/2)
		}
		out = append(out, v)
	}
	return out
}

// Hann tapers x in place with a raised cosine.
func Hann(x []float64) {
	if len(x) < 2 {
		return
	}
	for i := range x {
		s := math.Sin(math.Pi * float64(i) / float64(len(x)-1))
		x[i] *= s * s
	}
}

// DeltaEncode replaces each value but the first with its step, in place.
func DeltaEncode(x []int) {
	for i := len(x) - 1; i > 0; i-- {
		x[i] -= x[i-1]
	}
}

// DeltaDecode undoes DeltaEncode in place.
func DeltaDecode(x []int) {
	sum := 0
	for i, step := range x {
		sum += step
		x[i] = sum
	}
}
