package mrs

import (
	"math"
	"slices"
)

// An agreement is how an output compares with what a form expects. The worse is the greater.
type agreement uint8

const (
	silent agreement = iota // the trial cannot tell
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

// precision returns the coarsest kind among the trial's numbers, and how many the inputs have.
func (t *trial) precision() (kind Kind, count int) {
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
	return kind, count
}

// judge compares an output of the last call with what f expects.
//
// Rounding must never count as disagreement. A first tolerance follows from
// the precision, the number of inputs and the size of the outputs. If that is
// exceeded, the function may be ill-conditioned here, so judge measures how
// much its output moves when the last digits of the input do, and allows that too.
func (t *trial) judge(f Form, out int) (agreement, Value) {
	if f.expect == nil {
		return silent, Value{Kind: Nil}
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
		return agreementIf(f.order < above || t.class != Ordinary), want
	case !want.SameShape(got) || f.order == shapedLike:
		return agreementIf(want.SameShape(got) || f.order == unlike), want
	case f.order >= unlike:
		same := want.Equal(got)
		for i := 0; f.order == allUnlike && i < len(got.Nums); i++ {
			same = same || got.Nums[i] == want.Nums[i]
		}
		if same && t.class != Ordinary {
			return silent, want
		}
		return agreementIf(!same), want
	case f.order == identical:
		return agreementIf(want.Equal(got)), want
	}

	kind, count := t.precision()
	scale := 1 + math.Max(want.magnitude(), got.magnitude())
	if len(t.runs) > 2 { // a sum of two outputs may cancel
		scale += t.output(0, out).magnitude()
	}
	// Doubles get more room, for algorithms that iterate to some 1e-10.
	slack := 4096.0
	if kind == Float32 {
		slack = 8
	}
	tolerance := slack * epsilon(kind) * float64(16+count) * scale
	if t.exact { // cancellation costs most of the digits; a stable algorithm may lose a few
		tolerance = math.Max(tolerance, scale*math.Pow(epsilon(kind), 0.25))
	}
	if !got.Kind.IsFloat() {
		tolerance = math.Min(tolerance, 0.01)
	}
	verdict := compare(f.order, want, got, tolerance)
	if t.exact && math.IsInf(sumOf(got.Nums), 0) { // the working overflowed, where the result need not
		return disagrees, want
	}
	if t.lossless {
		return agreementIf(verdict != disagrees && t.runs[0].Finite()), want
	}
	if verdict != disagrees || f.order >= above || t.law.Relation.Family == Purity {
		return verdict, want
	}
	noise := t.noiseIn(out) * math.Max(1, want.magnitude()/(1+t.output(0, out).magnitude()))
	if !math.IsInf(noise, 0) && compare(f.order, want, got, tolerance+16*noise) == disagrees {
		return disagrees, want
	}
	if noise > scale/1000 { // so blurred that anything would agree
		t.excused = true
		return silent, want
	}
	return agrees, want
}

func agreementIf(ok bool) agreement {
	if ok {
		return agrees
	}
	return disagrees
}

func compare(o order, want, got Value, tolerance float64) agreement {
	verdict := silent
	for i, w := range want.Nums {
		g := got.Nums[i]
		if o == below {
			w, g = -w, -g
		}
		var ok bool
		switch {
		case math.IsNaN(w) && math.IsNaN(g), overflowed(got.Kind, w), overflowed(got.Kind, g):
			continue
		case o >= above && math.Abs(w) <= tolerance && math.Abs(g) <= tolerance:
			continue // nothing makes a zero rise
		case o >= above && g > w && g <= w+tolerance:
			continue // it may have risen by rounding alone
		case o >= above:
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
func overflowed(kind Kind, x float64) bool {
	switch x = math.Abs(x); kind {
	case Float64:
		return x > 1e290
	case Float32:
		return x > 1e35
	}
	return x >= 1<<53
}

// noiseIn returns how far an output moves when the inputs move by a rounding error.
func (t *trial) noiseIn(out int) float64 {
	if t.noise == nil {
		t.measureNoise()
	}
	return t.noise[out]
}

func (t *trial) measureNoise() {
	t.noise = make([]float64, 1+len(t.outputsOf(t.last())))
	// An awkward input may sit on a jump, which only some of the nudges cross.
	rounds := 12
	if t.class == Ordinary {
		rounds = 2
	}
	runs := t.runs
	if t.exact {
		runs = runs[:1]
	}
	for _, r := range runs {
		for round := 0; round < rounds; round++ {
			nudged := r.Subject.Run(t.nudged(r, uint64(round)))
			if nudged.Failed() != r.Failed() && t.class == Ordinary {
				continue // the nudge broke a constraint
			}
			before, after := t.outputsOf(r), t.outputsOf(nudged)
			for out := range t.noise {
				if nudged.Failed() != r.Failed() || len(before) != len(after) {
					t.noise[out] = math.Inf(1)
				} else if out < len(before) {
					t.noise[out] = math.Max(t.noise[out], distance(before[out], after[out]))
				}
			}
		}
	}
}

// nudged returns the arguments of r with the last digits of the data changed.
// Zeros stay zeros and equal numbers stay equal, or their faults would pass for noise.
func (t *trial) nudged(r *Run, round uint64) []Value {
	args := slices.Clone(r.Args)
	for i, v := range args {
		if p := &r.Subject.Params[i]; p.Role > Weights || !v.Kind.IsFloat() {
			continue
		}
		step := 0x1p-40
		if v.Kind == Float32 {
			step = 0x1p-20
		}
		args[i] = rounded(v.Map(func(_ int, x float64) float64 {
			source := splitMix(math.Float64bits(math.Abs(x)) + round)
			u := float64(int64(source.Uint64())) / (1 << 63)
			if t.exact {
				return x + u*t.amount*math.Max(step/16, 2*epsilon(v.Kind))
			}
			return x + u*x*step
		}))
	}
	return args
}

// distance returns the largest difference between two outputs.
func distance(a, b Value) float64 {
	if !a.SameShape(b) || a.Text != b.Text {
		return math.Inf(1)
	}
	largest := 0.0
	for i, x := range a.Nums {
		switch y := b.Nums[i]; {
		case math.IsNaN(x) != math.IsNaN(y):
			return math.Inf(1)
		case x != y && !math.IsNaN(x):
			largest = math.Max(largest, math.Abs(x-y))
		}
	}
	return largest
}
