package signal

import (
	"math"
	"slices"
)

// RMS returns the root of the mean square.
func RMS(x []float64) float64 {
	var s float64
	for _, v := range x {
		s += v * v
	}
	return math.Sqrt(s / float64(len(x)))
}

// Crest returns the peak magnitude over the RMS.
func Crest(x []float64) float64 { return max(slices.Max(x), -slices.Min(x)) / RMS(x) }

// SNR returns the ratio of signal to noise in decibels.
func SNR(signal, noise []float64) float64 { return 20 * math.Log10(RMS(signal)/RMS(noise)) }

// TotalVariation adds the sizes of the steps.
func TotalVariation(x []float64) (tv float64) {
	for _, d := range Diff(x) {
		tv += math.Abs(d)
	}
	return tv
}

// ZeroCrossings counts the changes between negative and non-negative.
func ZeroCrossings(x []float32) (n int) {
	for i := 1; i < len(x); i++ {
		if (x[i] < 0) != (x[i-1] < 0) {
			n++
		}
	}
	return n
}

// Peaks returns the indices of the values above both neighbours.
func Peaks(x []float64) (at []int) {
	for i := 1; i < len(x)-1; i++ {
		if x[i] > x[i-1] && x[i] > x[i+1] {
			at = append(at, i)
		}
	}
	return at
}

// Trapezoid integrates samples one unit apart.
func Trapezoid(x []float64) float64 {
	var area float64
	for i := 1; i < len(x); i++ {
		area += x[i-1] + x[i]
	}
	return area / 2
}

// Centroid returns the index on which the magnitudes balance.
func Centroid(x []float64) float64 {
	var moment, mass float64
	for i, v := range x {
		moment += float64(i) * math.Abs(v)
		mass += math.Abs(v)
	}
	return moment / mass
}

// Autocovariance returns the sum of the products of values lag apart, about the mean, over the length.
func Autocovariance(x []float64, lag int) float64 {
	n := float64(len(x))
	var mean, s float64
	for _, v := range x {
		mean += v / n
	}
	for i, v := range x[lag:] {
		s += (v - mean) * (x[i] - mean)
	}
	return s / n
}

// DurbinWatson returns the statistic for serial correlation in residuals.
func DurbinWatson(x []float64) float64 {
	var steps, squares float64
	for i, v := range x {
		squares += v * v
		if i > 0 {
			steps += (v - x[i-1]) * (v - x[i-1])
		}
	}
	return steps / squares
}

// Returns gives the relative change from each price to the next.
func Returns(prices []float64) []float64 {
	r := Diff(prices)
	for i := range r {
		r[i] /= prices[i]
	}
	return r
}

// Growth returns the compound rate of change a step.
func Growth(prices []float64) float64 {
	last := len(prices) - 1
	return math.Pow(prices[last]/prices[0], 1/float64(last)) - 1
}

// Drawdown returns the largest fall from an earlier peak, as a fraction of it.
func Drawdown(prices []float64) (worst float64) {
	peak := math.Inf(-1)
	for _, p := range prices {
		if p > peak {
			peak = p
		} else if fall := (peak - p) / peak; fall > worst {
			worst = fall
		}
	}
	return worst
}

// PresentValue discounts yearly cash flows, the first of which is due now.
func PresentValue(flows []float64, rate float64) float64 {
	if len(flows) == 0 {
		return 0
	}
	return flows[0] + PresentValue(flows[1:], rate)/(1+rate)
}
