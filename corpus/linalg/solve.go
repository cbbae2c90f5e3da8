package linalg

import "math"

// eliminate makes the left square of m upper triangular in place and returns its determinant.
func eliminate(m [][]float64) float64 {
	det := 1.0
	for k := range m {
		p := k
		for i := k + 1; i < len(m); i++ {
			if math.Abs(m[i][k]) > math.Abs(m[p][k]) {
				p = i
			}
		}
		if m[p][k] == 0 {
			return 0
		}
		if p != k {
			m[p], m[k], det = m[k], m[p], -det
		}
		det *= m[k][k]
		for _, row := range m[k+1:] {
			f := row[k] / m[k][k]
			for j := k; j < len(row); j++ {
				row[j] -= f * m[k][j]
			}
		}
	}
	return det
}

// Det returns the determinant.
func Det(a [][]float64) float64 {
	mustBeSquare(a)
	return eliminate(clone(a))
}

// Solve returns the x for which ax = b.
func Solve(a [][]float64, b []float64) ([]float64, error) {
	mustBeSquare(a)
	mustFit(len(a), len(b))
	m, n := clone(a), len(a)
	for i := range m {
		m[i] = append(m[i], b[i])
	}
	eliminate(m)
	x := make([]float64, n)
	for i := n - 1; i >= 0; i-- {
		if m[i][i] == 0 {
			return nil, ErrSingular
		}
		s := m[i][n]
		for j := i + 1; j < n; j++ {
			s -= m[i][j] * x[j]
		}
		x[i] = s / m[i][i]
	}
	return x, nil
}

// Inverse returns the inverse matrix.
func Inverse(a [][]float64) ([][]float64, error) {
	cols := zeros(len(a), len(a))
	for j, unit := range cols {
		unit[j] = 1
		x, err := Solve(a, unit)
		if err != nil {
			return nil, err
		}
		cols[j] = x
	}
	return Transpose(cols), nil
}

// Cholesky returns the lower factor of the positive definite matrix whose lower triangle is that of a.
func Cholesky(a [][]float64) ([][]float64, error) {
	mustBeSquare(a)
	l := zeros(len(a), len(a))
	for i := range a {
		for j := 0; j <= i; j++ {
			s := a[i][j]
			for k := range j {
				s -= l[i][k] * l[j][k]
			}
			switch {
			case j < i:
				l[i][j] = s / l[j][j]
			case s > 0:
				l[i][i] = math.Sqrt(s)
			default:
				return nil, ErrSingular
			}
		}
	}
	return l, nil
}
