package testgen

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/mrs"
)

// leastAgreement is the share of trials that must be valid, or a test might find too few.
const leastAgreement = 0.45

// Inspect selects the laws of a function that can still be called.
func (s *Selection) Inspect(f *check.Function) {
	// A test should not print, nor pin the many inner fields of a receiver.
	if sample := f.Subject.Sample(); f.Prints() || f.Domain.Entry.Exposed && sample != nil && len(sample.Outputs) > 8 {
		return
	}
	// A function that breaks one identity on rare inputs may break others on rarer ones.
	erratic := slices.ContainsFunc(f.Verdicts, func(v mrs.Verdict) bool {
		return v.Status == mrs.Violated && v.Counterexample.Class == mrs.Zeros && !v.Counterexample.Runs[0].Finite()
	})
	var laws []mrs.Law
	for _, v := range candidates(f) {
		again := f.Screen(v.Law, s.Rounds)
		if sound(again) {
			laws = append(laws, v.Law)
		}
		erratic = erratic || again.Touchy || !sound(again) && !fragile(f, v.Law) && v.Agreement >= leastAgreement
	}
	var claims []claim
	for _, l := range laws {
		if c, rounds := hedged(f, l, erratic); rounds == 1 || sound(f.Screen(l, rounds*s.Rounds)) {
			claims = append(claims, c)
		}
	}
	if slices.ContainsFunc(claims, func(c claim) bool { return c.Relation.Family != mrs.Purity }) {
		s.add(f, claims...)
	}
}

// hedged returns how firmly a test may assert a law, and how many times the
// usual trials it must survive first. No number of trials rules out a rare
// input, so a law that is not mathematics is only asserted as usual.
func hedged(f *check.Function, l mrs.Law, erratic bool) (c claim, rounds int) {
	r := l.Relation
	switch {
	case r.Family == mrs.Purity, r.Family == mrs.Edge && hasForm(l, mrs.AnError, mrs.APanic):
		return claim{Law: l}, 1
	case erratic, r.Positive, r.Descriptive():
		return claim{Law: l, usual: true}, 4
	case fragile(f, l):
		return claim{Law: l}, 12
	}
	return claim{Law: l}, 1
}

// candidates returns the verdicts on the laws that hold and say something.
// Where a relation is violated, it may still hold for some of the outputs.
func candidates(f *check.Function) []mrs.Verdict {
	sample := f.Subject.Sample()
	several := sample != nil && len(sample.Outputs) > 1 && len(sample.Outputs) <= 12
	var found []mrs.Verdict
	for _, v := range f.Verdicts {
		r := v.Law.Relation
		if v.Status == mrs.Violated && several && !r.Positive && !slices.Contains([]string{mrs.Pair, mrs.Purity, mrs.Edge}, r.Family) {
			v = f.Screen(mrs.Law{Relation: r, Only: v.Law.Only, Partial: true}, 1)
		}
		if v.Status == mrs.Holds && !v.Idle && !v.Fatal && !implied(f, v.Law) {
			found = append(found, v)
		}
	}
	return found
}

func sound(v mrs.Verdict) bool {
	return v.Status == mrs.Holds && !v.Fatal && v.Agreement >= leastAgreement
}

// fragile reports whether a law may hold for nearly all inputs and fail for a few.
// An identity of smooth functions cannot, but an inequality, a choice or a count can.
func fragile(f *check.Function, l mrs.Law) bool {
	switch r := l.Relation; {
	case r.Family == mrs.Purity:
		return false
	case r.Family == mrs.Edge:
		return !hasForm(l, mrs.AnError, mrs.APanic)
	case r.Positive, r.Family == mrs.Response, r == mrs.HugeScale, r == mrs.TinyScale, hasForm(l, mrs.Greater, mrs.Lesser, mrs.Logarithm):
		return true
	}
	sample := f.Subject.Sample()
	return sample == nil || slices.ContainsFunc(sample.Outputs, func(v mrs.Value) bool { return !v.Kind.IsFloat() })
}

func hasForm(l mrs.Law, forms ...mrs.Form) bool {
	return slices.ContainsFunc(l.Forms, func(form mrs.Form) bool {
		return slices.ContainsFunc(forms, func(other mrs.Form) bool { return other.Name == form.Name })
	})
}

// implied reports whether a law says less than another that holds.
func implied(f *check.Function, l mrs.Law) bool {
	holds := func(r *mrs.Relation) bool { return f.Verdict(r, l.Only).Status == mrs.Holds }
	switch l.Relation {
	case mrs.AddScalar:
		return holds(mrs.Shift) || l.Only != "" && holds(mrs.RaiseOne)
	case mrs.MultiplyScalar:
		return holds(mrs.Scale) || l.Only != ""
	case mrs.AddMatrix, mrs.MultiplySubset:
		return holds(mrs.AddSubset)
	case mrs.PutNan, mrs.PutInfinity, mrs.PutMinusInfinity: // arithmetic does that much by itself
		return !hasForm(l, mrs.AnError, mrs.APanic) && !mentionsNonFinite(f)
	case mrs.Invertive: // where it does not follow from add-subset, it holds only by a wide margin
		return true
	case mrs.Exclusive:
		return holds(mrs.Inclusive)
	case mrs.Reverse, mrs.PermutativeSize:
		return holds(mrs.PermuteElements)
	case mrs.Rotate:
		return holds(mrs.PermuteElements) || holds(mrs.PermuteRows)
	}
	return false
}

func mentionsNonFinite(f *check.Function) bool {
	for n := range ast.Preorder(f.Decl) {
		if id, ok := n.(*ast.Ident); ok && (strings.Contains(id.Name, "NaN") || strings.Contains(id.Name, "Inf")) {
			return true
		}
	}
	return false
}
