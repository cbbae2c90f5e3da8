package svm

import (
	"fmt"
	"math"
)

// A variable is the part of the dual problem that belongs to one example.
type variable struct {
	row       int
	self      float64 // the kernel of the example with itself
	coef      float64 // the class, as ±1, times the Lagrange multiplier
	low, high float64 // bounds on coef
	slope     float64 // of the dual objective along coef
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
