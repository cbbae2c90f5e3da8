package signal

import (
	"slices"
	"testing"

	"github.com/metamorph-go/metamorph/corpus/internal/known"
)

var x, y = []float64{3, 1, 4, 2}, []float64{2, 0, 1, 5}

func TestFilter(t *testing.T) {
	known.Is(t, "-2 3 -2")(Diff(x))
	known.Is(t, "5 -5")(Curvature(x))
	known.Is(t, "2 2.5 3 <nil>")(MovingAverage(x, 2))
	v := []float32{4, 8, 1}
	Smooth(v)
	known.Is(t, "4 5 4")(v)
	known.Is(t, "3 3 2 2")(Despike(x))
	known.Is(t, "3 16 5")(Convolve(x[:2], y[2:]))
	known.Is(t, "3 4")(Decimate(x))
	known.Is(t, "3 2 1 2.5 4")(Upsample(x[:3]))
	w := slices.Clone(x)
	Hann(w)
	known.Is(t, "0 0.75 3 0")(w)
	n := []int{3, 1, 4}
	DeltaEncode(n)
	known.Is(t, "3 -2 3")(n)
	DeltaDecode(n)
	known.Is(t, "3 1 4")(n)
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestTransform(t *testing.T) {
	known.Is(t, "-1 1")(real(DFT(x)[1]), imag(DFT(x)[1]))
	known.Is(t, "25 0.5 4 0.5")(Periodogram(x))
	known.Is(t, "2 3 1 1")(Haar(x))
	known.Is(t, "1 8 6")(Poly(x).Derivative())
	known.Is(t, "5.333333")(Poly(x).Area())
	known.Is(t, "3 -4 1")(FromRoots(x[:2]))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestMeasure(t *testing.T) {
	known.Is(t, "2.738613")(RMS(x))
	known.Is(t, "1.460593")(Crest(x))
	known.Is(t, "20")(SNR([]float64{10}, []float64{1}))
	known.Is(t, "7")(TotalVariation(x))
	known.Is(t, "2")(ZeroCrossings([]float32{1, -1, -2, 3}))
	known.Is(t, "2")(Peaks(x))
	known.Is(t, "7.5")(Trapezoid(x))
	known.Is(t, "1.5")(Centroid(x))
	known.Is(t, "-0.9375")(Autocovariance(x, 1))
	known.Is(t, "0.566667")(DurbinWatson(x))
	known.Is(t, "-0.666667 3 -0.5")(Returns(x))
	known.Is(t, "2")(Growth([]float64{1, 7, 9}))
	known.Is(t, "0.666667")(Drawdown(x))
	known.Is(t, "4.75")(PresentValue(x, 1))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}
