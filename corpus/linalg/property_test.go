package linalg

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestFactorsRebuildTheMatrix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 6).Draw(t, "n")
		// A Gram matrix plus the identity is positive definite and well conditioned.
		m := Gram(rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(-5, 5), n, n), n, n).Draw(t, "rows"))
		for i := range m {
			m[i][i]++
		}
		lower, err := Cholesky(m)
		if err != nil {
			t.Fatal(err)
		}
		inverse, err := Inverse(m)
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range MatMul(Gram(lower), inverse) {
			row[i]--
			for _, v := range row {
				if math.IsNaN(v) || math.Abs(v) > 1e-9 {
					t.Fatalf("row %d is off the identity by %v", i, row)
				}
			}
		}
	})
}
