// Package scale has the function that the manual draws.
package scale

// Scale returns the matrix a times k.
func Scale(a [][]float64, k float64) [][]float64 {
	out := make([][]float64, len(a))
	for i, row := range a {
		out[i] = make([]float64, len(row))
		for j, v := range row {
			out[i][j] = v * k
		}
	}
	return out
}
