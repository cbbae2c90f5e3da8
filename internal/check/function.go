package check

import (
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/mrs"
)

// shrinkBudget is the trials spent on a counterexample that is no finding.
const shrinkBudget = 24

// check runs every relation that applies to f.
func (f *Function) check(partners partnerIndex) {
	f.Directives, _ = ParseDirectives(f.Func) // Run has reported any error
	repeatable := f.Check(mrs.Law{Relation: mrs.Deterministic}, 1)
	for _, law := range f.laws(partners) {
		v := mrs.Verdict{Status: mrs.Undecided, Law: law}
		switch {
		case law.Relation == mrs.Deterministic:
			v = repeatable
		case repeatable.Status == mrs.Violated && law.Relation != mrs.KeepsInput:
			// Two calls of it differ, whatever the change.
		case len(f.session.Deaths) > 0 && law.Relation.Extreme():
			// What hangs on one such input is likely to hang on the next, at a second a time.
		case law.Relation == mrs.HugeScale || law.Relation == mrs.TinyScale:
			if law.Forms = f.scaleForms(); law.Forms != nil {
				v = f.Check(law, 1)
			}
		case law.Relation == mrs.LargeShift:
			if law.Forms = f.shiftForms(law.Only); law.Forms != nil {
				v = f.Check(law, 1)
			}
		case law.Relation.Positive: // an inequality may fail only now and then
			v = f.Check(law, 2)
		default:
			v = f.Check(law, 1)
		}
		// Most pairs of functions have nothing to do with each other.
		if law.Partner == nil || v.Status != mrs.Undecided {
			f.Verdicts = append(f.Verdicts, v)
		}
	}
}

func (f *Function) shrinkCounterexamples() {
	for i, v := range f.Verdicts {
		if v.Status == mrs.Violated {
			f.Verdicts[i].Counterexample = f.Subject.Shrink(v, shrinkBudget)
		}
	}
}

// Screen checks a law of s, which is f.Subject or is made from it, as fast as
// it can. The verdict may lack a counterexample.
func (f *Function) Screen(s *mrs.Subject, l mrs.Law, rounds int) mrs.Verdict {
	var partner *harness.Entry
	if l.Partner != nil {
		partner = f.Partners[l.Partner].Domain.Entry
	}
	if v, ok := f.session.Screen(f.Domain.Entry, partner, s, l, rounds); ok {
		return v
	}
	return s.CheckRounds(l, rounds)
}

// Check checks a law. A violation is found again call by call, for its counterexample; most come at once.
func (f *Function) Check(l mrs.Law, rounds int) mrs.Verdict {
	if v := f.Screen(f.Subject, l, rounds); v.Status != mrs.Violated || v.Counterexample != nil {
		return v
	}
	return f.Subject.CheckRounds(l, rounds)
}

// Verdict returns the verdict on a relation, with one argument changed or, for "", all.
func (f *Function) Verdict(r *mrs.Relation, only string) mrs.Verdict {
	for _, v := range f.Verdicts {
		if v.Law.Relation == r && v.Law.Only == only {
			return v
		}
	}
	return mrs.Verdict{Status: mrs.Undecided, Law: mrs.Law{Relation: r, Only: only}}
}

// Any returns the verdict on a claim that one of some relations holds, as of a category.
func (f *Function) Any(relations []*mrs.Relation) mrs.Verdict {
	best := mrs.Verdict{Status: mrs.Undecided, Law: mrs.Law{Relation: relations[0]}}
	for _, v := range f.Verdicts {
		switch {
		case !slices.Contains(relations, v.Law.Relation) || v.Law.Only != "":
		case v.Status == mrs.Holds && (best.Status != mrs.Holds || best.Idle && !v.Idle):
			best = v
		case v.Status == mrs.Violated && best.Status == mrs.Undecided:
			best = v
		}
	}
	return best
}

// Prints reports whether the function wrote to standard output or standard error.
func (f *Function) Prints() bool {
	return slices.ContainsFunc(f.Notes, func(note string) bool { return strings.HasPrefix(note, printsNote) })
}

// Decided reports whether a relation holds or is violated, apart from the
// families that nearly any call decides.
func (f *Function) Decided() bool {
	return slices.ContainsFunc(f.Verdicts, func(v mrs.Verdict) bool {
		return v.Status != mrs.Undecided && v.Law.Relation.Family != mrs.Purity && !v.Law.Relation.Descriptive()
	})
}

// callee returns the function that a run of one of its counterexamples called.
func (f *Function) callee(r *mrs.Run) *Function {
	if partner := f.Partners[r.Subject]; partner != nil {
		return partner
	}
	return f
}

// Source returns a counterexample as Go source: each call, and in a comment what it gave.
func (f *Function) Source(c *mrs.Counterexample) string {
	var lines []string
	for _, r := range c.Runs {
		answer := strings.Join(strings.Fields(r.Answer()), " ")
		lines = append(lines, f.callee(r).Domain.Entry.Call(r.Args)+" // "+answer)
	}
	if want := c.Expectation(c.Form()); want != "" {
		lines[len(lines)-1] += "; " + want
	}
	return strings.Join(lines, "\n")
}
