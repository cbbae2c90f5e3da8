package stats

import (
	"cmp"
	"math"
	"slices"
)

// Covariance returns the unbiased sample covariance.
func Covariance(x, y []float64) float64 {
	checkPaired(x, y)
	mx, my := Mean(x), Mean(y)
	var s float64
	for i := range x {
		s += (x[i] - mx) * (y[i] - my)
	}
	return s / float64(max(len(x)-1, 0))
}

// Pearson returns the linear correlation.
func Pearson(x, y []float64) float64 { return Covariance(x, y) / (StdDev(x) * StdDev(y)) }

// Spearman returns the correlation of the ranks.
func Spearman(x, y []float64) float64 { return Pearson(Ranks(x), Ranks(y)) }

// Kendall returns concordant minus discordant pairs, as a fraction of all pairs.
func Kendall(x, y []float64) float64 {
	checkPaired(x, y)
	score, pairs := 0, 0
	for i := range x {
		for j := range i {
			score += cmp.Compare(x[i], x[j]) * cmp.Compare(y[i], y[j])
			pairs++
		}
	}
	return float64(score) / float64(pairs)
}

// FitLine returns the least-squares line of y on x.
func FitLine(x, y []float64) (slope, intercept float64, err error) {
	if len(x) < 2 {
		return 0, 0, ErrTooFew
	}
	v := Variance(x)
	if v == 0 {
		return 0, 0, ErrDomain
	}
	slope = Covariance(x, y) / v
	return slope, Mean(y) - slope*Mean(x), nil
}

// MSE returns the mean squared error.
func MSE(actual, predicted []float64) float64 {
	checkPaired(actual, predicted)
	var s float64
	for i, a := range actual {
		miss := a - predicted[i]
		s += miss * miss
	}
	return s / float64(len(actual))
}

// MAPE returns the mean error relative to the actual values, in percent.
func MAPE(actual, predicted []float64) (float64, error) {
	checkPaired(actual, predicted)
	var s float64
	for i, a := range actual {
		if a == 0 {
			return 0, ErrDomain
		}
		s += math.Abs((a - predicted[i]) / a)
	}
	return 100 * s / float64(len(actual)), nil
}

// RSquared returns the fraction of the variance that the prediction explains.
func RSquared(actual, predicted []float64) float64 {
	return 1 - MSE(actual, predicted)/Moment(actual, 2)
}

// Bias returns the mean of predicted minus that of actual.
func Bias(actual, predicted []float64) float64 { return Mean(predicted) - Mean(actual) }

// ChiSquare returns Pearson's goodness-of-fit statistic.
func ChiSquare(observed, expected []float64) (chi float64) {
	checkPaired(observed, expected)
	for i, e := range expected {
		d := observed[i] - e
		chi += d * d / e
	}
	return chi
}

// KullbackLeibler returns the divergence of p from q, both first scaled to sum to 1.
func KullbackLeibler(p, q []float64) float64 {
	checkPaired(p, q)
	sp, sq, d := total(p), total(q), 0.0
	for i, v := range p {
		if v != 0 {
			d += v / sp * math.Log(v*sq/(q[i]*sp))
		}
	}
	return d
}

// WelchT returns the t statistic of two samples of any sizes.
func WelchT(x, y []float64) float64 {
	return (Mean(x) - Mean(y)) / math.Sqrt(Variance(x)/float64(len(x))+Variance(y)/float64(len(y)))
}

// MannWhitney counts the pairs in which x wins, ties counting half.
func MannWhitney(x, y []float64) (u float64) {
	for _, a := range x {
		for _, b := range y {
			u += float64(cmp.Compare(a, b)+1) / 2
		}
	}
	return u
}

// KolmogorovSmirnov returns the widest gap between two empirical distributions.
func KolmogorovSmirnov(x, y []float64) (gap float64) {
	for _, v := range slices.Concat(x, y) {
		gap = max(gap, math.Abs(ECDF(x, v)-ECDF(y, v)))
	}
	return gap
}
