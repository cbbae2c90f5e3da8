package law

import (
	"math"
	"slices"
)

// The invariant of this file is that rounding never makes a trial disagree. Where the arithmetic
// cannot tell, the trial is inconclusive, and a law needs enough other trials to hold.
//
// The form of each bound below is derived. Its margin is a choice, and errs toward missing a small fault.

// BackwardError returns the relative error in each input that a sound function may seem to have made.
//
// Exact rounding would give ε/2. For float64 the margin is 12 bits, or 4096ε ≈ 1e-12, which with
// the count in roundoff admits series and iterations that stop near 1e-10. A float32 has only
// 24 bits, so it gets 3 of them, or 8ε ≈ 1e-6.
func BackwardError(kind Kind) float64 {
	if kind == Float32 {
		return 8 * epsilon(kind)
	}
	return 4096 * epsilon(kind)
}

// Roundoff returns the relative error that rounding may explain in a result of so many numbers.
func Roundoff(kind Kind, count int) float64 { return BackwardError(kind) * float64(fixedSteps+count) }

const (
	// fixedSteps counts the roundings of a formula, which do not grow with the input. For scale, the
	// tests of the reference BLAS accept a test ratio of up to 16 (LAPACK, BLAS/TESTING/dblat2.in).
	fixedSteps = 16

	// noiseMargin multiplies the measured noise. A nudge is uniform, so it moves a smooth output by less than
	// 1/16 of its most with probability 1/16, and the four nudges of two calls all do so once in 16⁴ trials.
	noiseMargin = 16

	// leastSignal is the least ratio of output to noise at which agreement counts.
	// Below it, noiseMargin would excuse an error of more than 16/1000, which could be a real fault.
	leastSignal = 1000

	// wholeTolerance caps the tolerance of an integer output. It need only be well below 1.
	wholeTolerance = 0.01
)

// An agreement is how an output compares with what a form expects. The worse is the greater.
type agreement uint8

const (
	inconclusive agreement = iota // the trial cannot tell
	agrees
	disagrees
)

// epsilon returns the spacing of the numbers of a kind just above 1.
func epsilon(kind Kind) float64 {
	if kind == Float32 {
		return 0x1p-23
	}
	return 0x1p-52
}

// roundoff returns the relative error that rounding may explain. It follows
// from the coarsest kind among the trial's numbers, and how many the inputs have:
// a sum of n numbers rounds n-1 times, each time by at most ε/2 of a partial sum,
// so in any order, fused or not, its error grows no faster than n.
//
// An offset explains a further share of the output that the data gives without it.
func (t *trial) roundoff() (relative, ofUnshifted float64) {
	kind, count := Float64, 0
	for _, r := range t.runs {
		n := 0
		for _, v := range r.Args {
			n += len(v.Nums)
		}
		if n > count {
			count = n
		}
		single := func(v Value) bool { return v.Kind == Float32 }
		if slices.ContainsFunc(r.Args, single) || slices.ContainsFunc(r.Outputs, single) {
			kind = Float32
		}
	}
	if !t.offset {
		return Roundoff(kind, count), 0
	}
	// The offset takes half of the digits, and its square takes all. So a stable algorithm
	// errs by about √ε and an unstable one by about 1, and ε^¼ lies midway.
	return Roundoff(kind, count), math.Pow(epsilon(kind), 0.25)
}

// validity says whether the forms can judge t. It disagrees if a total
// relation turned an accepted input into a rejected one, or the reverse.
func (t *trial) validity() agreement {
	failed, finite := 0, 0
	for _, r := range t.runs {
		switch {
		case r.Outcome.Failure >= Hung:
			return inconclusive
		case r.Failed():
			failed++
		case r.Finite():
			finite++
		}
	}
	total := t.law.Relation.Total
	switch {
	case t.law.Relation.Ending:
		return agrees
	case t.law.Relation.NonFinite:
		return agreementIf(failed == 0 && len(t.outputsOf(t.runs[0])) == len(t.outputsOf(t.last())))
	case failed > 0 && t.lossless:
		return disagrees
	case failed > 0 && finite > 0 && total:
		if t.measureNoise(); slices.ContainsFunc(t.noise, func(x float64) bool { return math.IsInf(x, 0) }) {
			return inconclusive
		}
		return disagrees
	case failed > 0, finite < len(t.runs) && !total && !t.law.Relation.Purity:
		return inconclusive
	case len(t.outputsOf(t.runs[0])) != len(t.outputsOf(t.last())) && !t.inverts:
		return disagrees
	}
	return agrees
}

// judge compares an output of the last call with what f expects, which it returns too.
func (t *trial) judge(f Form, out int) (agreement, Value) {
	if f.expect == nil {
		return inconclusive, Value{Kind: Nil}
	}
	got := t.output(len(t.runs)-1, out)
	want, ok := f.expect(t, out, f.Constant)
	if want.Rank == 2 {
		want.takes(&got)
	}
	switch {
	case !ok:
		return disagrees, Value{Kind: Nil}
	case !want.Kind.IsNumeric() || !got.Kind.IsNumeric():
		return agreementIf(want.Equal(got)), want
	case len(want.Nums)+len(got.Nums) == 0:
		return agreementIf(!f.order.strict() || t.class != Ordinary), want
	case !want.SameShape(got) || f.order == shapedLike:
		return agreementIf(want.SameShape(got) || f.order == unlike), want
	case f.order == identical:
		return agreementIf(want.Equal(got)), want
	case f.order == unlike || f.order == allUnlike:
		return t.judgeUnlike(f.order, want, got), want
	}
	return t.judgeNumbers(f.order, out, want, got), want
}

// judgeUnlike asks for a difference, which an awkward input need not make.
func (t *trial) judgeUnlike(o order, old, got Value) agreement {
	switch same := old.Equal(got) || o == allUnlike && shareANumber([]Value{old}, []Value{got}); {
	case !same:
		return agrees
	case t.class != Ordinary:
		return inconclusive
	}
	return disagrees
}

// judgeNumbers never counts rounding as disagreement. If the usual tolerance is
// exceeded, the function may be ill-conditioned here, so it measures how much the
// output moves when the last digits of the input do, and allows that too.
func (t *trial) judgeNumbers(o order, out int, want, got Value) agreement {
	// The 1 stands for the inputs, which are of about that size, where the output cancels to nothing.
	scale := 1 + math.Max(want.magnitude(), got.magnitude())
	if len(t.runs) > 2 { // a sum of two outputs may cancel
		scale += t.output(0, out).magnitude()
	}
	if t.relative == 0 {
		t.relative, t.ofUnshifted = t.roundoff()
	}
	tolerance := t.relative * scale
	if t.offset { // an output that moves with it has no more to lose than it had before
		scale = 1 + t.output(0, out).magnitude()
		tolerance += t.ofUnshifted * scale
	}
	if !got.Kind.IsFloat() {
		tolerance = math.Min(tolerance, wholeTolerance)
	}
	switch verdict := compare(o, want, got, tolerance); {
	case t.offset && math.IsInf(sumOf(got.Nums), 0): // the working overflowed, where the result need not
		return disagrees
	case t.law.Relation.NonFinite:
		return agreementIf(verdict != disagrees && sameSpecials(want, got))
	case t.lossless:
		return agreementIf(verdict != disagrees && t.runs[0].Finite())
	case verdict != disagrees || o.strict() || t.law.Relation.Purity:
		return verdict
	}
	noise := t.noiseIn(out)
	if !t.offset { // it grows with the output
		noise *= math.Max(1, want.magnitude()/(1+t.output(0, out).magnitude()))
	}
	if !math.IsInf(noise, 0) && compare(o, want, got, tolerance+noiseMargin*noise) == disagrees {
		return disagrees
	}
	if noise > scale/leastSignal {
		t.illConditioned = true
		return inconclusive
	}
	return agrees
}

func agreementIf(ok bool) agreement {
	if ok {
		return agrees
	}
	return disagrees
}

func compare(o order, want, got Value, tolerance float64) agreement {
	verdict := inconclusive
	for i, w := range want.Nums {
		g := got.Nums[i]
		if o == below {
			w, g = -w, -g
		}
		var ok bool
		switch {
		case math.IsNaN(w) && math.IsNaN(g), overflowed(got.Kind, w), overflowed(got.Kind, g):
			continue
		case o.strict() && math.Abs(w) <= tolerance && math.Abs(g) <= tolerance:
			continue // nothing makes a zero rise
		case o.strict() && g > w && g <= w+tolerance:
			continue // it may have risen by rounding alone
		case o.strict():
			ok = g > w
		case o == notBelow:
			ok = g >= w-tolerance
		case o == notAbove:
			ok = g <= w+tolerance
		default:
			ok = math.Abs(g-w) <= tolerance
		}
		if !ok {
			return disagrees
		}
		verdict = agrees
	}
	return verdict
}

// overflowed reports whether x is too large for arithmetic on it to mean anything.
//
// The working of a function may be much larger than its result. LAPACK's dgels rescales a matrix
// whose elements pass BIGNUM, which is ε over the least normal number, or 1e292, and 1e290 is a round number
// below that. The same rule would give 1e31 for float32, whose narrow range leaves it a factor of 3,400
// instead. From 2⁵³ on, a float64 no longer holds every integer.
func overflowed(kind Kind, x float64) bool {
	switch x = math.Abs(x); kind {
	case Float64:
		return x > 1e290
	case Float32:
		return x > 1e35
	}
	return x >= 1<<53
}
