package vector

import (
	"slices"
	"testing"

	"github.com/metamorph-go/metamorph/corpus/internal/known"
)

var x, y = []float64{3, 1, 4, 2}, []float64{2, 0, 1, 5}
var signed = []float64{3, -4, 0, 1}

func TestVector(t *testing.T) {
	known.Is(t, "5 1 5 7")(Vec(x).Plus(y))
	known.Is(t, "5.477226")(Vec(x).Length())
	known.Is(t, "0.6 0.8 <nil>")(Vec{3, 4}.Unit())
	v := Vec{1, -2}
	v.Negate()
	known.Is(t, "-1 2")(v)
	known.Is(t, "2 2 <nil>")(Vec{3, 1}.Project(Vec{1, 1}))
	known.Is(t, "2.5 0.5 2.5 3.5")(Vec(x).Midpoint(y))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestReduce(t *testing.T) {
	known.Is(t, "10")(Sum(x))
	known.Is(t, "2")(KahanSum([]float64{1e16, 1, 1, -1e16}))
	known.Is(t, "10")(PairwiseSum(x))
	known.Is(t, "4")(AlternatingSum(x))
	known.Is(t, "24")(Product(x...))
	known.Is(t, "2.083333")(ReciprocalSum(x))
	known.Is(t, "20")(Dot(x, y))
	known.Is(t, "32")(Dot32([]float32{1, 2, 3}, []float32{4, 5, 6}))
	known.Is(t, "8")(NormL1(signed))
	known.Is(t, "4")(NormMax([]float32{3, -4}))
	known.Is(t, "4.440190")(LogSumExp(x))
	known.Is(t, "1")(Min(x))
	known.Is(t, "1 4")(MinMax(x))
	known.Is(t, "3")(SecondLargest([]int{3, 1, 4, 2}))
	known.Is(t, "1")(ArgMin(x))
	known.Is(t, "2")(ArgMax([]int{3, 1, 4}))
	known.Is(t, "2")(Nearest(x, 2.2))
	known.Is(t, "2")(CountAbove(x, 2))
	known.Is(t, "2")(CountDistinct([]int{1, 2, 1}))
	known.Is(t, "3")(Inversions(x))
	known.Is(t, "false true")(IsIncreasing(x), IsIncreasing(x[1:3]))
	known.Is(t, "false true")(AnyNegative(x), AnyNegative(signed))
	known.Is(t, "6")(MaxSubarray([]int{2, -5, 3, -1, 4}))
	known.Is(t, "2")(LongestRise(x))
	known.Is(t, "37")(Horner(x, 2))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestElementwise(t *testing.T) {
	known.Is(t, "6 2 8 4")(Scaled(x, 2))
	dst := make([]float64, 4)
	SubTo(dst, x, y)
	known.Is(t, "1 1 3 -3")(dst)
	acc := []float32{1, 1}
	Axpy(2, []float32{3, 4}, acc)
	known.Is(t, "7 9")(acc)
	known.Is(t, "6 0 4 10")(Multiply(x, y))
	known.Is(t, "0.666667 0 0.25 2.5 <nil>")(Divide(y, x))
	InvertInPlace(dst)
	known.Is(t, "1 1 0.333333 -0.333333")(dst)
	known.Is(t, "2 5")(Maximum([]int{1, 5}, []int{2, 3}))
	Rectify(dst)
	known.Is(t, "1 1 0.333333 0")(dst)
	known.Is(t, "1.732051 1 2 1.414214")(Roots(x))
	known.Is(t, "1 0.367879")(Decay(y[1:3]))
	known.Is(t, "0.268941 0.731059")(Softmax(y[1:3]))
	known.Is(t, "0.3 0.1 0.4 0.2")(Shares(x))
	known.Is(t, "0.4 0 0.2 1")(Rescale(y))
	known.Is(t, "3 4 8 10")(CumSum(dst, x))
	known.Is(t, "3 3 4 4")(CumMax(x))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestOrder(t *testing.T) {
	v := slices.Clone(x)
	Reverse(v)
	known.Is(t, "2 4 1 3")(v)
	known.Is(t, "2 3 1 4")(Rotated(x, -1))
	InsertionSort(v)
	known.Is(t, "1 2 3 4")(v)
	known.Is(t, "0 1 2 3 4")(MergeSorted([]int{3, 1, 4, 2, 0}))
	known.Is(t, "1 3 0 2")(ArgSort(x))
	known.Is(t, "1 2")(Unique([]float64{2, 1, 2}))
	known.Is(t, "3 1")(Positives(signed))
	known.Is(t, "3 2 1 0")(Interleave(x[:2], y[:2]))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}

func TestDistance(t *testing.T) {
	known.Is(t, "4.472136")(Euclidean(x, y))
	known.Is(t, "8")(Manhattan(x, y))
	known.Is(t, "3 <nil>")(Chebyshev(x, y))
	known.Is(t, "2")(Hamming([]int{1, 2, 3}, []int{1, 0, 0}))
	known.Is(t, "2.228571")(Canberra(x, y))
	known.Is(t, "0.444444")(BrayCurtis(x, y))
	known.Is(t, "0.666667")(Cosine(x, y))
	known.Is(t, "0.384615")(Jaccard(x, y))
	known.Is(t, "0.367879")(GaussianKernel(x[:2], y[:2]))
	known.Is(t, "2")(TimeWarp([]float64{1, 2, 3}, []float64{1, 1, 2, 5}))
	known.Is(t, "false true")(Dominates(x, y), Dominates(x[:3], y[:3]))
	known.Is(t, "3 1 4 2 2 0 1 5")(x, y) // the inputs are as they were
}
