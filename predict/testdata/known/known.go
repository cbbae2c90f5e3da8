// Package known has functions to learn from.
package known

func Sum(x []float64) (s float64) {
	for _, v := range x {
		s += v
	}
	return s
}

func SumOfSquares(x []float64) (s float64) {
	for _, v := range x {
		s += v * v
	}
	return s
}

func Product(x []float64) float64 {
	p := 1.0
	for _, v := range x {
		p *= v
	}
	return p
}

func Mean(x []float64) (s float64) {
	for _, v := range x {
		s += v
	}
	return s / float64(len(x))
}

func First(x []float64) float64  { return x[0] }
func Last(x []float64) float64   { return x[len(x)-1] }
func Middle(x []float64) float64 { return x[len(x)/2] }
func Rise(x []float64) float64   { return x[len(x)-1] - x[0] }
