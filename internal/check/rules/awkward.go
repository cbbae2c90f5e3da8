package rules

import (
	"fmt"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

var awkwardInput = &Rule{
	Name:   "awkward-input",
	Doc:    "A relation holds on ordinary inputs, and breaks on zeros, ties, negatives, or short, sorted or long inputs.",
	Weight: 0.7,
	Run: func(p *Pass) {
		if p.Terse && (synthetic(p.Func) || takesRawWords(p.Func) || variesSettings(p.Func)) {
			return
		}
		suspect := func(r *law.Relation) bool {
			return r.Robust != nil && slices.ContainsFunc(p.Func.Preview(r), func(v law.Verdict) bool { return slices.Contains(r.Robust, v.BrokenBy) })
		}
		for _, v := range p.Func.Verdicts(suspect) {
			c := v.Counterexample
			if v.Status != law.Violated || v.Vacuous || !slices.Contains(v.Law.Relation.Robust, c.Class) {
				continue
			}
			if why := excuseAwkward(p.Func, v); why != "" {
				p.HoldBack(fmt.Sprintf("%s breaks on %s", v.Law.Name(), c.Class), why)
			} else {
				p.Report(p.Violation(v.Law.Name(), v, fmt.Sprintf("it holds on ordinary inputs, and breaks on %s", c.Class)))
			}
		}
	},
}

var (
	breaksTies     = names.Compile(`tie[sd]?|first|last|(un)?stable|duplicate[sd]?|distinct|unique(ly)?|undefined|arbitrar(y|ily)`)
	skipsZeros     = names.Compile(`(non)?zero(s|es)?|pivot\w*|0`)
	zeroInstance   = names.Compile(`zero value`)
	skipsNegatives = names.Compile(`(non)?negatives?|positives?`)
	// Such a function may rightly forget some of a long input.
	windowed = names.Compile(`stream(s|ing)?|window\w*|moving|rolling|sliding|ring|circular|truncat\w+|at most|up to`)
	// To sample is to approximate, but samples are just data.
	approximates = names.Compile(`approxim\w+|estimat\w+|sketch\w*|[a-z]?digest|reservoir|` +
		`(sub|down|re) sampl\w+|(^|it\s|function\s|then\s|randomly\s)samples|(by|random|reservoir|uses|using)\ssampling|randomly sampled`)
)

// excuseAwkward returns why f may rightly break the law of v on its class of input, or "".
func excuseAwkward(f *check.Function, v law.Verdict) string {
	switch c := v.Counterexample; {
	case synthetic(f):
		return isSynthetic
	case takesRawWords(f):
		return isRawWords
	case !c.Runs[0].Failed() && slices.ContainsFunc(c.Runs[0].Outputs, func(v law.Value) bool { return v.Kind == law.Uint && v.Rank > 0 }) && !direct(f):
		return isRawWords // an object's encoding of itself
	case variesSettings(f), !direct(f) && slices.ContainsFunc(c.Runs, (*law.Run).Failed):
		return isIndirect
	case !slices.ContainsFunc(c.Runs, (*law.Run).Finite):
		return "it gives no finite result there at all"
	case c.Class == law.Long && (saysItApproximates(f) || windowed.MatchString(f.Decl.Doc.Text()+" "+receiverDoc(f))):
		return isApproximate
	case c.Class == law.Long:
	case !public(f):
		return isInternal
	case c.Class == law.Short && pads(f, c.Runs[0]):
		return "it pads a short input to a length that it was given"
	case v.Law.Only != "":
		return "only one of its arguments was changed"
	case c.Class == law.Zeros && skipsZeros.MatchString(f.Decl.Doc.Text()+" "+zeroInstance.Remove(receiverDoc(f))):
		return "its documentation speaks of zeros"
	case c.Class == law.Negatives && skipsNegatives.MatchString(f.Decl.Doc.Text()+" "+receiverDoc(f)):
		return "its documentation speaks of signs"
	case (c.Class == law.Zeros || c.Class == law.Ties) && choosesAmongEquals(f, c):
		return "it may break a tie as it likes"
	}
	return ""
}

// pads reports whether a call made its vector as long as another argument says.
func pads(f *check.Function, r *law.Run) bool {
	data := f.Subject.With(law.Data)
	if len(data) != 1 || len(r.Outputs) == 0 || r.Outputs[0].Rows <= r.Args[data[0]].Rows {
		return false
	}
	return slices.ContainsFunc(r.Args, func(v law.Value) bool {
		return v.Kind == law.Int && v.Rank == 0 && int(v.Nums[0]) == r.Outputs[0].Rows
	})
}

func saysItApproximates(f *check.Function) bool {
	return slices.ContainsFunc([]string{f.Decl.Doc.Text(), predicate(f), receiverDoc(f), f.Pkg.Name}, approximates.MatchString)
}

// receiverDoc returns the name and the doc comment of the type whose method f is, or "".
func receiverDoc(f *check.Function) string {
	recv := f.Obj.Signature().Recv()
	if recv == nil {
		return ""
	}
	name := load.Named(recv.Type()).Obj()
	return name.Name() + ". " + load.TypeDoc(f.Pkg, name)
}

// variesSettings reports whether the data of f has single numbers that go to a
// constructor. A rate or a span of time is no sample, and zero may be no valid setting.
func variesSettings(f *check.Function) bool {
	return slices.ContainsFunc(f.Subject.With(law.Data), func(i int) bool {
		leaf := f.Domain.Entry.Leaves[i]
		return !leaf.Direct && leaf.Rank == 0
	})
}

// choosesAmongEquals reports whether the output of f may rightly depend on how
// it breaks a tie. Zeros are ties too. Positions and ranks
// depend on it, and so does whatever goes with one argument sorted by another.
func choosesAmongEquals(f *check.Function, c *law.Counterexample) bool {
	outputs := c.Runs[0].Outputs
	// A counterexample with no ties left in it cannot be about them.
	tied := slices.ContainsFunc(c.Runs[0].Args, func(v law.Value) bool {
		sizes := v.Map(func(_ int, x float64) float64 { return max(x, -x) }).Nums
		slices.Sort(sizes)
		return len(slices.Compact(sizes)) < len(v.Nums)
	})
	if !tied || !c.Runs[0].Finite() || !c.Runs[len(c.Runs)-1].Finite() && len(outputs) == 1 {
		return false
	}
	several := len(f.Subject.With(law.Data))+len(f.Subject.With(law.Weights)) > 1 || len(outputs) != 1 ||
		slices.ContainsFunc(f.Subject.Params, func(p law.Param) bool { return p.Rank() == 2 })
	return several || outputs[0].Rank > 0 || !outputs[0].Kind.IsFloat() || breaksTies.MatchString(f.Decl.Doc.Text()) || picksAnElement(c)
}

// picksAnElement reports whether each call returned one of its input's elements, as a mode does.
func picksAnElement(c *law.Counterexample) bool {
	return !slices.ContainsFunc(c.Runs, func(r *law.Run) bool {
		return r.Failed() || !slices.ContainsFunc(r.Args, func(v law.Value) bool { return slices.Contains(v.Nums, r.Outputs[0].Nums[0]) })
	})
}
