package linalg

import (
	"math"
	"slices"
)

// Transpose exchanges rows and columns, in a copy.
func Transpose(a [][]float64) [][]float64 {
	t := zeros(len(a[0]), len(a))
	for i, row := range a {
		for j, v := range row {
			t[j][i] = v
		}
	}
	return t
}

// MatMul returns the matrix product.
func MatMul(a, b [][]float64) [][]float64 {
	c := zeros(len(a), len(b[0]))
	for i, row := range a {
		mustFit(len(row), len(b))
		for k, v := range row {
			for j, u := range b[k] {
				c[i][j] += v * u
			}
		}
	}
	return c
}

// MatVec returns a times the column x.
func MatVec(a [][]float64, x []float64) ([]float64, error) {
	y := make([]float64, len(a))
	for i, row := range a {
		if len(row) != len(x) {
			return nil, ErrShape
		}
		for j, v := range row {
			y[i] += v * x[j]
		}
	}
	return y, nil
}

// Gram returns the inner products of the rows.
func Gram(a [][]float64) [][]float64 { return MatMul(a, Transpose(a)) }

// Outer returns the product of every element of x with every element of y.
func Outer[T ~int | ~float64](x, y []T) [][]T {
	m := make([][]T, len(x))
	for i, u := range x {
		for _, v := range y {
			m[i] = append(m[i], u*v)
		}
	}
	return m
}

// Kronecker returns the Kronecker product.
func Kronecker(a, b [][]float64) [][]float64 {
	p, q := len(b), len(b[0])
	k := zeros(len(a)*p, len(a[0])*q)
	for i := range k {
		for j := range k[i] {
			k[i][j] = a[i/p][j/q] * b[i%p][j%q]
		}
	}
	return k
}

// Commutator returns ab - ba.
func Commutator(a, b [][]float64) [][]float64 {
	mustBeSquare(a)
	c := MatMul(a, b)
	for i, row := range MatMul(b, a) {
		for j, v := range row {
			c[i][j] -= v
		}
	}
	return c
}

// QuadraticForm returns x'ax.
func QuadraticForm(a [][]float64, x []float64) (q float64) {
	mustBeSquare(a)
	mustFit(len(a), len(x))
	for i := range x {
		for j := range x {
			q += x[i] * a[i][j] * x[j]
		}
	}
	return q
}

// RowSums adds each row.
func RowSums(a [][]int) []int {
	sums := make([]int, len(a))
	for i, row := range a {
		for _, v := range row {
			sums[i] += v
		}
	}
	return sums
}

// ColMeans averages each column.
func ColMeans(a [][]float64) []float64 {
	means := make([]float64, len(a[0]))
	for j := range means {
		for i := range a {
			means[j] += a[i][j]
		}
		means[j] /= float64(len(a))
	}
	return means
}

// CenterCols subtracts from each column its mean, in place.
func CenterCols(a [][]float64) {
	for j, m := range ColMeans(a) {
		for _, row := range a {
			row[j] -= m
		}
	}
}

// Scatter returns the inner products of the centred columns.
func Scatter(a [][]float64) [][]float64 {
	c := clone(a)
	CenterCols(c)
	return Gram(Transpose(c))
}

// Stochastic returns a with each row scaled to sum to 1.
func Stochastic(a [][]float64) [][]float64 {
	p := clone(a)
	for _, row := range p {
		var s float64
		for _, v := range row {
			s += v
		}
		for j := range row {
			row[j] /= s
		}
	}
	return p
}

// Minimax returns the least of the rows' maxima.
func Minimax(a [][]float64) float64 {
	v := math.Inf(1)
	for _, row := range a {
		v = min(v, slices.Max(row))
	}
	return v
}

// IsSymmetric reports whether the square matrix equals its transpose.
func IsSymmetric(a [][]float64) bool {
	mustBeSquare(a)
	for i := range a {
		for j := range i {
			if a[i][j] != a[j][i] {
				return false
			}
		}
	}
	return true
}

// Symmetrize replaces each element with the mean of it and its mirror image, in place.
func Symmetrize(a [][]float64) {
	mustBeSquare(a)
	for i := range a {
		for j := i + 1; j < len(a); j++ {
			m := (a[i][j] + a[j][i]) / 2
			a[i][j], a[j][i] = m, m
		}
	}
}

// Laplacian returns the degrees minus the adjacency matrix a.
func Laplacian(a [][]float64) [][]float64 {
	mustBeSquare(a)
	l := zeros(len(a), len(a))
	for i, row := range a {
		for j, v := range row {
			if i != j {
				l[i][j] = -v
				l[i][i] += v
			}
		}
	}
	return l
}

// CheapestPath returns the least sum on a way right and down from corner to corner.
func CheapestPath(a [][]float64) float64 {
	cost := slices.Repeat([]float64{math.Inf(1)}, len(a[0]))
	cost[0] = 0
	for _, row := range a {
		for j, v := range row {
			if j > 0 && cost[j-1] < cost[j] {
				cost[j] = cost[j-1]
			}
			cost[j] += v
		}
	}
	return cost[len(cost)-1]
}
