package inputs

import (
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
)

// The variables of an input are, leaf by leaf, its numbers and then those of
// these lengths that may vary. Functions often want lengths to agree, so the
// last moves every length that equals the leaf's own.
const (
	rowsVariable = iota
	colsVariable
	alikeVariable
)

var (
	matrixLengths = []int{rowsVariable, colsVariable, alikeVariable}
	vectorLengths = []int{rowsVariable, alikeVariable}
)

func (s *Space) lengthVariables(leaf int) []int {
	switch slot := &s.slots[leaf]; {
	case slot.openCols():
		return matrixLengths
	case slot.openRows() && len(s.slots) > 1:
		return vectorLengths
	case slot.openRows():
		return vectorLengths[:1]
	}
	return nil
}

// locate returns the leaf of a variable, and its place there.
func (s *Space) locate(x []law.Value, variable int) (leaf, at int) {
	for leaf, v := range x {
		n := 0
		if !absent(v) {
			n = s.slots[leaf].count(v) + len(s.lengthVariables(leaf))
		}
		if variable < n {
			return leaf, variable
		}
		variable -= n
	}
	return -1, variable
}

// Variables counts the numbers and lengths of x.
func (s *Space) Variables(x []law.Value) int {
	const beyond = 1 << 30
	_, left := s.locate(x, beyond)
	return beyond - left
}

// Grains lists the sizes of step worth trying on a variable.
func (s *Space) Grains(x []law.Value, variable int) []float64 {
	if leaf, at := s.locate(x, variable); at < s.slots[leaf].count(x[leaf]) {
		n := s.slots[leaf].number(at)
		grains := n.grains(s.slots[leaf].cell(x[leaf], at))
		if !n.kind.IsFloat() {
			grains = slices.Insert(grains, 1, s.moduli...)
		}
		return grains
	}
	return []float64{1}
}

// Step moves a number or a length.
func (s *Space) Step(x []law.Value, variable int, delta float64) ([]law.Value, bool) {
	leaf, at := s.locate(x, variable)
	slot, v := &s.slots[leaf], x[leaf]
	rows, cols := slot.size(v)
	if at < rows*cols {
		c := slot.number(at).add(slot.cell(v, at), delta)
		return s.withCell(x, leaf, at, c), c != slot.cell(v, at)
	}
	by := int(max(-MaxLength, min(MaxLength, delta)))
	switch s.lengthVariables(leaf)[at-rows*cols] {
	case rowsVariable:
		x = with(x, leaf, slot.resized(v, rows+by, cols))
	case colsVariable:
		x = with(x, leaf, slot.resized(v, rows, cols+by))
	default:
		x = s.resizedAlike(x, rows, rows+by)
	}
	height, width := slot.size(x[leaf])
	return x, height != rows || width != cols
}

// Stretched returns x with its longest arguments at the given length, as far as their types allow.
func (s *Space) Stretched(x []law.Value, length int) []law.Value {
	longest := -1
	for leaf, v := range x {
		if slot := &s.slots[leaf]; slot.openRows() {
			rows, _ := slot.size(v)
			longest = max(longest, rows)
		}
	}
	return s.resizedAlike(x, longest, length)
}

// resizedAlike changes every length of x that has one value to another.
func (s *Space) resizedAlike(x []law.Value, from, to int) []law.Value {
	for leaf, v := range x {
		rows, cols := s.slots[leaf].size(v)
		if rows == from {
			rows = to
		}
		if cols == from {
			cols = to
		}
		if !absent(v) {
			x = with(x, leaf, s.slots[leaf].resized(v, rows, cols))
		}
	}
	return x
}
