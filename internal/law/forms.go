package law

import (
	"fmt"
	"math"
	"strings"
)

// A Form is what a change does to one output.
type Form struct {
	Name     string
	Doc      string  // the effect, as a predicate: "is unchanged"; %g stands for Constant
	Constant float64 // of a form that has one

	Rejects bool // it says that the call fails on purpose
	Fragile bool // it may hold for nearly all inputs and fail for a few, as no identity of smooth functions can

	order      order
	parametric bool // it has a constant
	expect     func(t *trial, out int, constant float64) (want Value, ok bool)
	fit        func(t *trial, out int) (constant float64, ok bool) // nil once the constant is known
}

// An order is how an output must compare with the value that a form expects.
type order uint8

const (
	equalTo order = iota
	notBelow
	notAbove
	identical // with no tolerance
	shapedLike
	above
	below
	unlike
	allUnlike
)

// strict reports whether o asks for a difference.
func (o order) strict() bool { return o >= above }

// By returns f with its constant fixed.
func (f Form) By(constant float64) Form {
	f.Constant, f.fit = constant, nil
	return f
}

// settled reports whether f has no constant left to fit.
func (f Form) settled() bool { return f.fit == nil }

// HasConstant reports whether Constant is part of the form, and known.
func (f Form) HasConstant() bool { return f.settled() && f.parametric }

func (f Form) String() string {
	switch {
	case !f.settled():
		return strings.Replace(f.Doc, "%g", "d", 1) + " for some d"
	case f.HasConstant() && f.Constant == 1:
		return strings.NewReplacer("^%g", "", "%g·", "").Replace(f.Doc)
	case f.HasConstant():
		return fmt.Sprintf(f.Doc, f.Constant)
	}
	return f.Doc
}

// Free stands for an output of which a law says nothing.
var Free = Form{Name: "free", Doc: "may do anything"}

// The forms that compare the follow-up with the source.
var (
	Unchanged = Form{Name: "unchanged", Doc: "is unchanged", expect: sourceOutput}
	NotLower  = Form{Name: "not-lower", Doc: "does not fall", expect: sourceNumbers, order: notBelow}
	NotHigher = Form{Name: "not-higher", Doc: "does not rise", expect: sourceNumbers, order: notAbove}
	Rises     = Form{Name: "rises", Doc: "rises", expect: sourceNumbers, order: above}

	Negated      = pointwise("negated", "changes sign", func(_ *trial, x, _ float64) float64 { return 0 - x })
	Complemented = pointwise("complemented", "becomes 1 minus itself", func(_ *trial, x, _ float64) float64 { return 1 - x })
	Inverted     = pointwise("inverted", "becomes its reciprocal", func(_ *trial, x, _ float64) float64 { return 1 / x })
	Logarithm    = fragile(pointwise("logarithm", "becomes its logarithm", func(_ *trial, x, _ float64) float64 {
		if x >= 0 && x < 1e-30 { // it may have underflowed, and an infinity is not compared
			return math.Inf(-1)
		}
		return math.Log(x)
	}))
	Squared = pointwise("squared", "is squared", func(_ *trial, x, _ float64) float64 { return x * x })

	Shifted = fitted(
		pointwise("shifted", "moves by %g·c", func(t *trial, x, d float64) float64 { return x + d*t.amount }),
		func(t *trial, x, y float64) float64 { return (y - x) / t.amount })
	ShiftedPerElement = pointwise("shifted-per-element", "moves by c for each element",
		func(t *trial, x, _ float64) float64 { return x + t.amount*float64(len(t.first().Nums)) })
	Scaled = fitted(
		pointwise("scaled", "is multiplied by k^%g", func(t *trial, x, d float64) float64 { return x * math.Pow(t.amount, d) }),
		func(t *trial, x, y float64) float64 { return math.Round(12*math.Log(y/x)/math.Log(t.amount)) / 12 })
	ScaledPerRow = pointwise("scaled-per-row", "is multiplied by k for each row or element",
		func(t *trial, x, _ float64) float64 { return x * math.Pow(t.amount, float64(t.first().Rows)) })
	LogShifted = fitted(
		pointwise("log-shifted", "moves by %g·log k", func(t *trial, x, d float64) float64 { return x + d*math.Log(t.amount) }),
		func(t *trial, x, y float64) float64 { return (y - x) / math.Log(t.amount) })
	Diluted = pointwise("diluted", "is multiplied by n/(n+1)", func(t *trial, x, _ float64) float64 {
		n := float64(t.sampleCount())
		return x * n / (n + 1)
	})
	SampleCorrected = fitted(
		pointwise("sample-corrected", "is multiplied by ((2n-2)/(2n-1))^%g",
			func(t *trial, x, d float64) float64 { return x * math.Pow(t.besselRatio(), d) }),
		func(t *trial, x, y float64) float64 { return math.Round(2*math.Log(y/x)/math.Log(t.besselRatio())) / 2 })
)

// The forms that rearrange the source's output.
var (
	Permuted = rearranged("permuted", "is permuted in the same way", func(t *trial, v Value) (Value, bool) {
		if len(v.Nums) != len(t.elements) {
			return v, false
		}
		return permuted(v, t.elements), true
	})
	RowsPermuted    = axesPermuted("rows-permuted", "has its rows so permuted", true, false)
	ColumnsPermuted = axesPermuted("columns-permuted", "has its columns so permuted", false, true)
	BothPermuted    = axesPermuted("both-permuted", "has its rows and columns so permuted", true, true)

	Transposed = rearranged("transposed", "is transposed", func(t *trial, v Value) (Value, bool) {
		flat := v.Rank == 1 && t.first().takes(&v)
		if w := v.Transposed(); flat {
			return w.Span(0, len(w.Nums)), true
		}
		return v.Transposed(), v.Rank == 2
	})
	Reversed = rearranged("reversed", "is reversed", func(_ *trial, v Value) (Value, bool) {
		return v.pickRows(backward(v.Rows)), v.Rank > 0
	})
	ReversedAndNegated = rearranged("reversed-and-negated", "is reversed and changes sign", func(_ *trial, v Value) (Value, bool) {
		return v.pickRows(backward(v.Rows)).Map(func(_ int, x float64) float64 { return 0 - x }), v.Rank > 0
	})
	Repeated = rearranged("repeated", "is repeated", func(_ *trial, v Value) (Value, bool) {
		return joined(v, v)
	})
	Shortened = rearranged("shortened", "loses its last element", func(_ *trial, v Value) (Value, bool) {
		return v.pickRows(indices(0, v.Rows-1)), v.Rank > 0
	})
)

// The forms that combine the outputs of two earlier calls.
var (
	Summed           = combined("summed", "is the sum of their outputs", func(_ *trial, x, y float64) float64 { return x + y })
	Multiplied       = combined("multiplied", "is the product of their outputs", func(_ *trial, x, y float64) float64 { return x * y })
	Greater          = fragile(combined("greater", "is the greater of their outputs", func(_ *trial, x, y float64) float64 { return math.Max(x, y) }))
	Lesser           = fragile(combined("lesser", "is the lesser of their outputs", func(_ *trial, x, y float64) float64 { return math.Min(x, y) }))
	RootSumOfSquares = combined("root-sum-of-squares", "is the hypotenuse of their outputs", func(_ *trial, x, y float64) float64 { return math.Hypot(x, y) })
	Averaged         = combined("averaged", "is the mean of their outputs, weighted by size", func(t *trial, x, y float64) float64 {
		m, n := t.weightOf(t.runs[0]), t.weightOf(t.runs[1])
		return (m*x + n*y) / (m + n)
	})
	Joined = Form{Name: "joined", Doc: "is their outputs joined", expect: func(t *trial, out int, _ float64) (Value, bool) {
		return joined(t.output(0, out), t.output(1, out))
	}}
)

// The forms that say outright what the last call gives.
var (
	Zero       = constantly("zero", "is 0", func(*trial) float64 { return 0 })
	One        = constantly("one", "is 1, or true", func(*trial) float64 { return 1 })
	LevelValue = constantly("level-value", "is c", func(t *trial) float64 { return t.amount })

	FirstInput        = ofFirstInput("first-input", "is the first input", func(x float64) float64 { return x })
	FirstInputDoubled = ofFirstInput("first-input-doubled", "is twice the first input", func(x float64) float64 { return 2 * x })
	FirstInputSquared = ofFirstInput("first-input-squared", "is the first input squared", func(x float64) float64 { return x * x })

	OtherInput = Form{Name: "other-input", Doc: "is the other input, or the identity", expect: func(t *trial, _ int, _ float64) (Value, bool) {
		for _, i := range t.targets {
			if v := t.last().Args[i]; v.Equal(t.runs[0].Args[i]) {
				return v, true
			}
		}
		return t.last().Args[t.targets[0]], true
	}}
	DataRestored = Form{Name: "data-restored", Doc: "is the data again", expect: func(t *trial, out int, _ float64) (Value, bool) {
		return t.runs[0].Args[t.targets[out%len(t.targets)]], out < len(t.targets)
	}}
	InputSized = Form{Name: "input-sized", Doc: "has the size of the input", order: shapedLike, expect: func(t *trial, out int, _ float64) (Value, bool) {
		return t.first(), t.output(0, out).Rank > 0 && t.output(0, out).SameShape(t.first())
	}}
	InputKept = Form{Name: "input-kept", Doc: "leaves the input as it was", order: identical, expect: func(t *trial, out int, _ float64) (Value, bool) {
		return inputsAfter(&Run{Subject: t.subject, Args: t.runs[0].Args})[out], true
	}}
	Solves = Form{Name: "solves", Doc: "gives the other input, or the identity", expect: solution}
)

func fragile(f Form) Form {
	f.Fragile = true
	return f
}

func sourceOutput(t *trial, out int, _ float64) (Value, bool) { return t.output(0, out), true }

func sourceNumbers(t *trial, out int, _ float64) (Value, bool) {
	return t.output(0, out), t.output(0, out).Kind.IsNumeric()
}

func rearranged(name, doc string, f func(t *trial, source Value) (Value, bool)) Form {
	return Form{Name: name, Doc: doc, expect: func(t *trial, out int, _ float64) (Value, bool) {
		v := t.output(0, out)
		if !v.Kind.IsNumeric() {
			return v, false
		}
		return f(t, v)
	}}
}

func axesPermuted(name, doc string, rows, cols bool) Form {
	return rearranged(name, doc, func(t *trial, v Value) (Value, bool) {
		if rows && v.Rows != len(t.axis) || cols && v.Cols != len(t.axis) {
			return v, false
		}
		if rows {
			v = v.pickRows(t.axis)
		}
		if cols {
			v = v.pickCols(t.axis)
		}
		return v, true
	})
}

func pointwise(name, doc string, f func(t *trial, source, constant float64) float64) Form {
	return Form{Name: name, Doc: doc, expect: func(t *trial, out int, constant float64) (Value, bool) {
		v := t.output(0, out)
		return v.Map(func(_ int, x float64) float64 { return f(t, x, constant) }), v.Kind.IsNumeric()
	}}
}

// fitted gives f a constant, which solve finds from one element of the source
// and of the follow-up. The largest element has the most digits to give.
func fitted(f Form, solve func(t *trial, source, follow float64) float64) Form {
	f.parametric = true
	f.fit = func(t *trial, out int) (float64, bool) {
		source, follow := t.output(0, out), t.output(len(t.runs)-1, out)
		if len(source.Nums) == 0 || !source.SameShape(follow) {
			return 1, len(source.Nums)+len(follow.Nums) > 0
		}
		at := 0
		for i, x := range source.Nums {
			if math.Abs(x) > math.Abs(source.Nums[at]) {
				at = i
			}
		}
		d := solve(t, source.Nums[at], follow.Nums[at])
		if simple := math.Round(d*12) / 12; math.Abs(d-simple) < 1e-4 {
			d = simple
		}
		if math.IsNaN(d - d) {
			return 1, !source.Equal(follow)
		}
		return d, true
	}
	return f
}

func combined(name, doc string, f func(t *trial, x, y float64) float64) Form {
	return Form{Name: name, Doc: doc, expect: func(t *trial, out int, _ float64) (Value, bool) {
		a, b := t.output(0, out), t.output(1, out)
		if !a.Kind.IsNumeric() || !a.SameShape(b) {
			return a, false
		}
		return a.Map(func(i int, x float64) float64 { return f(t, x, b.Nums[i]) }), true
	}}
}

func joined(a, b Value) (Value, bool) {
	if a.Rank == 0 || a.Cols != b.Cols {
		return a, false
	}
	both := concatenated([]Value{a, b})
	both.Rank, both.Rows, both.Cols = a.Rank, a.Rows+b.Rows, a.Cols
	return both, true
}

func constantly(name, doc string, f func(t *trial) float64) Form {
	return Form{Name: name, Doc: doc, expect: func(t *trial, out int, _ float64) (Value, bool) {
		v := t.output(len(t.runs)-1, out)
		return v.Map(func(int, float64) float64 { return f(t) }), v.Kind.IsNumeric()
	}}
}

func ofFirstInput(name, doc string, f func(x float64) float64) Form {
	return Form{Name: name, Doc: doc, expect: func(t *trial, _ int, _ float64) (Value, bool) {
		return t.first().Map(func(_ int, x float64) float64 { return f(x) }), true
	}}
}

// besselRatio is what repeating the data does to a variance that divides by n-1.
func (t *trial) besselRatio() float64 {
	n := t.weightOf(t.runs[0])
	return (2*n - 2) / (2*n - 1)
}

// weightOf returns the total weight of the samples in a call.
func (t *trial) weightOf(r *Run) float64 {
	if w := t.subject.With(Weights); len(w) > 0 && r.Args[w[0]].Kind != Nil {
		return sumOf(r.Args[w[0]].Nums)
	}
	return float64(t.countIn(r))
}

// solution expects the output x to satisfy ax = b. It returns x plus the
// residual, which is x itself just when that is so.
func solution(t *trial, out int, _ float64) (Value, bool) {
	a, x := t.first(), t.output(0, out)
	b := identityLike(a)
	if len(t.targets) > 1 {
		b = t.runs[0].Args[t.targets[1]]
	}
	if !b.takes(&x) || !x.SameShape(b) || x.Rows != a.Cols {
		return x, false
	}
	return x.resized(x.Rows, x.Cols, func(i, j int) float64 {
		residual := -b.At(i, j)
		for k := 0; k < a.Cols; k++ {
			residual += a.At(i, k) * x.At(k, j)
		}
		return x.At(i, j) + residual/(1+a.magnitude())
	}), true
}
