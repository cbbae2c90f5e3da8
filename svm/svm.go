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
// As for an [Example], 0 counts as 1, so the zero value treats the classes alike.
type Weights struct{ Positive, Negative float64 }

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

// NewProblem returns the problem of separating the examples.
// The kernel must be symmetric, finite and positive semi-definite.
func NewProblem(kernel [][]float64, examples []Example, w Weights) (*Problem, error) {
	if n := Positives(examples); n == 0 || n == len(examples) {
		return nil, ErrOneClass
	}
	w = Weights{cmp.Or(w.Positive, 1), cmp.Or(w.Negative, 1)}
	if !positive(w.Positive) || !positive(w.Negative) {
		return nil, fmt.Errorf("class weights %v and %v are not both above zero", w.Positive, w.Negative)
	}
	for _, e := range examples {
		if e.Row < 0 || e.Row >= len(kernel) {
			return nil, fmt.Errorf("an example has row %d, but the kernel has %d rows", e.Row, len(kernel))
		}
		if e.Weight != 0 && !positive(e.Weight) {
			return nil, fmt.Errorf("the example in row %d has the weight %v", e.Row, e.Weight)
		}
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
