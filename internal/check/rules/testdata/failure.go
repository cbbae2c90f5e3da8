package fixtures

import (
	"errors"
	"math"
	"slices"
)

func Cardinal(x float64) float64 { return math.Sin(x) / x } // want "NaN for x = 0.*close in on one value"

// Bearing has no answer for a zero, and its neighbours agree on none.
func Bearing(x, y float64) float64 { return x / math.Hypot(x, y) }

// Hazy is sin(x)/x. It is NaN at 0.
func Hazy(x float64) float64 { return math.Sin(x) / x } // held "speaks of NaN"

func Ramp(n int) vec { // want "NaN for n = 1"
	out := make(vec, n)
	for i := range out {
		out[i] = float64(i) / float64(n-1)
	}
	return out
}

func Running(x vec) vec { // want "panics for an empty input"
	out := vec{x[0]}
	for _, v := range x[1:] {
		out = append(out, out[len(out)-1]+v)
	}
	return out
}

func Opening(x vec) float64 { return x[0] } // held "no answer"

// Relative divides by the first element. It panics if x is empty.
func Relative(x vec) vec { // held "rule that out"
	out := vec{x[0] - x[0]}
	for _, v := range x[1:] {
		out = append(out, v-x[0])
	}
	return out
}

func Buffered(x vec) float64 { // want "a length of 201"
	var scratch [200]float64
	return sum(scratch[:copy(scratch[:len(x)], x)])
}

// Roomy takes at most 200 numbers.
func Roomy(x vec) float64 { // held "rule that out"
	var scratch [200]float64
	return sum(scratch[:copy(scratch[:len(x)], x)])
}

func Share(x vec, p float64) float64 { return x[int(p*float64(len(x)))] } // want "panics for p = 1"

func LastStep(x vec) (float64, error) { // want "a length of 1.*rejects a length of 0"
	if len(x) == 0 {
		return 0, errors.New("no data")
	}
	return x[len(x)-1] - x[len(x)-2], nil
}

// Rise panics if len(x) < 2.
func Rise(x vec) float64 { // want "rejects a length of 2"
	if len(x) <= 2 {
		panic("too few points")
	}
	return x[1] - x[0]
}

func Lookup(x vec, i int) (float64, error) { // want "rejects 5, but lets this through"
	if i < 0 || i > len(x) {
		return 0, errors.New("out of range")
	}
	return x[i], nil
}

func Unchecked(x vec, i int) float64 { return x[i] }

func Triangle(n uint8) int { // want "never returns for n = 0"
	var count func(n int) int
	count = func(n int) int {
		if n == 1 {
			return 1
		}
		return n + count(n-1)
	}
	return count(int(n))
}

func Outlier(x vec) float64 { // want "panics for equal elements"
	for _, v := range x {
		if v != x[0] || len(x) == 1 {
			return v
		}
	}
	// This cannot happen.
	panic("found none")
}

func Summit(x vec) float64 { // want "where a NaN stands"
	top := x[0]
	for _, v := range x {
		if v > top {
			top = v
		}
	}
	return top
}

func Pinnacle(x vec) float64 { return slices.Max(x) }

func Dimmed(level float64) float64 { // want "rejects every input"
	if level > 0 || level < 1 {
		panic("level out of range")
	}
	return level / 2
}

func Overrun(x vec) (total float64) { // want "one past the end"
	for i := 0; i <= len(x); i++ {
		total += x[i]
	}
	return total
}

func Leftovers(x, y vec) vec { return zip(x, y, func(a, b float64) float64 { return math.Mod(a, b) }) } // held "remainder by zero"

// Decades has no answer for b = 1, whose logarithm is zero.
func Decades(b int) vec { return make(vec, int(8/math.Log(float64(b)))) }

// An Axis has two settings.
type Axis struct{ Near, Far float64 }

// Place has no answer for 0. Beside it, only the settings move the result.
func (a Axis) Place(x float64) float64 { return a.Near * a.Far * (math.Abs(x) / math.Abs(x)) }

// Flagged says when it has no answer.
func Flagged(x float64) (float64, bool) { return math.Sin(x) / x, x != 0 }

// Dips divides by prices, of which none is zero.
func Dips(prices vec) vec { return each(prices, func(p float64) float64 { return math.Sin(p) / p }) }

type damper struct{}

func (damper) damp(x float64) float64 {
	if x == 0 {
		return math.NaN()
	}
	return math.Sin(x) / x
}

func Damped(x float64) float64 { // held "on purpose"
	var d interface{ damp(x float64) float64 } = damper{}
	return d.damp(x)
}

// FirstPoint returns the first point of a flat list, if there is one.
func FirstPoint(flatCoords []float64) []float64 {
	if len(flatCoords) == 0 {
		return nil
	}
	return []float64{flatCoords[0], flatCoords[1]}
}

type Classes struct{ weights []float64 }

func NewClasses(k float64) *Classes { return &Classes{[]float64{k, 2 * k, 3 * k}} }

func (c *Classes) Pull(k int) (float64, error) { // want "panics for k = 3"
	if k < 0 || k > len(c.weights) {
		return 0, errors.New("no such class")
	}
	return c.weights[k], nil
}
