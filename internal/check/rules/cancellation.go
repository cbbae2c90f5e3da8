package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/precision"
	"github.com/metamorph-go/metamorph/internal/law"
)

var cancellation = &Rule{
	Name:       "cancellation",
	Doc:        "Adding a large number to the data makes the function lose digits that a stable algorithm keeps.",
	Rounding:   true,
	Weight:     0.6,
	Structural: true,
	Run: func(p *Pass) {
		const what = "a large shift costs digits"
		f := p.Func
		excuse := excuseCancellation(f)
		suspect := func(r *law.Relation) bool {
			return r.Hazard == law.Cancellation && (excuse == "" || !p.Terse) &&
				slices.ContainsFunc(f.Preview(r), func(v law.Verdict) bool { return v.Status == law.Violated })
		}
		for _, v := range f.Verdicts(suspect) {
			switch {
			case v.Status != law.Violated || !v.Counterexample.Want.Kind.IsFloat():
			case excuse != "":
				p.HoldBack(what, excuse)
			case !keepsStructure(f, v.Counterexample):
				p.HoldBack(what, "the number or the shape of its outputs varies, so they cannot be paired")
			case !losesDigits(v.Counterexample):
				p.HoldBack(what, "the difference is slight, or is the shift itself")
			default:
				found := p.Violation(v.Law.Name(), v, "it holds for a small c, and a stable algorithm loses no more digits to a large one than the input does")
				found.Remedy, found.Arithmetic = locateLoss(f)
				p.Report(found)
			}
		}
	},
}

// excuseCancellation returns why f need not keep its digits under a large shift, or "".
func excuseCancellation(f *check.Function) string {
	switch {
	case len(f.Subject.Variables()) == 0: // sums over samples have stable forms
		return "a formula in a few numbers may have no stable form that is worth its cost"
	case synthetic(f):
		return isSynthetic
	case !public(f) && len(f.Subject.With(law.Option)) > 0:
		return isInternal
	case saysItApproximates(f):
		return isApproximate
	}
	return ""
}

// keepsStructure reports whether the calls of c have outputs of the same shapes, and as many as any other call.
func keepsStructure(f *check.Function, c *law.Counterexample) bool {
	before, after := c.Runs[0].Outputs, c.Runs[len(c.Runs)-1].Outputs
	return slices.EqualFunc(before, after, law.Value.SameShape) && len(before) == len(f.Subject.Sample().Outputs)
}

// losesDigits reports whether the wrong output of c is off by much more than a stable algorithm might be.
// One that is off by just the shift has lost nothing: it is a position, where a difference was expected.
func losesDigits(c *law.Counterexample) bool {
	before, got := c.Runs[0].Outputs[c.Output], c.Runs[len(c.Runs)-1].Outputs[c.Output]
	if !got.SameShape(c.Want) {
		return false
	}
	share, size := 1e-4, 0.0
	if got.Kind == law.Float32 {
		share = 2e-2
	}
	for _, x := range before.Nums {
		size = max(size, math.Abs(x))
	}
	for i, x := range got.Nums {
		if off := math.Abs(x - c.Want.Nums[i]); math.IsNaN(off) || min(off, math.Abs(off-c.Amount)) > share*size {
			return true
		}
	}
	return false
}

// locateLoss says where the digits go and what to do about it, if the arithmetic of f can be watched.
func locateLoss(f *check.Function) (remedy string, _ *precision.Fault) {
	if s, err := precision.New(f); err == nil {
		fault := s.LostDigits()
		if fault == nil { // a sum of powers leaves the range instead
			fault = s.Overflow(false)
		}
		if fault != nil {
			return strings.TrimSpace("It " + fault.String() + ". " + fault.Remedy), fault
		}
	}
	return "", nil
}
