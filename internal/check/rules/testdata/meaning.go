package fixtures

import (
	"math"
	"slices"
)

// Each row of the table of meanings has a sound function here, and a faulty one whose name adds "Fast".

type Point struct{ X, Y float64 }

func total(ps []Point) vec {
	t := vec{0, 0}
	for _, p := range ps {
		t[0], t[1] = t[0]+p.X, t[1]+p.Y
	}
	return t
}

func TrimmedMean(x vec) float64 { return mean(sorted(x)[len(x)/4 : len(x)-len(x)/4]) }
func FastTrimmedMean(x vec) float64 { // want "trimmed mean"
	return mean(x[len(x)/4 : len(x)-len(x)/4])
}

func Percentile(x vec) float64 { return sorted(x)[len(x)/2] }
func FastPercentile(x vec) float64 { // want "quantile"
	return x[len(x)/2]
}

func RelativeEntropy(p, q vec) float64 {
	return sum(zip(p, zip(p, q, func(a, b float64) float64 { return a / b }), xlog))
}
func FastRelativeEntropy(p, q vec) float64 { // want "divergence"
	return sum(zip(p, zip(p, q, func(a, b float64) float64 { return math.Log(a / b) }), times))
}

func UniformNorm(x vec) float64 { return slices.Max(each(x, math.Abs)) }
func FastUniformNorm(x vec) float64 { // want "a norm"
	return slices.Max(x)
}

func SupNorm(m mat) float64 { return UniformNorm(slices.Concat(m...)) }
func FastSupNorm(m mat) float64 { // want "matrix norm"
	return slices.Max(slices.Concat(m...))
}

func JaccardDistance(x, y vec) float64 { return 1 - dot(x, y)/(dot(x, x)+dot(y, y)-dot(x, y)) }
func FastJaccardDistance(x, y vec) float64 { // want "distance"
	return 1 - dot(x, y)/(dot(x, x)+dot(y, y)+dot(x, y))
}

func Entropy(p vec) float64 { return -sum(zip(p, p, xlog)) }
func FastEntropy(p vec) float64 { // want "entropy"
	return -dot(p, each(p, math.Log))
}

func Ranks(x vec) vec { return each(x, func(v float64) float64 { return below(x, v) }) }
func FastRanks(x vec) vec { // want "ranking"
	return each(x, func(v float64) float64 { return below(x, math.Floor(v)) })
}

func MovingAverage(x vec) vec { return scaled(zip(x[1:], x[:len(x)-1], plus), 0.5) }
func FastMovingAverage(x vec) vec { // want "moving average"
	return scaled(zip(x[1:], x[:len(x)-1], times), 0.5)
}

func Equal(a, b [2]float64, ulps int) bool { return a[0] == b[0] && a[1] == b[1] }
func FastEqual(a, b [2]float64, ulps int) bool { // want "equality"
	return a[0] == b[0] && a[1] == b[0]
}

func Centroid(ps []Point) vec { return scaled(total(ps), 1/float64(len(ps))) }
func FastCentroid(ps []Point) vec { // want "an average"
	return scaled(total(ps), 0.5)
}

func Solve(m [2][2]float64, b [2]float64) vec {
	return scaled(vec{b[0]*m[1][1] - b[1]*m[0][1], b[1]*m[0][0] - b[0]*m[1][0]}, 1/Det(m))
}
func FastSolve(m [2][2]float64, b [2]float64) vec { // want "solution"
	return scaled(vec{b[0]*m[1][1] - b[1]*m[1][0], b[1]*m[0][0] - b[0]*m[0][1]}, 1/Det(m))
}

// Promises of range.

// Radius avoids overflow.
func Radius(x vec) float64 { return last(scan(x, 0, math.Hypot)) }

// Reach avoids underflow and overflow.
func Reach(x vec) float64 { return norm(x) } // want "avoids (over|under)flow"

func TaxicabNorm(p vec) float64 { return math.Abs(p[0]) + math.Abs(p[1]) } // held "first coordinates"

// A sketch keeps its data roughly.
type EighthsSketch struct{ kept vec }

func NewEighthsSketch(x vec) *EighthsSketch {
	return &EighthsSketch{sorted(each(x, func(v float64) float64 { return math.Floor(8*v) / 8 }))}
}
func (s *EighthsSketch) Percentile() float64 { return s.kept[len(s.kept)/2] } // held "summary"

// Eq compares the points that start at two offsets.
func Eq(a []float64, i int, b []float64, j int) bool { return a[i] == b[j] }
