// Package unknown has functions to predict.
package unknown

func SumOfCubes(x []float64) (s float64) {
	for i := range x {
		s += x[i] * x[i] * x[i]
	}
	return s
}

func Penultimate(x []float64) float64 { return x[len(x)-2] }
