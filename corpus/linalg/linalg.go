// Package linalg holds corpus functions on dense matrices, as slices of rows,
// as a flat [Dense] and as fixed arrays. Rows must be of one length, and sizes
// that do not fit give [ErrShape] as an error or a panic.
package linalg

import (
	"errors"
	"slices"
)

// ErrShape reports sizes that do not fit.
var ErrShape = errors.New("linalg: sizes do not fit")

// ErrSingular reports a matrix that cannot be inverted or factored.
var ErrSingular = errors.New("linalg: singular or indefinite matrix")

func zeros(rows, cols int) [][]float64 {
	m := make([][]float64, rows)
	for i := range m {
		m[i] = make([]float64, cols)
	}
	return m
}

func clone(a [][]float64) [][]float64 {
	m := make([][]float64, len(a))
	for i, row := range a {
		m[i] = slices.Clone(row)
	}
	return m
}

func mustFit(m, n int) {
	if m != n {
		panic(ErrShape)
	}
}

func mustBeSquare(a [][]float64) {
	for _, row := range a {
		mustFit(len(row), len(a))
	}
}
