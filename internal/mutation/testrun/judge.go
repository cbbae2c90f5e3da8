package testrun

import (
	"context"
	"maps"
	"slices"
)

// Judge finds what go test would make of a fault. Unless it is to find all the tests that fail,
// it stops at the first. If they do not compile with the fault, the error is an *overlay.BuildError.
func (s *Suite) Judge(ctx context.Context, f Fault, all bool) (Verdict, error) {
	var v Verdict
	for _, p := range s.programs {
		if v.Failed != nil && !all {
			break
		}
		if err := p.judge(ctx, f, all, &v); err != nil {
			return v, err
		}
	}
	return v, nil
}

// judge switches the fault on, and builds it alone for the tests that cannot judge it that way.
func (p *program) judge(ctx context.Context, f Fault, all bool, v *Verdict) error {
	tests := p.tests
	if f.Choices != nil {
		tests = slices.DeleteFunc(p.Reaching(slices.Collect(maps.Keys(f.Choices))...), func(t *Test) bool { return t.program != p })
	}
	switchable, plain := Split(tests)
	if f.Choices != nil {
		if err := p.tryAndConfirm(ctx, f, switchable, all, v); err != nil || plain == nil || v.Failed != nil && !all {
			return err
		}
	}
	return p.rebuild(ctx, f.Files, func(binary string) error {
		built := Fault{Files: f.Files, binary: binary}
		got, err := p.try(ctx, built, plain, !all)
		got.Reached = tests != nil
		if v.add(got); err != nil || f.Choices != nil || v.Failed != nil && !all {
			return err
		}
		if !all { // beside a build, one run of the whole costs little
			switchable = nil
		}
		return p.tryAndConfirm(ctx, built, switchable, all, v)
	})
}

// tryAndConfirm runs the tests that reach a fault apart from the others, which is quick. But under go test
// one test sees the state that earlier ones left, so where that may matter a run in order has the last word.
func (p *program) tryAndConfirm(ctx context.Context, f Fault, reaching []*Test, all bool, v *Verdict) error {
	builds := slices.Contains(p.reads.started, "go")
	reached := reaching != nil || p.whole.reaches(f) || builds
	infected := slices.DeleteFunc(slices.Clone(reaching), func(t *Test) bool { return !t.infectedBy(f) })
	apart, err := p.try(ctx, f, infected, !all)
	if err != nil {
		return err
	}
	apart.Reached = reached
	alive := apart.Failed == nil && (len(infected) > 0 || p.whole.infectedBy(f) || builds || p.reads.source)
	doubtful := apart.Failed != nil && !apart.TimedOut && !slices.ContainsFunc(apart.Failed, func(t *Test) bool { return !t.inheritsState() })
	if alive || doubtful {
		inOrder, err := p.tryInOrder(ctx, f, infected)
		if err != nil {
			return err
		}
		if alive || inOrder.Failed == nil {
			inOrder.Reached = apart.Reached
			apart = inOrder
		}
	}
	v.add(apart)
	return nil
}

func (t *Test) reaches(f Fault) bool {
	for site := range f.Choices {
		if t.visits(site) {
			return true
		}
	}
	return f.Choices == nil
}

// infectedBy reports whether the fault may change the course of t.
func (t *Test) infectedBy(f Fault) bool {
	return t.reaches(f) && (f.Infected == nil || t.visits(f.Infected.ID))
}

func (t *Test) visits(site int) bool {
	_, found := slices.BinarySearch(t.sites, site)
	return found
}

// inheritsState reports whether t may see package variables that an earlier test has changed.
func (t *Test) inheritsState() bool {
	return t.stateful && slices.ContainsFunc(t.program.tests, func(u *Test) bool { return u.index < t.index && u.stateful })
}

// tryInOrder runs the tests in one process. It spares the slow ones that neither reach the fault nor use the package's state.
func (p *program) tryInOrder(ctx context.Context, f Fault, reaching []*Test) (Verdict, error) {
	whole := []*Test{p.whole}
	j := p.jobFor(f, whole)
	j.failFast = true
	if p.reads.source {
		j.files = f.Files
	} else if len(reaching) > 0 {
		startup := leastStartup(p.tests)
		j.skip = either(j.skip, patternOf(slices.DeleteFunc(slices.Clone(p.tests), func(t *Test) bool {
			return t.rank(startup) <= 1 && !t.idle || t.stateful || slices.Contains(reaching, t)
		})))
	}
	o, trusted, err := p.runChecked(ctx, j, whole)
	if err == nil && !trusted { // one of the others needs a test that was spared
		j.skip = p.whole.skip
		o, _, err = p.runChecked(ctx, j, whole)
	}
	if err != nil || o.passed() {
		return Verdict{}, err
	}
	for _, name := range slices.Concat(o.failed, []string{o.current}, o.culprits()) {
		if i := slices.IndexFunc(p.tests, func(t *Test) bool { return t.Name == name }); i >= 0 && slices.Contains(o.culprits(), parentOf(name)) {
			return o.verdict([]*Test{p.tests[i]}), nil
		}
	}
	return o.verdict(whole), nil
}
