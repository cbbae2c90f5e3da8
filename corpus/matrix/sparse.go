package matrix

import (
	"maps"
	"slices"
)

// A Sparse is a matrix that stores only its non-zero elements, in a map.
type Sparse struct {
	rows, cols int
	entries    map[int]float64 // by i*cols + j
}

// NewSparse returns a zero matrix.
func NewSparse(rows, cols int) *Sparse {
	checkSize(rows, cols)
	return &Sparse{rows, cols, map[int]float64{}}
}

// Blank returns a zero Sparse.
func (s *Sparse) Blank(rows, cols int) Matrix { return NewSparse(rows, cols) }

// Rows returns the number of rows.
func (s *Sparse) Rows() int { return s.rows }

// Cols returns the number of columns.
func (s *Sparse) Cols() int { return s.cols }

// At returns the element in row i and column j.
func (s *Sparse) At(i, j int) float64 {
	checkEntry(s, i, j)
	return s.entries[i*s.cols+j]
}

// Set overwrites one element.
func (s *Sparse) Set(i, j int, v float64) {
	checkEntry(s, i, j)
	if v == 0 {
		delete(s.entries, i*s.cols+j)
	} else {
		s.entries[i*s.cols+j] = v
	}
}

// AddAt adds v to one element in place.
func (s *Sparse) AddAt(i, j int, v float64) {
	checkEntry(s, i, j)
	key := i*s.cols + j
	if sum := s.entries[key] + v; sum == 0 {
		delete(s.entries, key)
	} else {
		s.entries[key] = sum
	}
}

// MulAt multiplies one element by k in place.
func (s *Sparse) MulAt(i, j int, k float64) {
	checkEntry(s, i, j)
	key := i*s.cols + j
	if product := s.entries[key] * k; product == 0 {
		delete(s.entries, key)
	} else {
		s.entries[key] = product
	}
}

// Add returns s + t.
func (s *Sparse) Add(t *Sparse) *Sparse {
	checkSameSize(s, t)
	sum := &Sparse{s.rows, s.cols, maps.Clone(s.entries)}
	for key, v := range t.entries {
		i, j := key/s.cols, key%s.cols
		sum.Set(i, j, s.At(i, j)+v)
	}
	return sum
}

// Mul returns the matrix product of s and t.
func (s *Sparse) Mul(t *Sparse) *Sparse {
	checkProduct(s, t)
	product := NewSparse(s.rows, t.cols)
	// Sorted keys make the rounding the same on every call.
	for _, key := range slices.Sorted(maps.Keys(s.entries)) {
		i, k := key/s.cols, key%s.cols
		for j := range t.cols {
			if v, ok := t.entries[k*t.cols+j]; ok {
				product.AddAt(i, j, s.entries[key]*v)
			}
		}
	}
	return product
}
