package stats

import "math"

// Mean returns the arithmetic mean.
func Mean(x []float64) float64 { return total(x) / float64(len(x)) }

// MeanOf returns the mean, updated one value at a time so that no sum overflows.
func MeanOf[T ~int | ~float32 | ~float64](x []T) float64 {
	var m float64
	for i, v := range x {
		m += (float64(v) - m) / float64(i+1)
	}
	return m
}

// WeightedMean returns the mean; nil weights count equally.
func WeightedMean(x, weights []float64) float64 {
	if weights == nil {
		return Mean(x)
	}
	checkPaired(x, weights)
	var sum, mass float64
	for i, w := range weights {
		sum += w * x[i]
		mass += w
	}
	return sum / mass
}

// GeometricMean returns the nth root of the product of positive values.
func GeometricMean(x []float64) (float64, error) {
	if len(x) == 0 {
		return 0, ErrTooFew
	}
	var logs float64
	for _, v := range x {
		if v <= 0 {
			return 0, ErrDomain
		}
		logs += math.Log(v)
	}
	return math.Exp(logs / float64(len(x))), nil
}

// HarmonicMean returns the reciprocal of the mean reciprocal.
func HarmonicMean(x []float64) float64 {
	s := 0.0
	for i := 0; i < len(x); i++ {
		s += 1 / x[i]
	}
	return float64(len(x)) / s
}

// Median returns the middle value.
func Median(x []float64) float64 {
	s := sorted(x)
	n := len(s)
	if n%2 == 1 {
		return s[n/2]
	}
	return (s[n/2-1] + s[n/2]) / 2
}

// Quantile interpolates the value below which the fraction p of x lies.
func Quantile(x []float64, p float64) (float64, error) {
	if len(x) == 0 {
		return 0, ErrTooFew
	}
	if p < 0 || p > 1 || math.IsNaN(p) {
		return 0, ErrDomain
	}
	return interpolate(sorted(x), p), nil
}

func interpolate(s []float64, p float64) float64 {
	whole, frac := math.Modf(p * float64(len(s)-1))
	i := int(whole)
	if frac == 0 {
		return s[i]
	}
	return s[i] + frac*(s[i+1]-s[i])
}

// WeightedMedian returns the least value that has half the weight at or below it.
func WeightedMedian(x, weights []float64) float64 {
	checkPaired(x, weights)
	half, best := total(weights)/2, math.Inf(1)
	for _, v := range x {
		var below float64
		for j, u := range x {
			if u <= v {
				below += weights[j]
			}
		}
		if below >= half && v < best {
			best = v
		}
	}
	return best
}

// Mode returns the least of the commonest values.
func Mode(x []int) int {
	counts := map[int]int{}
	best := x[0]
	for _, v := range x {
		counts[v]++
		if counts[v] > counts[best] || counts[v] == counts[best] && v < best {
			best = v
		}
	}
	return best
}

// OlympicMean returns the mean without the smallest and the largest value.
func OlympicMean(x []float64) (float64, error) {
	if len(x) < 3 {
		return 0, ErrTooFew
	}
	return Mean(sorted(x)[1 : len(x)-1]), nil
}

// HodgesLehmann returns the median of the means of all pairs.
func HodgesLehmann(x []float64) float64 {
	var means []float64
	for i, a := range x {
		for _, b := range x[i:] {
			means = append(means, (a+b)/2)
		}
	}
	return Median(means)
}
