package testrun

import (
	"slices"
	"strings"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// slow is the time above which a test is worth leaving out of a run in order.
const slow = 4 * quick

// surveyed returns the tests of which a run of the whole tells enough, so that they need no process of their own.
//
// Among the others, a test may use what an earlier one computed, as through a sync.Once, and so
// miss sites that it would reach alone. That does no harm if it is quick, since a run in order includes it.
func (p *program) surveyed(names []string, whole outcome) map[string]*Test {
	if !p.options.OnlyReaching || p.options.Subtests || strings.Contains(p.options.Run, "/") || p.anyDropped() {
		return nil
	}
	parts := whole.parts
	if whole.sites == nil { // as is common for the tests of another package
		parts = make([]part, 1+len(names))
	} else if len(parts) != 1+len(names) || whole.paused || parts[0].sites != nil { // a visit cannot be put down to one test
		return nil
	}
	var inTests time.Duration
	for _, name := range names {
		inTests += whole.took[name]
	}
	tests, reached, independent := map[string]*Test{}, false, p.independent()
	for i, name := range names {
		part, took := parts[1+i], whole.took[name]
		reached = reached || part.sites != nil
		if !reached || part.sites == nil && took <= slow || independent && took < quick {
			alone := took + max(whole.cost.wall-inTests, 0)
			tests[name] = &Test{
				Name: name, selection: only(name), sites: distinct(part.sites), idle: took > slow,
				cost: cost{steps: parts[0].steps + part.steps, busy: alone, wall: alone, memory: p.whole.cost.memory},
			}
		}
	}
	return tests
}

// replace measures a surveyed test that turns out not to pass alone, and returns what is to run in its place.
func (t *Test) replace() (*Test, error) {
	tests, err := t.measure()
	if err != nil {
		return nil, err
	}
	measured := *tests[0]
	measured.program, measured.index, measured.stateful = t.program, t.index, measured.stateful || t.stateful
	t.program.replaced.Store(t, &measured)
	return &measured, nil
}

// latest returns some tests, or what has replaced them.
func (p *program) latest(tests []*Test) []*Test {
	tests = slices.Clone(tests)
	for i, t := range tests {
		if measured, ok := p.replaced.Load(t); ok {
			tests[i] = measured.(*Test)
		}
	}
	return tests
}

// independent reports whether processes of the tests share no file or port, so that none can need to run alone.
func (s *Suite) independent() bool {
	return !s.networked && s.options.Writable == nil && !s.config.AllowEffects && confine.Unavailable() == nil
}

func (s *Suite) anyDropped() bool {
	return slices.ContainsFunc(s.pkg.Sites, func(site *instrument.Site) bool { return site.Dropped != "" })
}
