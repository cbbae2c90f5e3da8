package linalg

import (
	"testing"

	"github.com/metamorph-go/metamorph/corpus/internal/known"
)

var a, b = [][]float64{{1, 2}, {3, 4}}, [][]float64{{4, 2}, {2, 10}}

func TestRows(t *testing.T) {
	known.Is(t, "1 3 2 4")(Transpose(a))
	known.Is(t, "8 22 20 46")(MatMul(a, b))
	known.Is(t, "8 20 <nil>")(MatVec(a, b[0]))
	known.Is(t, "5 11 11 25")(Gram(a))
	known.Is(t, "3 4 6 8")(Outer(a[0], a[1]))
	known.Is(t, "4 2 8 4 2 10 4 20")(Kronecker(a[:1], b))
	known.Is(t, "-2 6 -12 2")(Commutator(a, b))
	known.Is(t, "27")(QuadraticForm(a, a[0]))
	known.Is(t, "3 7")(RowSums([][]int{{1, 2}, {3, 4}}))
	known.Is(t, "2 3")(ColMeans(a))
	m := clone(a)
	CenterCols(m)
	known.Is(t, "-1 -1 1 1")(m)
	known.Is(t, "2 -8 -8 32")(Scatter(b))
	known.Is(t, "0.333333 0.666667")(Stochastic(a[:1]))
	known.Is(t, "2")(Minimax(a))
	known.Is(t, "false true")(IsSymmetric(a), IsSymmetric(b))
	Symmetrize(m)
	known.Is(t, "-1 0 0 1")(m)
	known.Is(t, "2 -2 -3 3")(Laplacian(a))
	known.Is(t, "7")(CheapestPath(a))
	known.Is(t, "1 2 3 4 4 2 2 10")(a, b) // the inputs are as they were
}

func TestSolve(t *testing.T) {
	known.Is(t, "-2")(Det(a))
	known.Is(t, "-6 5 <nil>")(Solve(a, b[0]))
	known.Is(t, "-2 1 1.5 -0.5 <nil>")(Inverse(a))
	known.Is(t, "2 0 1 3 <nil>")(Cholesky(b))
	known.Is(t, "1 2 3 4 4 2 2 10")(a, b) // the inputs are as they were
}

func TestDense(t *testing.T) {
	m := NewDense(2, 2)
	copy(m.data, []float64{1, 0, -3, 4})
	m.Set(0, 1, 2)
	known.Is(t, "2")(m.At(0, 1))
	known.Is(t, "2 2")(m.Dims())
	known.Is(t, "7")(m.NormInf())
	known.Is(t, "1 1")(m.ArgMax())
	known.Is(t, "1 2 0 4")(m.Upper().data)
	known.Is(t, "-3 1 4 2")(m.Rotated().data)
	known.Is(t, "2 2 -0.333333 2 -0.75 2 <nil>")(m.Quotient(m.Rotated()))
	m.SwapRows(0, 1)
	known.Is(t, "-3 4 1 2")(m.data)
}

func TestFixed(t *testing.T) {
	known.Is(t, "-2")(Mat2{1, 2, 3, 4}.Det())
	known.Is(t, "4 -2 -3 1")(Mat2{1, 2, 3, 4}.Adjugate())
	known.Is(t, "8 22 20 46")(Mat2{1, 2, 3, 4}.Mul(Mat2{4, 2, 2, 10}))
	m := Mat3{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}
	known.Is(t, "15")(m.Trace())
	known.Is(t, "0 -1 -2 1 0 -1 2 1 0")(m.Skew())
}
