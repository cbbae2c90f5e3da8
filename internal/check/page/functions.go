package page

import (
	"slices"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/law"
)

// A functionView is what one function obeys.
type functionView struct {
	*check.Function
	Label   string
	Finding int // the index of the first that it has, or -1
	Groups  []group
}

// A group is sentences under a heading.
type group struct {
	Heading   string
	Sentences []text
}

// Lead returns the sentence that says most.
func (f functionView) Lead() text {
	if len(f.Groups) == 0 {
		return "No law was found."
	}
	return f.Groups[0].Sentences[0]
}

func (w *writer) functions() (views []functionView) {
	for _, pkg := range w.Audit.Packages {
		for _, f := range pkg.Functions {
			views = append(views, functionView{
				Function: f, Label: w.name(f.Func), Groups: obeyed(f, w.Textbook[f]),
				Finding: slices.IndexFunc(w.Audit.Findings, func(found *rules.Finding) bool {
					return found.Func == f || slices.Contains(found.Affected, f.Ref())
				}),
			})
		}
	}
	return views
}

// obeyed states the laws of f that say something, and do not follow from its others.
func obeyed(f *check.Function, textbook string) []group {
	if f.Subject == nil { // it accepted no input
		return nil
	}
	say := wordsFor(f)
	var held, identities, directions, bounds, edges []law.Law
	for _, v := range f.AllVerdicts() {
		if r := v.Law.Relation; v.Status == law.Holds && !v.Vacuous && !r.Purity && (r.Redundant == nil || !r.Redundant(v.Law, f)) {
			held = append(held, v.Law)
		}
	}
	// The laws of a wrapper stand under the function that it calls.
	wraps := slices.ContainsFunc(held, func(l law.Law) bool {
		return isTwin(l) && f.Package.Checks(f.Partners[l.Partners[0]].Func) && slices.Contains(f.Mentions(), f.Partners[l.Partners[0]].Obj)
	})
	for _, l := range held {
		switch r := l.Relation; {
		case wraps && l.Partners == nil && !r.Ending, say.implied(l, held):
		case r.Ending:
			edges = append(edges, l)
		case r == law.Bounds:
			bounds = append(bounds, l)
		case r.Positive:
			directions = append(directions, l)
		default:
			identities = append(identities, l)
		}
	}
	// An agreement with another function says more than any symmetry.
	slices.SortStableFunc(identities, func(a, b law.Law) int { return len(b.Partners) - len(a.Partners) })
	groups := []group{
		{"Formula", nil},
		{"Exact laws", say.sentences(identities)},
		{"Range", say.sentences(bounds)},
		{"On positive input", say.sentences(directions)},
		{"Awkward input", say.endings(edges)},
		{"Side effects", say.sideEffects()},
	}
	if textbook != "" {
		groups[0].Sentences = []text{text("It agrees with a textbook formula for " + textbook + ".")}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return g.Sentences == nil })
}

// implied reports whether the sentences on other laws say all that one on l would.
func (w words) implied(l law.Law, held []law.Law) bool {
	says := func(r *law.Relation, only string) bool {
		return slices.ContainsFunc(held, func(other law.Law) bool {
			return other.Relation == r && other.Only == only && (w.effect(other) == w.effect(l) || r == law.RaiseOne && w.effect(other) != "")
		})
	}
	// What is so for each argument alone need not be said of all together, unless the effects add up.
	addsUp := !l.Relation.Ending && slices.ContainsFunc(l.Forms, func(f law.Form) bool { return f.Name != law.Unchanged.Name })
	eachAlone := len(w.data) > 1 && !slices.ContainsFunc(w.data, func(name string) bool { return !says(l.Relation, name) })
	return l.Only == "" && eachAlone && !addsUp ||
		l.Relation == law.Shift && says(law.LargeShift, l.Only) ||
		l.Relation == law.AddSubset && len(l.Forms) == 1 && says(law.RaiseOne, "")
}

func (w words) sideEffects() (sentences []text) {
	switch keeps, shown := w.Verdict(law.KeepsInput, "").Status, w.Domain.Entry.Shown; {
	case shown != nil:
		sentences = append(sentences, text("It may change "+quoted(slices.Concat(shown, w.written), "and")+"."))
	case w.written != nil:
		sentences = append(sentences, text("It changes "+quoted(w.written, "and")+"."))
	case keeps == law.Violated:
		sentences = append(sentences, "It changes its input.")
	case keeps == law.Holds && slices.ContainsFunc(w.Domain.Params, func(p law.Param) bool { return p.Rank() > 0 }):
		sentences = append(sentences, "It leaves its input as it was.")
	}
	if w.Verdict(law.Deterministic, "").Status == law.Violated {
		sentences = append(sentences, "Two equal calls may give different results.")
	}
	return sentences
}
