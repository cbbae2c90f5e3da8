package matrix

import (
	"math"
	"slices"
)

// A Diagonal is a square matrix that is zero off its diagonal.
type Diagonal struct {
	diag []float64
}

// NewDiagonal returns the matrix with a copy of diag on its diagonal.
func NewDiagonal(diag []float64) *Diagonal {
	checkSize(len(diag), len(diag))
	return &Diagonal{slices.Clone(diag)}
}

// Rows returns the number of rows.
func (d *Diagonal) Rows() int { return len(d.diag) }

// Cols returns the number of columns.
func (d *Diagonal) Cols() int { return len(d.diag) }

// At returns the element in row i and column j.
func (d *Diagonal) At(i, j int) float64 {
	checkIndex(i, len(d.diag))
	checkIndex(j, len(d.diag))
	if i != j {
		return 0
	}
	return d.diag[i]
}

// Inverse returns the inverse, or ErrSingular if a diagonal element is within tol of zero.
func (d *Diagonal) Inverse(tol float64) (*Diagonal, error) {
	if slices.ContainsFunc(d.diag, func(v float64) bool { return v == 0 || math.Abs(v) <= tol }) {
		return nil, ErrSingular
	}
	inverse := make([]float64, len(d.diag))
	for i, v := range d.diag {
		inverse[i] = 1 / v
	}
	return &Diagonal{inverse}, nil
}
