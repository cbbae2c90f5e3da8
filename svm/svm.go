// Package svm is a two-class support vector machine (C-SVC) on a precomputed kernel.
//
// A [Problem] names some rows of a kernel matrix, so the folds of a
// cross-validation share one matrix. [Problem.Fit] solves it for one cost,
// and [FitSigmoid] turns decision values into probabilities.
//
// The solver is sequential minimal optimisation with the second-order choice
// of pairs of Fan, Chen and Lin, "Working set selection using second order
// information for training support vector machines", JMLR 6, 2005.
package svm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// ErrOneClass is returned for examples that are all positive or all negative.
var ErrOneClass = errors.New("the examples are all of one class")

// An Example is a row of the kernel matrix, and its class.
type Example struct {
	Row      int
	Positive bool
	Weight   float64 // multiplies the cost of an error on it; 0 counts as 1
}

// Weights multiply the cost of an error on an example of each class.
type Weights struct{ Positive, Negative float64 }

// Equal weights treat every example alike.
var Equal = Weights{1, 1}

// Balanced returns the weights under which both classes count alike.
func Balanced(examples []Example) Weights {
	var n, positive float64
	for _, e := range examples {
		if n += cmp.Or(e.Weight, 1); e.Positive {
			positive += cmp.Or(e.Weight, 1)
		}
	}
	return Weights{n / (2 * positive), n / (2 * (n - positive))}
}

// Positives counts the positive examples.
func Positives(examples []Example) int {
	n := 0
	for _, e := range examples {
		if e.Positive {
			n++
		}
	}
	return n
}

// A Model is a trained classifier.
type Model struct {
	Support []int     `json:"support"` // rows of the kernel matrix
	Coef    []float64 `json:"coef"`    // one for each support vector; positive for a positive example
	Bias    float64   `json:"bias"`
}

// Decision returns a value that is above zero for the positive class.
// similarity[r] is the kernel between the query and row r.
func (m *Model) Decision(similarity []float64) float64 {
	sum := m.Bias
	for i, row := range m.Support {
		sum += m.Coef[i] * similarity[row]
	}
	return sum
}

// A Problem is a training set, and the solver's last solution to it.
// It is not safe for concurrent use.
type Problem struct {
	kernel   [][]float64
	examples []Example
	weights  Weights
	cost     float64 // of the last solution
	vars     []variable
}

// A variable is the part of the dual problem that belongs to one example.
type variable struct {
	row       int
	self      float64 // the kernel of the example with itself
	coef      float64 // the class, as ±1, times the Lagrange multiplier
	low, high float64 // bounds on coef
	slope     float64 // of the dual objective along coef
}

// NewProblem returns the problem of separating the examples.
// The kernel must be symmetric, finite and positive semi-definite.
func NewProblem(kernel [][]float64, examples []Example, w Weights) (*Problem, error) {
	if n := Positives(examples); n == 0 || n == len(examples) {
		return nil, ErrOneClass
	}
	if !positive(w.Positive) || !positive(w.Negative) {
		return nil, fmt.Errorf("class weights %v and %v are not both above zero", w.Positive, w.Negative)
	}
	return &Problem{kernel, examples, w, math.Inf(1), make([]variable, len(examples))}, nil
}

func positive(x float64) bool { return x > 0 && !math.IsInf(x, 0) }

// Fit returns the classifier for the given cost C of an error.
// It starts from the last solution if that had a lower cost,
// so a search is fastest when it tries costs in rising order.
func (p *Problem) Fit(cost float64) (*Model, error) {
	if !positive(cost) {
		return nil, fmt.Errorf("the cost %v is not above zero", cost)
	}
	for i, e := range p.examples {
		v := &p.vars[i]
		if cost < p.cost {
			*v = variable{row: e.Row, self: p.kernel[e.Row][e.Row], slope: -1}
			if e.Positive {
				v.slope = 1
			}
		}
		cost := cost * cmp.Or(e.Weight, 1)
		if e.Positive {
			v.high = cost * p.weights.Positive
		} else {
			v.low = -cost * p.weights.Negative
		}
	}
	p.cost = cost
	if err := p.optimise(); err != nil {
		return nil, err
	}
	m := &Model{Bias: p.bias(), Support: make([]int, 0, len(p.vars)), Coef: make([]float64, 0, len(p.vars))}
	if math.IsNaN(m.Bias) || math.IsInf(m.Bias, 0) {
		return nil, errors.New("the kernel is not finite")
	}
	for _, v := range p.vars {
		if v.coef != 0 {
			m.Support, m.Coef = append(m.Support, v.row), append(m.Coef, v.coef)
		}
	}
	return m, nil
}

const (
	tolerance    = 1e-3  // on the optimality conditions, as in LIBSVM
	minCurvature = 1e-12 // stands in for zero, between identical examples
	maxSteps     = 10_000_000
)

// optimise moves weight from one coefficient to another until no move helps.
func (p *Problem) optimise() error {
	vars := p.vars
	var up *variable // of those that can rise, the one with the greatest slope
	for i := range vars {
		if v := &vars[i]; v.coef < v.high && (up == nil || v.slope > up.slope) {
			up = v
		}
	}
	for range maxSteps {
		if up == nil {
			return nil
		}
		upRow := p.kernel[up.row]
		down, curvature := partner(vars, up, upRow)
		if down == nil {
			return nil
		}
		roomUp, roomDown := up.high-up.coef, down.coef-down.low
		step := min((up.slope-down.slope)/curvature, roomUp, roomDown)
		up.coef += step
		down.coef -= step
		// Rounding must not leave a coefficient a hair from its bound.
		if step == roomUp {
			up.coef = up.high
		}
		if step == roomDown {
			down.coef = down.low
		}

		downRow, greatest := p.kernel[down.row], math.Inf(-1)
		up = nil
		for i := range vars {
			v := &vars[i]
			v.slope -= step * (upRow[v.row] - downRow[v.row])
			if v.slope > greatest && v.coef < v.high {
				up, greatest = v, v.slope
			}
		}
	}
	return fmt.Errorf("no solution after %d steps; normalise the kernel or lower the cost", maxSteps)
}

// partner returns the variable that gains most by falling as up rises, and the
// objective's curvature along that move. It returns nil at the optimum.
func partner(vars []variable, up *variable, upRow []float64) (down *variable, curvature float64) {
	var widest, gain float64 // the best move gains gain/curvature
	curvature = 1
	for i := range vars {
		v := &vars[i]
		gap := up.slope - v.slope
		if gap <= 0 || v.coef <= v.low {
			continue
		}
		if gap > widest {
			widest = gap
		}
		c := up.self + v.self - 2*upRow[v.row]
		if c < minCurvature {
			c = minCurvature
		}
		if gap*gap*curvature > gain*c {
			down, gain, curvature = v, gap*gap, c
		}
	}
	if widest < tolerance {
		return nil, 0
	}
	return down, curvature
}

// bias returns the slope that all coefficients between their bounds share or,
// if there are none, the middle of the interval that the others allow.
func (p *Problem) bias() float64 {
	var sum, free float64
	low, high := math.Inf(-1), math.Inf(1)
	for _, v := range p.vars {
		switch v.coef {
		case v.low:
			low = max(low, v.slope)
		case v.high:
			high = min(high, v.slope)
		default:
			sum += v.slope
			free++
		}
	}
	if free > 0 {
		return sum / free
	}
	return (low + high) / 2
}
