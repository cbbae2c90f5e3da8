package stats

import (
	"slices"
	"testing"

	"github.com/metamorph-go/metamorph/corpus/internal/known"
)

var x, y = []float64{3, 1, 4, 2}, []float64{2, 0, 1, 5}

func TestLocation(t *testing.T) {
	known.Is(t, "2.5")(Mean(x))
	known.Is(t, "1.5")(MeanOf([]int{1, 2}))
	known.Is(t, "2.5")(WeightedMean(x, y))
	known.Is(t, "2.213364 <nil>")(GeometricMean(x))
	known.Is(t, "1.92")(HarmonicMean(x))
	known.Is(t, "2.5 3")(Median(x), Median(x[:3]))
	known.Is(t, "1.75 <nil>")(Quantile(x, 0.25))
	known.Is(t, "2")(WeightedMedian(x, y))
	known.Is(t, "2")(Mode([]int{5, 5, 2, 1, 2}))
	known.Is(t, "1.5 <nil>")(OlympicMean(y))
	known.Is(t, "1.75")(HodgesLehmann(y))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestSpread(t *testing.T) {
	known.Is(t, "1.666667")(Variance(x))
	known.Is(t, "1.290994 NaN")(StdDev(x), StdDev(nil))
	known.Is(t, "2.5 1.25")(Welford([]float32{3, 1, 4, 2}))
	known.Is(t, "0.5")(WeightedVariance(x, y))
	known.Is(t, "0.6")(Precision(x))
	known.Is(t, "0.516398")(Variation(x))
	known.Is(t, "1.5")(IQR(x))
	known.Is(t, "1")(MAD(y))
	known.Is(t, "4.5")(Moment(y, 3))
	known.Is(t, "0.687243")(Skewness(y))
	known.Is(t, "-1.36")(Kurtosis(x))
	known.Is(t, "0.25")(Gini(x))
	known.Is(t, "1.5")(Entropy([]float64{2, 1, 1, 0}))
	known.Is(t, "0.625")(Herfindahl([]int{1, 3}))
	v := slices.Clone(y)
	Center(v)
	known.Is(t, "0 -2 -1 3")(v)
	known.Is(t, "1 -1 0 <nil>")(ZScores(y[:3]))
	known.Is(t, "2.5 1 2.5")(Ranks([]float64{5, 1, 5}))
	known.Is(t, "0.75")(ECDF(x, 3))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestSample(t *testing.T) {
	known.Is(t, "1 2.5 4 <nil>")(Sample(x).Summarize())
	known.Is(t, "3")(Sample(x).Range())
	known.Is(t, "0.25")(Sample(x).Evenness())
	known.Is(t, "0.4")(Sample(x).Rate())
	known.Is(t, "-18.675754")(Sample(x).NormalLogLikelihood())
	known.Is(t, "2.5 3.5 2")(Sample(x[:3]).Jackknife())
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestPaired(t *testing.T) {
	known.Is(t, "1")(Covariance(x[:3], y[:3]))
	known.Is(t, "0.654654")(Pearson(x[:3], y[:3]))
	known.Is(t, "0.2")(Spearman(x, y))
	known.Is(t, "0.333333")(Kendall(x[:3], y[:3]))
	known.Is(t, "0.428571 -0.142857 <nil>")(FitLine(x[:3], y[:3]))
	known.Is(t, "5")(MSE(x, y))
	known.Is(t, "89.58333 <nil>")(MAPE(x, y))
	known.Is(t, "-3")(RSquared(x, y))
	known.Is(t, "-0.5")(Bias(x, y))
	known.Is(t, "8.083333")(ChiSquare(y, x))
	known.Is(t, "0.693147")(KullbackLeibler([]float64{2, 0}, []float64{3, 3}))
	known.Is(t, "0.397360")(WelchT(x, y))
	known.Is(t, "10")(MannWhitney(x, y))
	known.Is(t, "0.25")(KolmogorovSmirnov(x, y))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}
