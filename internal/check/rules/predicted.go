package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/known"
	"github.com/metamorph-go/metamorph/internal/feature/forms"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
	"github.com/metamorph-go/metamorph/predict"
)

var predicted = &Rule{
	Name:      "predicted",
	Doc:       fmt.Sprintf("A function breaks laws that the model's training functions of the same name obey, or a category of relations that the model predicts with a probability of %v or more.", confidence),
	Tentative: true,
	Weight:    0.4,
	Run: func(p *Pass) {
		if !breaksPrecedent(p) {
			breaksCategory(p)
		}
	},
}

// telling is the relations that follow from what a function is called. Others depend on
// a convention, such as how a matrix is laid out or whether a variance divides by n-1.
func telling(r *law.Relation) bool {
	conventional := []*law.Relation{
		law.PermuteRows, law.PermuteColumns, law.PermuteBoth, law.PermutativeSize, law.Rotate, law.Repeat, law.Split, law.ApplyTwice,
		law.AddMatrix, law.MultiplySubset, law.Invertive, // which add-subset and add-scalar stand for
	}
	return !r.Purity && r.Hazard == "" && !slices.Contains(conventional, r)
}

var matrixName = names.Compile(`mat|matrix|matrices`)

// enoughEvidence is one law that is known from two libraries, or two laws from one.
const enoughEvidence = 2

// breaksPrecedent reports a function that lacks laws which its namesakes share.
func breaksPrecedent(p *Pass) bool {
	f, precedent := p.Func, p.Prediction.Precedent
	if precedent == nil || len(precedent.Namesakes) == 0 || !public(f) {
		return false
	}
	var broken []law.Verdict
	evidence := 0
	for _, expected := range precedent.Laws {
		if v := verdictOnKnown(f, expected); v.Status == law.Violated && v.Counterexample.Class == law.Ordinary {
			broken, evidence = append(broken, v), evidence+expected.Libraries
		}
	}
	if evidence < enoughEvidence {
		return false
	}
	// An equation shows a fault more clearly than an inequality.
	v := broken[max(0, slices.IndexFunc(broken, func(v law.Verdict) bool { return !v.Law.Relation.Positive }))]
	name, namesake := v.Law.Relation.Name, path.Base(precedent.Namesakes[0])
	firstSentence := names.Sentences(f.Decl.Doc.Text())[0]
	switch what := "the model expects " + name + ", as of " + namesake; {
	case !direct(f):
		p.HoldBack(what, isIndirect)
	case slices.ContainsFunc(broken, func(v law.Verdict) bool { return cannotObey(f, v) }):
		p.HoldBack(what, "the type of its result cannot hold what theirs give")
	case matrixName.MatchString(f.Pkg.Name+" "+f.Short) && !slices.ContainsFunc(f.Subject.Params, func(p law.Param) bool { return p.Rank() == 2 }):
		p.HoldBack(what, "its vectors may be matrices that are stored flat")
	case skipsZeros.MatchString(f.Decl.Doc.Text()) && slices.ContainsFunc(v.Counterexample.Runs[0].Outcome.Results, hasBlanks):
		p.HoldBack(what, "its result has zeros, of which its documentation speaks")
	case variants.MatchString(firstSentence) && !variants.MatchString(f.Obj.Name()):
		p.HoldBack(what, "its doc comment gives the name an unusual sense")
	case known.Examine(describe(f)).Equals != nil:
		p.HoldBack(what, "it equals a textbook function")
	default:
		found := p.Violation(name, v, "it holds for every function of this name and shape that the model knows, such as "+namesake)
		if len(broken) > 1 {
			found.Because += fmt.Sprintf("; %d of their laws are broken", len(broken))
		}
		p.Report(found)
		return true
	}
	return false
}

// cannotObey reports whether the types of f rule out the result that a law wants. Then its name has another
// sense than among its namesakes: the centre of a box is a point, and not the box with its mean taken off.
func cannotObey(f *check.Function, v law.Verdict) bool {
	c := v.Counterexample
	if c.Want.Kind == law.Nil {
		return v.Law.Relation == law.PermuteElements && len(f.Subject.Variables()) == 0
	}
	last := c.Runs[len(c.Runs)-1]
	if results := last.Outcome.Results; len(results) > 0 && results[0].Kind == law.Group && !c.Want.Kind.IsFloat() {
		return slices.ContainsFunc(last.Outputs, func(v law.Value) bool { return v.Kind.IsFloat() }) // a size beside the numbers
	}
	return slices.ContainsFunc(last.Outcome.Writes, func(w law.Write) bool {
		structure := &law.Param{Structure: f.Domain.Entry.Leaves[w.Arg].Structure}
		return c.Output < len(last.Outputs) && last.Outputs[c.Output].Equal(last.After(w.Arg)) && !structure.Conform(c.Want).Equal(c.Want)
	})
}

// hasBlanks reports whether v is a series with zeros in it, as from a filter that has yet to settle.
func hasBlanks(v law.Value) bool { return v.Rank == 1 && slices.Contains(v.Nums, 0) }

// verdictOnKnown checks a law in its known form, if it is a telling one.
func verdictOnKnown(f *check.Function, expected predict.KnownLaw) law.Verdict {
	relations := law.Lookup(expected.Relation)
	if len(relations) != 1 || !telling(relations[0]) {
		return law.Verdict{}
	}
	l, hasForm := forms.Law(expected.Relation, expected.Form)
	if v := f.Previewed(relations[0], ""); v.Status == law.Holds && (!hasForm || forms.Of(v) == expected.Form) {
		return v
	}
	v := f.Verdict(relations[0], "")
	if held := forms.Of(v); hasForm && (v.Status == law.Violated || held != "" && held != expected.Form) {
		return f.Check(l, 1)
	}
	return v
}

// confidence is the probability from which a violated prediction is a finding.
const confidence = 0.98

// The classifiers read the very code that may be at fault, and most of their confident
// mistakes are their own. So they are asked only about the categories, and only of
// the functions that they know best.
func breaksCategory(p *Pass) {
	f := p.Func
	for _, c := range law.Categories() {
		chance, _ := probability(p.Prediction, c.Name)
		if chance < confidence {
			continue
		}
		v := f.Any(c.Relations)
		if v.Status != law.Violated || v.Counterexample.Class != law.Ordinary {
			continue
		}
		shape, hasOptions, _ := shapeOf(f)
		data, output, _ := strings.Cut(shape, ">")
		switch what := "the model expects " + c.Name; {
		case p.Prediction.Unfamiliar:
			p.HoldBack(what, "it has seen no function like this one")
		case !public(f) || !direct(f) || hasOptions || output != "s" || strings.Trim(data, "ng") != "":
			p.HoldBack(what, "it is trusted only on exported functions that reduce data of any length to a number")
		case known.Width(f.Subject) > 0:
			p.HoldBack(what, "it reads only the first coordinates of a point")
		case known.Examine(describe(f)).Equals != nil:
			p.HoldBack(what, "it equals a textbook function")
		default:
			p.Report(p.Violation(c.Name, v, fmt.Sprintf("the model predicts it with probability %.2f", chance)))
			return
		}
	}
}
