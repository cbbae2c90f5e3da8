package check

import (
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/mrs"
)

const (
	// maxAlone is the most data arguments that are each changed alone.
	maxAlone = 4
	// shrinkBudget is the trials spent on a counterexample that is no finding.
	shrinkBudget = 24
)

// check runs every relation that applies to f.
func (f *Function) check(o Options, partners partnerIndex) {
	f.Directives, _ = ParseDirectives(f.Func) // Run has reported any error
	rounds := max(1, o.Rounds)
	repeatable := f.Check(mrs.Law{Relation: mrs.Deterministic}, rounds)
	for _, law := range f.laws(partners) {
		v := mrs.Verdict{Status: mrs.Undecided, Law: law}
		switch {
		case law.Relation == mrs.Deterministic:
			v = repeatable
		case repeatable.Status == mrs.Violated && law.Relation != mrs.KeepsInput:
			// Two calls of it differ, whatever the change.
		case len(f.session.Deaths) > 0 && law.Relation.Family == mrs.Edge:
			// What hangs on one such input is likely to hang on the next, at a second a time.
		case law.Relation == mrs.HugeScale || law.Relation == mrs.TinyScale:
			if law.Forms = f.scaleForms(); law.Forms != nil {
				v = f.Check(law, rounds)
			}
		case law.Relation == mrs.LargeShift:
			if law.Forms = f.shiftForms(law.Only); law.Forms != nil {
				v = f.Check(law, rounds)
			}
		case law.Relation.Positive: // an inequality may fail only now and then
			v = f.Check(law, rounds+1)
		default:
			v = f.Check(law, rounds)
		}
		if v.Status == mrs.Violated && o.Shrink {
			v.Counterexample = f.Subject.Shrink(v, shrinkBudget)
		}
		// Most pairs of functions have nothing to do with each other.
		if law.Partner == nil || v.Status != mrs.Undecided {
			f.Verdicts = append(f.Verdicts, v)
		}
	}
}

// Screen checks a law as fast as it can. The verdict may lack a counterexample.
func (f *Function) Screen(l mrs.Law, rounds int) mrs.Verdict {
	var partner *harness.Entry
	if l.Partner != nil {
		partner = f.Partners[l.Partner].Domain.Entry
	}
	if v, ok := f.session.Screen(f.Domain.Entry, partner, f.Subject, l, rounds); ok {
		return v
	}
	return f.Subject.CheckRounds(l, rounds)
}

// Check checks a law. A violation is found again call by call, for its counterexample; most come at once.
func (f *Function) Check(l mrs.Law, rounds int) mrs.Verdict {
	if v := f.Screen(l, rounds); v.Status != mrs.Violated || v.Counterexample != nil {
		return v
	}
	return f.Subject.CheckRounds(l, rounds)
}

// laws returns the laws to try, in the order of the catalogue.
func (f *Function) laws(partners partnerIndex) []mrs.Law {
	var laws []mrs.Law
	add := func(law mrs.Law) {
		if f.Subject.Applies(law) && !slices.Contains(f.Directives.Ignore, law.Relation) {
			laws = append(laws, law)
		}
	}
	alone := append(f.Subject.With(mrs.Data), f.Subject.With(mrs.Weights)...)
	for _, r := range mrs.Catalogue() {
		if r.Family == mrs.Pair {
			for _, partner := range partners.of(f, r) {
				add(mrs.Law{Relation: r, Partner: f.adopt(partner)})
			}
			continue
		}
		add(mrs.Law{Relation: r})
		for _, p := range f.Subject.Params {
			soleData := p.Role == mrs.Data && len(f.Subject.With(mrs.Data)) == 1
			if r.Family == mrs.Edge && r != mrs.Redraw && (r != mrs.Flatten || p.Role == mrs.Data) && !soleData && len(f.Subject.Params) <= 2*maxAlone {
				add(mrs.Law{Relation: r, Only: p.Name})
			}
		}
		for _, i := range alone {
			p := &f.Subject.Params[i]
			weights := p.Role == mrs.Weights
			if r.Separable && len(alone) <= maxAlone && (weights && r == mrs.Scale || !weights && len(f.Subject.With(mrs.Data)) > 1) {
				add(mrs.Law{Relation: r, Only: p.Name})
			}
		}
	}
	return laws
}

// adopt returns a partner as a subject in the session of f.
func (f *Function) adopt(partner *Function) *mrs.Subject {
	if f.Partners == nil {
		f.Partners = map[*mrs.Subject]*Function{}
	}
	subject := partner.Domain.Subject(f.session, f.Subject.Seed)
	f.Partners[subject] = partner
	return subject
}

// scaleForms returns how the outputs answer scaling, if that is with a degree
// so low that an extreme factor leaves them in range.
func (f *Function) scaleForms() []mrs.Form {
	v := f.Verdict(mrs.Scale, "")
	steep := func(form mrs.Form) bool {
		return form.Name != mrs.Unchanged.Name && (form.Name != mrs.Scaled.Name || form.Constant != 1)
	}
	if v.Status != mrs.Holds || v.Idle || slices.ContainsFunc(v.Law.Forms, steep) {
		return nil
	}
	return v.Law.Forms
}

// shiftForms returns how the outputs answer a small shift, for those that a
// large one should treat alike: the slope of a regression, if not its intercept.
func (f *Function) shiftForms(only string) []mrs.Form {
	v, sample := f.Verdict(mrs.Shift, only), f.Subject.Sample()
	if sample == nil || v.Idle || v.Status != mrs.Holds && (len(sample.Outputs) < 2 || len(sample.Outputs) > maxAlone) {
		return nil
	}
	free := slices.Repeat([]mrs.Form{mrs.Free}, len(sample.Outputs))
	var forms []mrs.Form
	for out, value := range sample.Outputs {
		one := slices.Clone(free)
		one[out] = mrs.Unchanged
		switch {
		case !value.Kind.IsFloat():
			continue
		case v.Status == mrs.Holds && out < len(v.Law.Forms) && v.Law.Forms[out].Name != mrs.ShiftedPerElement.Name:
			one[out] = v.Law.Forms[out]
		case f.Screen(mrs.Law{Relation: mrs.Shift, Only: only, Forms: one}, 1).Status != mrs.Holds:
			continue
		}
		if forms == nil {
			forms = slices.Clone(free)
		}
		forms[out] = one[out]
	}
	return forms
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
