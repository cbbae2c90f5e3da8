package check

import (
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
)

// A relation is run when its verdict is first asked for, since most raise no finding
// for most functions. Once Options.Inspect has returned, only those that were run have one.

// Verdicts returns the verdicts on the relations that keep accepts, in the order of the catalogue.
func (f *Function) Verdicts(keep func(*law.Relation) bool) []law.Verdict {
	var all []law.Verdict
	for _, r := range law.Catalogue() {
		if keep(r) {
			all = append(all, f.verdictsOn(r)...)
		}
	}
	return all
}

// AllVerdicts returns the verdicts on every relation that no directive ignores.
func (f *Function) AllVerdicts() []law.Verdict {
	return f.Verdicts(func(r *law.Relation) bool { return !slices.Contains(f.Directives.Ignore, r) })
}

func (f *Function) verdictsOn(r *law.Relation) []law.Verdict {
	verdicts, done := f.verdicts[r]
	if done || f.session == nil {
		return verdicts
	}
	for _, l := range f.laws(r) {
		// Most pairs of functions have nothing to do with each other.
		if v := f.judge(l); l.Partners == nil || v.Status != law.Undecided {
			verdicts = append(verdicts, v)
		}
	}
	f.verdicts[r] = verdicts
	return verdicts
}

func (f *Function) judge(l law.Law) law.Verdict {
	switch r := l.Relation; {
	case !r.Purity && f.Verdict(law.Deterministic, "").Status == law.Violated:
		// Two calls of it differ, whatever the change.
	case len(f.session.Deaths) > 0 && r.Extreme():
		// What hangs on one such input is likely to hang on the next, at a second a time.
	case r.Inherit != nil:
		if l.Forms = r.Inherit(f.Subject, l.Only, f); l.Forms != nil {
			return f.Check(l, 1)
		}
	case r.Positive: // an inequality may fail only now and then
		return f.Check(l, 2)
	default:
		return f.Check(l, 1)
	}
	return law.Verdict{Status: law.Undecided, Law: l}
}

// Verdict returns the verdict on a relation, with one argument changed or, for "", all.
func (f *Function) Verdict(r *law.Relation, only string) law.Verdict {
	for _, v := range f.verdictsOn(r) {
		if v.Law.Only == only {
			return v
		}
	}
	return law.Verdict{Status: law.Undecided, Law: law.Law{Relation: r, Only: only}}
}

// Claimed returns the verdict on a claim.
func (f *Function) Claimed(c Claim) law.Verdict {
	if c.partners == nil {
		return f.Any(c.Relations)
	}
	for _, v := range f.verdictsOn(c.Relations[0]) {
		if v.Law.Name() == c.Name {
			return v
		}
	}
	return law.Verdict{Status: law.Undecided, Law: law.Law{Relation: c.Relations[0]}}
}

// Any returns the verdict on a claim that one of some relations holds, as of a category.
func (f *Function) Any(relations []*law.Relation) law.Verdict {
	best := law.Verdict{Status: law.Undecided, Law: law.Law{Relation: relations[0]}}
	for _, v := range f.Verdicts(func(r *law.Relation) bool { return slices.Contains(relations, r) }) {
		switch {
		case v.Law.Only != "":
		case v.Status == law.Holds && (best.Status != law.Holds || best.Vacuous && !v.Vacuous):
			best = v
		case v.Status == law.Violated && best.Status == law.Undecided:
			best = v
		}
	}
	return best
}

// Decided reports whether a relation holds or is violated, apart from the
// families that nearly any call decides.
func (f *Function) Decided() bool { return f.decided }

// decide looks for a verdict that is not Undecided, first among those that are known.
func (f *Function) decide() bool {
	decides := func(verdicts func(*law.Relation) []law.Verdict) bool {
		return slices.ContainsFunc(law.Catalogue(), func(r *law.Relation) bool {
			return !r.Purity && !r.Descriptive && slices.ContainsFunc(verdicts(r), func(v law.Verdict) bool { return v.Status != law.Undecided })
		})
	}
	known := func(r *law.Relation) []law.Verdict { return f.previews[r] }
	return (decides(known) || decides(f.Preview)) && f.repeats()
}

// shrinkBudget is the trials spent on a counterexample that is no finding.
const shrinkBudget = 24

// conclude runs what the options still ask for, and ends the calls of f.
func (f *Function) conclude(o Options) {
	if f.decided = f.decide(); !o.OnDemand {
		f.AllVerdicts()
	}
	for _, r := range law.Catalogue() {
		for i, v := range f.verdicts[r] {
			if v.Status == law.Violated && o.Shrink {
				f.verdicts[r][i].Counterexample = f.Subject.Shrink(v, shrinkBudget)
			}
		}
	}
	f.Subject.Forget()
	f.session, f.previews = nil, nil
}
