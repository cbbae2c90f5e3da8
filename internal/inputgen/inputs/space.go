// Package inputs is the space of a function's arguments, for an optimiser to search.
// A point in it is a list of [law.Value], one for each leaf of an entry.
package inputs

import (
	"go/types"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/optimize"
)

// The limits on the size of one argument.
const (
	MaxLength = 4096 // of a slice or a string
	MaxSide   = 64   // of a matrix
)

// A slot says which values a leaf takes.
type slot struct {
	*harness.Leaf
	numbers  []number    // of the cells, repeated as needed
	choices  []law.Value // if set, the one cell is an index into them
	declared []cell      // the likely values of an enumeration that may take any
	empties  []law.Value
	raggable bool // it is a slice of slices, whose rows may differ in length
}

func (s *slot) number(i int) number { return s.numbers[i%len(s.numbers)] }

// openRows and openCols report whether a length may vary.
func (s *slot) openRows() bool {
	return s.choices == nil && (s.Kind == law.Text || s.Rank > 0 && s.Rows == 0)
}
func (s *slot) openCols() bool { return s.Rank > 1 && s.Cols == 0 && !s.Square }

// mayBeSize reports whether the slot is a plain integer, which may count the elements of another.
func (s *slot) mayBeSize() bool {
	return s.Rank == 0 && s.Choices == nil && (s.Kind == law.Int || s.Kind == law.Uint)
}

// Limits narrow a space.
type Limits struct {
	// Largest bounds the size of floats, and rules out NaN. If it is 0, any float will do.
	Largest float64
	// Proper rules out nil pointers, rows of unequal length, and values of an enumeration that it does not declare.
	Proper bool
}

// A Space is the inputs of one entry. It implements [optimize.Space].
type Space struct {
	// Gentle keeps random numbers to everyday sizes, and to the constants in the code.
	Gentle bool

	slots      []slot
	all, focus dictionary
	moduli     []float64
	sized      bool // it has slices, and several integers that may say how they are laid out
}

// NewSpace returns the space of e.
func NewSpace(e *harness.Entry, limits Limits) *Space {
	all := newDictionary(domain.Constants(e.Func))
	s := &Space{all: all, focus: all, moduli: moduli(e.Func)}
	sizes, vectors := 0, 0
	for _, leaf := range e.Leaves {
		slot := newSlot(leaf, e.Func.Pkg.TypesSizes, limits)
		if slot.mayBeSize() {
			sizes++
		} else if slot.Rank == 1 && slot.openRows() {
			vectors++
		}
		s.slots = append(s.slots, slot)
	}
	s.sized = sizes > 1 && vectors > 0
	return s
}

func newSlot(leaf *harness.Leaf, sizes types.Sizes, limits Limits) slot {
	s := slot{Leaf: leaf, empties: leaf.Empty()}
	if _, isSlice := leaf.Type.Underlying().(*types.Slice); limits.Proper && !isSlice {
		s.empties = nil
	}
	s.raggable = !limits.Proper && s.openRows() && s.openCols() && leaf.Builder == nil
	switch {
	case leaf.Choices != nil && limits.Proper:
		for _, c := range leaf.Choices {
			s.choices = append(s.choices, c.Value)
		}
		s.numbers = []number{{kind: law.Uint, most: uint64(len(s.choices) - 1)}}
	case leaf.Kind == law.Text:
		s.numbers = []number{integer(law.Uint, 8)}
	case leaf.Builder == nil:
		s.numbers = numbersOf(leaf.Type, sizes, false)
	case leaf.Kind.IsFloat():
		s.numbers = []number{{kind: leaf.Kind}}
	default: // it fits whatever integers the builder takes
		s.numbers = []number{integer(leaf.Kind, 8)}
	}
	for i, n := range s.numbers {
		if n.kind != leaf.Kind && leaf.Kind.IsNumeric() { // a record's integers may travel as floats
			n = n.narrowed(1 << 24)
		}
		if n.kind.IsFloat() {
			if n.largest = limits.Largest; n.largest == 0 {
				n.largest = math.Inf(1)
			}
		}
		s.numbers[i] = n
	}
	for _, c := range leaf.Choices {
		if s.choices == nil && leaf.Kind.IsNumeric() && len(leaf.Choices) > 1 {
			s.declared = append(s.declared, s.number(0).cellOf(c.Value, 0))
		}
	}
	return s
}

// Tame keeps the numbers of later inputs within ±limit.
func (s *Space) Tame(limit int64) {
	for _, slot := range s.slots {
		for i, n := range slot.numbers {
			n.largest = min(n.largest, float64(limit))
			slot.numbers[i] = n.narrowed(limit)
		}
	}
}

// Allows reports whether x is finite, leaves nothing out, and has no value for an enumeration.
func (s *Space) Allows(x []law.Value) bool {
	for leaf, v := range x {
		if absent(v) || s.slots[leaf].choices != nil || slices.ContainsFunc(v.Nums, func(x float64) bool { return math.IsInf(x, 0) }) {
			return false
		}
	}
	return true
}

// Nearest returns the arguments in the space that are nearest to some others.
func (s *Space) Nearest(x []law.Value) []law.Value {
	x = slices.Clone(x)
	for leaf, v := range x {
		if slot := &s.slots[leaf]; !absent(v) {
			x[leaf] = slot.refilled(v, slot.cells(v))
		}
	}
	return x
}

// with returns x with another value for one leaf.
func with(x []law.Value, leaf int, v law.Value) []law.Value {
	x = slices.Clone(x)
	x[leaf] = v
	return x
}

// withCell returns x with one number changed.
func (s *Space) withCell(x []law.Value, leaf, at int, c cell) []law.Value {
	cells := s.slots[leaf].cells(x[leaf])
	cells[at] = c
	return with(x, leaf, s.slots[leaf].refilled(x[leaf], cells))
}

// Size counts the numbers and letters in some arguments.
func Size(x []law.Value) int {
	n := 0
	for i := range x {
		if n += len(x[i].Nums) + len(x[i].Text); x[i].Parts != nil {
			n += Size(x[i].Parts)
		}
	}
	return n
}

// Key hashes some arguments.
func (s *Space) Key(x []law.Value) uint64 {
	var key uint64
	for _, v := range x {
		key = optimize.Mix(key, s.Key(v.Parts)+uint64(v.Kind)<<48+uint64(v.Rows<<16+v.Cols))
		for _, number := range v.Nums {
			key = optimize.Mix(key, math.Float64bits(number))
		}
		for _, bits := range v.Exact {
			key = optimize.Mix(key, bits)
		}
		for _, letter := range []byte(v.Text) {
			key = optimize.Mix(key, uint64(letter))
		}
	}
	return key
}

// Shrink returns arguments that are shorter than x and have plainer numbers, and
// that keep still accepts. It asks keep at most budget times.
func (s *Space) Shrink(x []law.Value, budget int, keep func([]law.Value) bool) []law.Value {
	shrinker := law.Shrinker{Budget: budget, Thorough: true}
	for leaf, v := range x { // the shrinker sees text, a choice and ragged rows as their cells
		slot := &s.slots[leaf]
		p := law.Param{Kind: slot.number(0).kind}
		if slot.openRows() {
			p.Rows = law.N * law.Dim(2*leaf+1)
		}
		if slot.openCols() {
			p.Cols = law.N * law.Dim(2*leaf+2)
		} else if slot.Square {
			p.Cols = p.Rows
		}
		for _, c := range slot.declared {
			p.Choices = append(p.Choices, slot.numeric(1, 1, []cell{c}))
		}
		if !absent(v) {
			rows, cols := slot.size(v)
			v = slot.numeric(rows, cols, slot.cells(v))
		}
		if slot.Kind == law.Text && slot.choices == nil {
			p.Kind = law.Text
		}
		shrinker.Params, shrinker.Args = append(shrinker.Params, p), append(shrinker.Args, v)
	}
	shrinker.Keep = func(plain []law.Value, _ int) ([]law.Value, bool) {
		candidate := slices.Clone(x)
		for leaf, v := range plain {
			if slot := &s.slots[leaf]; !absent(v) {
				candidate[leaf] = slot.filled(v.Rows, v.Cols, func(at int) cell { return slot.number(at).cellOf(v, at) })
				if ragged(x[leaf]) {
					candidate[leaf] = torn(candidate[leaf])
				}
			}
		}
		if shrinker.Budget--; law.Same(candidate, x) || !keep(candidate) {
			return nil, false
		}
		x = candidate
		return plain, true
	}
	shrinker.Run()
	return x
}
