package stats

import "testing"

// These tests pass, which is the point of the example.
func TestKnownValues(t *testing.T) {
	xs := []float64{1, 3, 5, 7}
	for _, test := range []struct {
		name      string
		got, want float64
	}{
		{"Mean", Mean(xs), 4},
		{"Max", Max(xs), 7},
		{"Variance", Variance(xs), 5},
		{"Median", Median(xs), 4},
		{"Dot", Dot(xs, xs), 84},
	} {
		if test.got != test.want {
			t.Errorf("%s = %v, want %v", test.name, test.got, test.want)
		}
	}
}
