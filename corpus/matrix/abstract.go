package matrix

// Add returns a + b.
func Add(a, b Matrix) Matrix {
	checkSameSize(a, b)
	rows, cols := a.Rows(), a.Cols()
	sum := a.Blank(rows, cols)
	for i := range rows {
		for j := range cols {
			sum.Set(i, j, a.At(i, j)+b.At(i, j))
		}
	}
	return sum
}

// Sub returns a - b.
func Sub(a, b Matrix) Matrix {
	checkSameSize(a, b)
	rows, cols := a.Rows(), a.Cols()
	diff := a.Blank(rows, cols)
	for i := range rows {
		for j := range cols {
			diff.Set(i, j, a.At(i, j)-b.At(i, j))
		}
	}
	return diff
}

// AddScalar returns m with c added to every element.
func AddScalar(m Matrix, c float64) Matrix {
	shifted := m.Blank(m.Rows(), m.Cols())
	for i := range m.Rows() {
		for j := range m.Cols() {
			shifted.Set(i, j, m.At(i, j)+c)
		}
	}
	return shifted
}

// Scale returns m with every element multiplied by k.
func Scale(m Matrix, k float64) Matrix {
	scaled := m.Blank(m.Rows(), m.Cols())
	for i := range m.Rows() {
		for j := range m.Cols() {
			scaled.Set(i, j, m.At(i, j)*k)
		}
	}
	return scaled
}

// Mul returns the matrix product of a and b.
func Mul(a, b Matrix) Matrix {
	checkProduct(a, b)
	product := a.Blank(a.Rows(), b.Cols())
	for i := range a.Rows() {
		for j := range b.Cols() {
			var dot float64
			for k := range a.Cols() {
				dot += a.At(i, k) * b.At(k, j)
			}
			product.Set(i, j, dot)
		}
	}
	return product
}

// Pow returns the square matrix m to the power p, by repeated squaring.
func Pow(m Matrix, p int) (Matrix, error) {
	if p < 0 {
		return nil, ErrExponent
	}
	if !IsSquare(m) {
		return nil, ErrShape
	}
	power := m.Blank(m.Rows(), m.Cols())
	for i := range m.Rows() {
		power.Set(i, i, 1)
	}
	for ; p > 0; p >>= 1 {
		if p&1 == 1 {
			power = Mul(power, m)
		}
		if p > 1 {
			m = Mul(m, m)
		}
	}
	return power, nil
}

// Trace returns the sum of the diagonal of the square matrix m.
func Trace(m Matrix) float64 {
	if m.Rows() != m.Cols() {
		panic(ErrShape)
	}
	var sum float64
	for i := range m.Rows() {
		sum += m.At(i, i)
	}
	return sum
}

// IsSquare reports whether m has as many rows as columns.
func IsSquare(m Matrix) bool { return m.Rows() == m.Cols() }

// Equal reports whether a and b have the same size and elements.
func Equal(a, b Matrix) bool {
	if a == b {
		return true
	}
	if a.Rows() != b.Rows() || a.Cols() != b.Cols() {
		return false
	}
	for i := range a.Rows() {
		for j := range a.Cols() {
			if a.At(i, j) != b.At(i, j) {
				return false
			}
		}
	}
	return true
}

// Data returns a copy of the elements, row by row.
func Data(m Matrix) [][]float64 {
	data := make([][]float64, m.Rows())
	for i := range data {
		data[i] = make([]float64, m.Cols())
		for j := range data[i] {
			data[i][j] = m.At(i, j)
		}
	}
	return data
}

// Row returns a copy of row i.
func Row(m Matrix, i int) []float64 {
	checkIndex(i, m.Rows())
	row := make([]float64, m.Cols())
	for j := range row {
		row[j] = m.At(i, j)
	}
	return row
}

// Col returns a copy of column j.
func Col(m Matrix, j int) []float64 {
	checkIndex(j, m.Cols())
	col := make([]float64, m.Rows())
	for i := range col {
		col[i] = m.At(i, j)
	}
	return col
}

// RowMatrix returns row i as a matrix of one row.
func RowMatrix(m Matrix, i int) Matrix {
	checkIndex(i, m.Rows())
	row := m.Blank(1, m.Cols())
	for j := range m.Cols() {
		row.Set(0, j, m.At(i, j))
	}
	return row
}

// ColMatrix returns column j as a matrix of one column.
func ColMatrix(m Matrix, j int) Matrix {
	checkIndex(j, m.Cols())
	col := m.Blank(m.Rows(), 1)
	for i := range m.Rows() {
		col.Set(i, 0, m.At(i, j))
	}
	return col
}

// CopySub writes the chosen rows and columns of m to the top left of dst.
func CopySub(m Matrix, rowIndices, colIndices []int, dst [][]float64) {
	checkSize(len(rowIndices), len(colIndices))
	if len(dst) < len(rowIndices) {
		panic(ErrShape)
	}
	for r, i := range rowIndices {
		if len(dst[r]) < len(colIndices) {
			panic(ErrShape)
		}
		for c, j := range colIndices {
			dst[r][c] = m.At(i, j)
		}
	}
}

// SetRow overwrites row i of m.
func SetRow(m Matrix, i int, values []float64) {
	checkIndex(i, m.Rows())
	if len(values) != m.Cols() {
		panic(ErrShape)
	}
	for j, v := range values {
		m.Set(i, j, v)
	}
}

// SetCol overwrites column j of m.
func SetCol(m Matrix, j int, values []float64) {
	checkIndex(j, m.Cols())
	if len(values) != m.Rows() {
		panic(ErrShape)
	}
	for i, v := range values {
		m.Set(i, j, v)
	}
}

// SetRowVector overwrites row i of m with v.
func SetRowVector(m Matrix, i int, v Vector) {
	checkIndex(i, m.Rows())
	if v.Len() != m.Cols() {
		panic(ErrShape)
	}
	for j := range v.Len() {
		m.Set(i, j, v.At(j))
	}
}

// SetColVector overwrites column j of m with v.
func SetColVector(m Matrix, j int, v Vector) {
	checkIndex(j, m.Cols())
	if v.Len() != m.Rows() {
		panic(ErrShape)
	}
	for i := range v.Len() {
		m.Set(i, j, v.At(i))
	}
}

// SetRowMatrix overwrites row i of m with a matrix of one row.
func SetRowMatrix(m Matrix, i int, src Matrix) {
	checkIndex(i, m.Rows())
	if src.Rows() != 1 || src.Cols() != m.Cols() {
		panic(ErrShape)
	}
	for j := range m.Cols() {
		m.Set(i, j, src.At(0, j))
	}
}

// SetColMatrix overwrites column j of m with a matrix of one column.
func SetColMatrix(m Matrix, j int, src Matrix) {
	checkIndex(j, m.Cols())
	if src.Cols() != 1 || src.Rows() != m.Rows() {
		panic(ErrShape)
	}
	for i := range m.Rows() {
		m.Set(i, j, src.At(i, 0))
	}
}

// SetSub overwrites the part of m whose top left corner is (i, j).
func SetSub(m Matrix, src [][]float64, i, j int) {
	if len(src) == 0 || len(src[0]) == 0 {
		panic(ErrShape)
	}
	for _, row := range src[1:] {
		if len(row) != len(src[0]) {
			panic(ErrShape)
		}
	}
	checkEntry(m, i, j)
	checkEntry(m, i+len(src)-1, j+len(src[0])-1)
	for r, row := range src {
		for c, v := range row {
			m.Set(i+r, j+c, v)
		}
	}
}
