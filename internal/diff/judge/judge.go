// Package judge decides whether two versions of some code behaved differently.
//
// It is given what both did on one input, and a way to run them on others:
//
//	j := &judge.Judge{Run: run}
//	if d := j.Compare(args, trial, nil); d != nil {
//		fmt.Println(d.Kind, d.LessAccurate)
//	}
//
// Two things are no difference. One is chance: whatever varies when a call is made again. The other
// is rounding: whatever a change in the last digits of the input could bring about as well.
// It knows nothing of source code or processes, and does not search.
package judge

import (
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
)

// A Trial is what both versions did with one input, which is a call or a sequence of them.
type Trial struct {
	Steps []Step
	// Boundary is set if a changed comparison of floats came out by the narrowest margin, as x < y does for x == y.
	Boundary bool
	// Aimed is set if it took a changed branch that no everyday input takes.
	Aimed bool
}

// A Step is one call in both versions.
type Step struct {
	Args     []law.Value
	Old, New law.Outcome
	Shown    int // how many of the last results are arguments, as the call left them
}

// A Kind says what differs.
type Kind string

// The kinds.
const (
	Value    Kind = "value"
	Argument Kind = "argument" // what the call leaves in one
	Error    Kind = "error"
	Panic    Kind = "panic"
	Hang     Kind = "hang" // or a crash of the process
)

// A Side is one of the two versions.
type Side string

// The sides.
const (
	Old Side = "old"
	New Side = "new"
)

// A Difference is one place where the outcomes of a trial differ.
type Difference struct {
	Kind   Kind
	Step   int
	Member string // the field or method that shows it, if any, as "Mean" or "CDF(1)"
	// Index is the place of the number among more than a few, or else -1. Old and New are those numbers.
	Index    int
	Old, New string
	// LessAccurate is the side that loses digits here where the other keeps them, if one does.
	LessAccurate Side
	// Marginal is set if both versions fail, if it is only the sign of a zero, or if it needs a NaN or an infinity as input.
	Marginal bool
}

// A Judge compares the two versions of one function or type. It learns from each trial that it sees.
type Judge struct {
	// Run runs both versions, and reports false if either could not be run on this input.
	Run func(args []law.Value) (Trial, bool)
	// Exact counts a difference in the last bit.
	Exact bool
	// Messages counts the wording of errors and of deliberate panics.
	Messages bool
	// Constants are the numbers in the code of either version.
	Constants []float64

	roundsApart bool // the versions have been seen to differ by rounding
}

// RoundsApart reports whether the versions have been seen to differ by rounding. From then on the judge is warier.
func (j *Judge) RoundsApart() bool { return j.roundsApart }

// Compare returns the first difference in a trial of args that wanted accepts, or nil. A nil wanted accepts all.
// It is asked before a difference is put to the test, so without its LessAccurate.
func (j *Judge) Compare(args []law.Value, t Trial, wanted func(Difference) bool) *Difference {
	const mostTested = 3
	in, tested := j.inputOf(args), 0
	for _, m := range j.mismatches(t, in) {
		if wanted != nil && !wanted(m.Difference) {
			continue
		}
		if m.Kind == Hang { // each further call would cost a second
			return &m.Difference
		}
		if j.repeats(args, m, 1) && (j.Exact || j.beyondRounding(args, in, t, &m)) && j.repeats(args, m, repetitions) {
			return &m.Difference
		}
		if tested++; tested == mostTested {
			break
		}
	}
	return nil
}

// repetitions is how often a difference must come again. If both versions draw from one distribution,
// the chance that each keeps to its own result so long is at most 4 to the power of minus this.
const repetitions = 10

// repeats reports whether both versions give the same again at the place of m, n times over.
func (j *Judge) repeats(args []law.Value, m mismatch, n int) bool {
	slack := 0.0
	if m.continuous() && !j.Exact { // a parallel sum rounds differently each time
		slack = m.gap() / 16
	}
	for range n {
		again, ok := j.sample(args, m)
		if !ok || !again.old.near(m.old, slack) || !again.new.near(m.new, slack) {
			return false
		}
	}
	return true
}

// An input describes the arguments of a trial.
type input struct {
	count             int     // of its numbers
	floats            int     // how many of those are finite floats other than zero
	largest, smallest float64 // among those floats, by size
	single            bool    // some are float32
	special           bool    // some are NaN or infinite
	infinite          bool
	negativeZero      bool
	// plain is set if each float is a constant of the code, or so short that sums and products of a few are exact.
	plain bool
}

func (j *Judge) inputOf(args []law.Value) input {
	in := input{smallest: math.Inf(1), plain: true}
	EachNumber(args, func(kind law.Kind, x float64) {
		in.count++
		in.single = in.single || kind == law.Float32
		switch size := math.Abs(x); {
		case !kind.IsFloat():
		case !finite(x):
			in.special, in.infinite = true, in.infinite || math.IsInf(x, 0)
		case x == 0:
			in.negativeZero = in.negativeZero || math.Signbit(x)
		default:
			in.floats, in.largest, in.smallest = in.floats+1, max(in.largest, size), min(in.smallest, size)
			in.plain = in.plain && (isShort(kind, size) || j.isConstant(kind, size))
		}
	})
	return in
}

// isShort reports whether x is a small multiple of a small power of two.
func isShort(kind law.Kind, x float64) bool {
	if kind == law.Float32 {
		return x <= 1<<7 && x*16 == math.Trunc(x*16)
	}
	return x <= 1<<14 && x*1024 == math.Trunc(x*1024)
}

func (j *Judge) isConstant(kind law.Kind, x float64) bool {
	return slices.ContainsFunc(j.Constants, func(c float64) bool { return math.Abs(inKind(kind, c)) == math.Abs(x) })
}

// everyday reports whether the input is too modest for its products to overflow or vanish.
func (in input) everyday() bool {
	return in.count <= 64 && !in.infinite && in.largest <= 0x1p14 && in.smallest >= 0x1p-14
}

// EachNumber visits the numbers in some values and in their parts.
func EachNumber(values []law.Value, visit func(kind law.Kind, x float64)) {
	for _, v := range values {
		for _, x := range v.Nums {
			visit(v.Kind, x)
		}
		EachNumber(v.Parts, visit)
	}
}

// MapFloats returns some values with f applied to each float in them and in their parts, in order.
func MapFloats(values []law.Value, f func(kind law.Kind, x float64) float64) []law.Value {
	values = slices.Clone(values)
	for i, v := range values {
		if v.Kind.IsFloat() {
			values[i] = v.Map(func(_ int, x float64) float64 { return inKind(v.Kind, f(v.Kind, x)) })
		} else if v.Parts != nil {
			values[i].Parts = MapFloats(v.Parts, f)
		}
	}
	return values
}

func inKind(kind law.Kind, x float64) float64 {
	if kind == law.Float32 {
		return float64(float32(x))
	}
	return x
}

func finite(x float64) bool { return !math.IsNaN(x - x) }
