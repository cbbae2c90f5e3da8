// Package testgen writes relations as ordinary Go tests.
//
// A package gets two files: one with a test for each function, and one with
// the part of package mrs that those tests use. So they run the very code that
// check ran, and need nothing but the standard library.
package testgen

import (
	"go/ast"
	"slices"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/mrs"
)

// A Selection gathers the laws that are worth a test.
type Selection struct {
	// Rounds is how many times the trials of one test a law must survive.
	// A law that fails once in a thousand trials would make a flaky test.
	Rounds int

	mu   sync.Mutex
	laws map[*check.Function][]mrs.Law
}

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
	laws = slices.DeleteFunc(laws, func(l mrs.Law) bool {
		doubtful := fragile(f, l) || erratic && l.Relation.Family != mrs.Purity && l.Relation.Family != mrs.Edge
		return doubtful && !sound(f.Screen(l, 12*s.Rounds))
	})
	if slices.ContainsFunc(laws, func(l mrs.Law) bool { return l.Relation.Family != mrs.Purity }) {
		s.Add(f, laws...)
	}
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
	has := func(forms ...mrs.Form) bool {
		return slices.ContainsFunc(l.Forms, func(form mrs.Form) bool {
			return slices.ContainsFunc(forms, func(other mrs.Form) bool { return other.Name == form.Name })
		})
	}
	switch r := l.Relation; {
	case r.Family == mrs.Purity:
		return false
	case r.Family == mrs.Edge:
		return !has(mrs.AnError, mrs.APanic)
	case r.Positive, r.Family == mrs.Response, r == mrs.HugeScale, r == mrs.TinyScale, has(mrs.Greater, mrs.Lesser, mrs.Logarithm):
		return true
	}
	sample := f.Subject.Sample()
	return sample == nil || slices.ContainsFunc(sample.Outputs, func(v mrs.Value) bool { return !v.Kind.IsFloat() })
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
		return l.Forms[0].Name != mrs.AnError.Name && l.Forms[0].Name != mrs.APanic.Name && !mentionsNonFinite(f)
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

// Add selects laws whether or not they hold.
func (s *Selection) Add(f *check.Function, laws ...mrs.Law) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.laws == nil {
		s.laws = map[*check.Function][]mrs.Law{}
	}
	for _, l := range laws {
		s.laws[f] = append(slices.DeleteFunc(s.laws[f], func(old mrs.Law) bool { return old.Name() == l.Name() }), l)
	}
}

// Pattern returns the argument of go test -run that selects the tests that Write gives pkg.
func (s *Selection) Pattern(pkg *check.Package) string {
	var names []string
	for _, f := range pkg.Functions {
		if len(s.laws[f]) > 0 {
			names = append(names, testName(f.Func))
		}
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// Keep drops the laws of pkg for which keep, given the name of a test and its subtest, returns false.
func (s *Selection) Keep(pkg *check.Package, keep func(test, subtest string) bool) {
	for _, f := range pkg.Functions {
		if s.laws[f] == nil {
			continue
		}
		s.laws[f] = slices.DeleteFunc(s.laws[f], func(l mrs.Law) bool { return !keep(testName(f.Func), subtestName(l)) })
	}
}
