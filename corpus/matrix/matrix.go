// Package matrix holds Go counterparts of the 55 matrix functions that the
// relation-prediction paper studies, in its five layouts: any [Matrix] reached
// through its interface, [Array], [Block], [Sparse] and [Diagonal].
//
// An operation that appears in several layouts uses the algorithm that suits
// each, so their control flow differs while their results agree.
// A bad index or shape panics.
package matrix

import "errors"

var (
	// ErrShape is the panic for sizes that do not fit.
	ErrShape = errors.New("matrix: sizes do not fit")
	// ErrIndex is the panic for an index outside the matrix.
	ErrIndex = errors.New("matrix: index out of range")
	// ErrSingular reports a matrix with no inverse.
	ErrSingular = errors.New("matrix: singular")
	// ErrExponent reports a negative power.
	ErrExponent = errors.New("matrix: negative exponent")
)

// A Matrix is a table of numbers, however it is stored.
type Matrix interface {
	Rows() int
	Cols() int
	At(i, j int) float64
	Set(i, j int, v float64)
	// Blank returns a zero matrix of the same layout.
	Blank(rows, cols int) Matrix
}

// A Vector is one row or column.
type Vector []float64

// Len returns the number of elements.
func (v Vector) Len() int { return len(v) }

// At returns element i.
func (v Vector) At(i int) float64 { return v[i] }

func checkSize(rows, cols int) {
	if rows < 1 || cols < 1 {
		panic(ErrShape)
	}
}

func checkIndex(i, n int) {
	if i < 0 || i >= n {
		panic(ErrIndex)
	}
}

func checkEntry(m Matrix, i, j int) {
	checkIndex(i, m.Rows())
	checkIndex(j, m.Cols())
}

func checkSameSize(a, b Matrix) {
	if a.Rows() != b.Rows() || a.Cols() != b.Cols() {
		panic(ErrShape)
	}
}

func checkProduct(a, b Matrix) {
	if a.Cols() != b.Rows() {
		panic(ErrShape)
	}
}
