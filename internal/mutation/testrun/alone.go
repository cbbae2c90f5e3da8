package testrun

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
)

const (
	mostSubtests = 200 // more are not told apart: each repeats its parent's work
	leastMemory  = 384 // mebibytes
)

// measureEach learns what each top-level test of a run that passed reaches and costs: from that run, or else by running it alone.
func (p *program) measureEach(ctx context.Context, whole outcome) ([]*Test, error) {
	var parents []string
	subtests := map[string][]string{}
	for _, name := range whole.order {
		if parent := parentOf(name); parent == name {
			parents = append(parents, name)
		} else {
			subtests[parent] = append(subtests[parent], name)
		}
	}
	surveyed := p.surveyed(parents, whole)
	tests, errs := make([][]*Test, len(parents)), make([]error, len(parents))
	err := p.Each(ctx, len(parents), nil, func(_ context.Context, i int) error { // measure may outlive this context
		measure := func() ([]*Test, error) { return p.measureParent(ctx, parents[:i], parents[i], subtests[parents[i]]) }
		if t := surveyed[parents[i]]; t != nil {
			tests[i], t.measure = []*Test{t}, sync.OnceValues(measure)
		} else {
			tests[i], errs[i] = measure()
		}
		return nil // so that every flaky test is named
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(tests...), errors.Join(errs...)
}

// measureParent returns a top-level test, or else its subtests.
func (p *program) measureParent(ctx context.Context, earlier []string, name string, subtests []string) ([]*Test, error) {
	if p.options.Subtests && 0 < len(subtests) && len(subtests) <= mostSubtests {
		if tests, err := p.measureSubtests(ctx, subtests); tests != nil || err != nil {
			return tests, err
		}
	}
	t := &Test{Name: name, selection: only(name)}
	if strings.Contains(p.options.Run, "/") && subtests != nil {
		t.selection = only(subtests...)
	}
	o, err := p.measureTest(ctx, t)
	if err != nil || o.passed() {
		return []*Test{t}, err
	}
	// It passed among the others. It may need the machine to itself, or the earlier tests.
	for _, way := range []Test{
		{Name: name, selection: t.selection, exclusive: true},
		{Name: name, selection: only(append(slices.Clip(earlier), name)...), stateful: true},
	} {
		passes, err := p.passes(ctx, &way)
		if err != nil || passes == repeats {
			return []*Test{&way}, err
		}
		if passes > 0 {
			break
		}
	}
	return nil, o.blame(flaky)
}

// repeats is how often a test that has failed once must pass to be trusted.
const repeats = 8

// passes measures t until it fails, and returns how often it passed.
func (p *program) passes(ctx context.Context, t *Test) (int, error) {
	for n := range repeats {
		if o, err := p.measureTest(ctx, t); err != nil || !o.passed() {
			return n, err
		}
	}
	return repeats, nil
}

// measureSubtests returns nil unless each passes alone.
func (p *program) measureSubtests(ctx context.Context, names []string) ([]*Test, error) {
	var tests []*Test
	for _, name := range names {
		t := &Test{Name: name, selection: only(name)}
		if o, err := p.measureTest(ctx, t); err != nil || !o.passed() || !o.began[name] {
			return nil, err
		}
		tests = append(tests, t)
	}
	return tests, nil
}

// measureTest fills in the sites and the cost of t, if it passes.
func (p *program) measureTest(ctx context.Context, t *Test) (outcome, error) {
	j := p.clean(t.selection)
	j.traced, j.exclusive, j.survey, j.limit.memory = siteRange{0, len(p.pkg.Sites)}, t.exclusive, t == p.whole, leastMemory
	o, err := p.run(ctx, j)
	for err == nil && !o.passed() && o.outOfMemory() && j.limit.memory < 1<<20 {
		j.limit.memory *= 4
		o, err = p.run(ctx, j)
	}
	t.sites, t.cost = o.sites, o.cost
	t.cost.memory, t.startup = j.limit.memory, max(o.cost.busy-o.took[parentOf(t.Name)], 0)
	return o, err
}
