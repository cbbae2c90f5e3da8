package stats

import (
	"math"
	"sort"
)

// Variance returns the unbiased sample variance.
func Variance(x []float64) float64 {
	m := Mean(x)
	var ss float64
	for _, v := range x {
		ss += (v - m) * (v - m)
	}
	return ss / float64(max(len(x)-1, 0))
}

// StdDev returns the sample standard deviation.
func StdDev(x []float64) float64 { return math.Sqrt(Variance(x)) }

// Welford returns the mean and population variance in one pass.
func Welford(x []float32) (mean, variance float32) {
	var n, ss float32
	for _, v := range x {
		n++
		d := v - mean
		mean += d / n
		ss += d * (v - mean)
	}
	return mean, ss / n
}

// WeightedVariance returns the population variance under weights.
func WeightedVariance(x, weights []float64) float64 {
	checkPaired(x, weights)
	m := WeightedMean(x, weights)
	var ss float64
	for i, v := range x {
		ss += weights[i] * (v - m) * (v - m)
	}
	return ss / total(weights)
}

// Precision returns the reciprocal of the variance.
func Precision(x []float64) float64 { return 1 / Variance(x) }

// Variation returns the standard deviation relative to the mean.
func Variation(x []float64) float64 { return StdDev(x) / Mean(x) }

// IQR returns the distance between the quartiles.
func IQR(x []float64) float64 {
	s := sorted(x)
	return interpolate(s, 0.75) - interpolate(s, 0.25)
}

// MAD returns the median distance from the median.
func MAD(x []float64) float64 {
	m := Median(x)
	dist := make([]float64, len(x))
	for i, v := range x {
		dist[i] = math.Abs(v - m)
	}
	return Median(dist)
}

// Moment returns the central moment of the given order.
func Moment(x []float64, order int) float64 {
	m, s := Mean(x), 0.0
	for _, v := range x {
		s += math.Pow(v-m, float64(order))
	}
	return s / float64(len(x))
}

// Skewness returns the population skewness.
func Skewness(x []float64) float64 { return Moment(x, 3) / math.Pow(Moment(x, 2), 1.5) }

// Kurtosis returns the population excess kurtosis.
func Kurtosis(x []float64) float64 {
	m := Mean(x)
	var second, fourth float64
	for _, v := range x {
		sq := (v - m) * (v - m)
		second += sq
		fourth += sq * sq
	}
	return float64(len(x))*fourth/(second*second) - 3
}

// Gini returns the inequality of non-negative amounts.
func Gini(x []float64) float64 {
	var gaps float64
	for i, a := range x {
		for _, b := range x[:i] {
			gaps += math.Abs(a - b)
		}
	}
	return gaps / (float64(len(x)) * total(x))
}

// Entropy returns the bits of information in non-negative counts.
func Entropy(counts []float64) (h float64) {
	n := total(counts)
	for _, c := range counts {
		if c != 0 {
			h -= c / n * math.Log2(c/n)
		}
	}
	return h
}

// Herfindahl returns the sum of the squared shares.
func Herfindahl(x []int) float64 {
	var sum, squares float64
	for _, v := range x {
		f := float64(v)
		sum += f
		squares += f * f
	}
	return squares / (sum * sum)
}

// Center subtracts the mean in place.
func Center(x []float64) {
	m := Mean(x)
	for i := range x {
		x[i] -= m
	}
}

// ZScores returns each value's distance from the mean in standard deviations.
func ZScores(x []float64) ([]float64, error) {
	if len(x) < 2 {
		return nil, ErrTooFew
	}
	m, sd := Mean(x), StdDev(x)
	if sd == 0 {
		return nil, ErrDomain
	}
	var z []float64
	for _, v := range x {
		z = append(z, (v-m)/sd)
	}
	return z, nil
}

// Ranks numbers the values from 1 in rising order; ties share their mean rank.
func Ranks(x []float64) []float64 {
	ranks := make([]float64, len(x))
	for i, v := range x {
		ranks[i] = 0.5
		for _, u := range x {
			if u < v {
				ranks[i]++
			} else if u == v {
				ranks[i] += 0.5
			}
		}
	}
	return ranks
}

// ECDF returns the fraction of x at or below q.
func ECDF(x []float64, q float64) float64 {
	s := sorted(x)
	return float64(sort.Search(len(s), func(i int) bool { return s[i] > q })) / float64(len(s))
}
