package linalg

import "math"

// A Dense is a matrix stored row by row in one slice.
type Dense struct {
	rows, cols int
	data       []float64
}

// NewDense returns a zero matrix.
func NewDense(rows, cols int) *Dense {
	if rows < 1 || cols < 1 {
		panic(ErrShape)
	}
	return &Dense{rows, cols, make([]float64, rows*cols)}
}

// Dims returns the numbers of rows and columns.
func (m *Dense) Dims() (rows, cols int) { return m.rows, m.cols }

func (m *Dense) row(i int) []float64 { return m.data[i*m.cols : (i+1)*m.cols] }

// At returns the element in row i and column j.
func (m *Dense) At(i, j int) float64 { return m.row(i)[j] }

// Set overwrites one element.
func (m *Dense) Set(i, j int, v float64) { m.row(i)[j] = v }

// NormInf returns the largest sum of the magnitudes in a row.
func (m *Dense) NormInf() (norm float64) {
	for i := range m.rows {
		var s float64
		for _, v := range m.row(i) {
			s += math.Abs(v)
		}
		norm = math.Max(norm, s)
	}
	return norm
}

// ArgMax returns the place of the first largest element.
func (m *Dense) ArgMax() (i, j int) {
	at := 0
	for k, v := range m.data {
		if v > m.data[at] {
			at = k
		}
	}
	return at / m.cols, at % m.cols
}

// Upper returns a copy with zeros below the diagonal.
func (m *Dense) Upper() *Dense {
	u := NewDense(m.rows, m.cols)
	for i := range min(m.rows, m.cols) {
		copy(u.row(i)[i:], m.row(i)[i:])
	}
	return u
}

// Rotated returns m turned a quarter clockwise.
func (m *Dense) Rotated() *Dense {
	r := NewDense(m.cols, m.rows)
	for k, v := range m.data {
		r.Set(k%m.cols, m.rows-1-k/m.cols, v)
	}
	return r
}

// Quotient returns m divided by n, element by element.
func (m *Dense) Quotient(n *Dense) (*Dense, error) {
	if m.rows != n.rows || m.cols != n.cols {
		return nil, ErrShape
	}
	q := NewDense(m.rows, m.cols)
	for k := range q.data {
		q.data[k] = m.data[k] / n.data[k]
	}
	return q, nil
}

// SwapRows exchanges rows i and k in place.
func (m *Dense) SwapRows(i, k int) {
	a, b := m.row(i), m.row(k)
	for j := range a {
		a[j], b[j] = b[j], a[j]
	}
}
