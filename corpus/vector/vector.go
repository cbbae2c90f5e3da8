// Package vector holds corpus functions on slices: reductions, element-wise
// arithmetic, rearrangements and distances.
// Slices of unequal length panic, as does an empty one where there is no answer.
package vector

import (
	"errors"
	"math"
	"slices"
)

// Number is the element type of the generic functions.
type Number interface {
	~int | ~int64 | ~float32 | ~float64
}

// ErrLength is the error or panic for slices of unequal length.
var ErrLength = errors.New("vector: lengths differ")

// ErrZero reports a vector with no direction.
var ErrZero = errors.New("vector: zero vector")

func checkLen(a, b int) {
	if a != b {
		panic(ErrLength)
	}
}

// Vec is a vector with methods.
type Vec []float64

// Plus returns v + u.
func (v Vec) Plus(u Vec) Vec {
	checkLen(len(v), len(u))
	sum := slices.Clone(v)
	for i := range sum {
		sum[i] += u[i]
	}
	return sum
}

// Length returns the Euclidean norm, without overflow.
func (v Vec) Length() (norm float64) {
	for _, e := range v {
		norm = math.Hypot(norm, e)
	}
	return norm
}

// Unit returns v scaled to length 1.
func (v Vec) Unit() (Vec, error) {
	n := v.Length()
	if n == 0 {
		return nil, ErrZero
	}
	unit := make(Vec, len(v))
	for i, e := range v {
		unit[i] = e / n
	}
	return unit, nil
}

// Negate changes every sign in place.
func (v Vec) Negate() {
	for i := range v {
		v[i] = -v[i]
	}
}

// Project returns the part of v that lies along u.
func (v Vec) Project(u Vec) (Vec, error) {
	uu := Dot(u, u)
	if uu == 0 {
		return nil, ErrZero
	}
	return Scaled(u, Dot(v, u)/uu), nil
}

// Midpoint returns the point halfway between v and u.
func (v Vec) Midpoint(u Vec) Vec { return Scaled(v.Plus(u), 0.5) }
