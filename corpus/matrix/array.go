package matrix

import "slices"

// An Array is a matrix stored as one slice a row. The zero value is empty.
type Array struct {
	data [][]float64
}

// NewArray returns a zero matrix.
func NewArray(rows, cols int) *Array {
	checkSize(rows, cols)
	data := make([][]float64, rows)
	for i := range data {
		data[i] = make([]float64, cols)
	}
	return &Array{data}
}

// Blank returns a zero Array.
func (a *Array) Blank(rows, cols int) Matrix { return NewArray(rows, cols) }

// Rows returns the number of rows.
func (a *Array) Rows() int { return len(a.data) }

// Cols returns the number of columns.
func (a *Array) Cols() int {
	if len(a.data) == 0 {
		return 0
	}
	return len(a.data[0])
}

// At returns the element in row i and column j.
func (a *Array) At(i, j int) float64 {
	checkEntry(a, i, j)
	return a.data[i][j]
}

// Set overwrites one element.
func (a *Array) Set(i, j int, v float64) {
	checkEntry(a, i, j)
	a.data[i][j] = v
}

// AddAt adds v to one element in place.
func (a *Array) AddAt(i, j int, v float64) {
	checkEntry(a, i, j)
	a.data[i][j] += v
}

// MulAt multiplies one element by k in place.
func (a *Array) MulAt(i, j int, k float64) {
	checkEntry(a, i, j)
	a.data[i][j] *= k
}

// Add returns a + b.
func (a *Array) Add(b *Array) *Array {
	checkSameSize(a, b)
	sum := NewArray(a.Rows(), a.Cols())
	for i, row := range sum.data {
		left, right := a.data[i], b.data[i]
		for j := range row {
			row[j] = left[j] + right[j]
		}
	}
	return sum
}

// Sub returns a - b.
func (a *Array) Sub(b *Array) *Array {
	checkSameSize(a, b)
	diff := NewArray(a.Rows(), a.Cols())
	for i, row := range diff.data {
		left, right := a.data[i], b.data[i]
		for j := range row {
			row[j] = left[j] - right[j]
		}
	}
	return diff
}

// Mul returns the matrix product of a and b.
func (a *Array) Mul(b *Array) *Array {
	checkProduct(a, b)
	product := NewArray(a.Rows(), b.Cols())
	// Gathering each column of b once keeps the inner loop on contiguous memory.
	col := make([]float64, b.Rows())
	for j := range b.Cols() {
		for k, row := range b.data {
			col[k] = row[j]
		}
		for i, row := range a.data {
			var dot float64
			for k, v := range row {
				dot += v * col[k]
			}
			product.data[i][j] = dot
		}
	}
	return product
}

// SetSub overwrites the part whose top left corner is (i, j).
// An empty Array takes the size of src.
func (a *Array) SetSub(src [][]float64, i, j int) {
	if a.data != nil {
		SetSub(a, src, i, j)
		return
	}
	if i != 0 || j != 0 {
		panic(ErrIndex)
	}
	if len(src) == 0 || len(src[0]) == 0 {
		panic(ErrShape)
	}
	data := make([][]float64, len(src))
	for r, row := range src {
		if len(row) != len(src[0]) {
			panic(ErrShape)
		}
		data[r] = slices.Clone(row)
	}
	a.data = data
}
