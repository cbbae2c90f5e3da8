package linalg

// A Mat2 is a 2×2 matrix, row by row.
type Mat2 [4]float32

// Det returns the determinant.
func (m Mat2) Det() float32 { return m[0]*m[3] - m[1]*m[2] }

// Adjugate returns the inverse times the determinant.
func (m Mat2) Adjugate() Mat2 { return Mat2{m[3], -m[1], -m[2], m[0]} }

// Mul returns the matrix product.
func (m Mat2) Mul(n Mat2) Mat2 {
	return Mat2{m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3], m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3]}
}

// A Mat3 is a 3×3 matrix.
type Mat3 [3][3]float64

// Trace returns the sum of the diagonal.
func (m Mat3) Trace() float64 { return m[0][0] + m[1][1] + m[2][2] }

// Skew returns the antisymmetric part.
func (m Mat3) Skew() (s Mat3) {
	for i := range 3 {
		for j := range 3 {
			s[i][j] = (m[i][j] - m[j][i]) / 2
		}
	}
	return s
}
