package mutate

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/metamorph-go/metamorph/internal/harness/overlay"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Options say which mutants to try, and how.
type Options struct {
	Scope
	Tests    testrun.Options
	Matrix   bool // find every test and subtest that kills a mutant, not just the first
	Shard    int  // try only one in Shards of the mutants; from 0
	Shards   int
	NoCache  bool
	Progress func(done, total int) // may be nil
}

// Run gives each mutant of pkg a verdict. Tests that fail or are flaky with no mutant are an error.
func Run(ctx context.Context, c load.Config, pkg *load.Package, o Options) (*Report, error) {
	if o.Funcs == nil && (c.Func != nil || pkg.Named != nil) {
		o.Funcs = append([]*load.Func{}, pkg.Funcs...) // not nil, even if there are none
	}
	p, err := instrument.New(pkg)
	if err != nil {
		return nil, err
	}
	proposed, dropped, err := propose(ctx, p, o.Scope)
	if err != nil {
		return nil, err
	}
	r := &Report{Package: pkg, Dropped: dropped}
	for i, m := range proposed {
		if o.Shards == 0 || i%o.Shards == o.Shard {
			r.Results = append(r.Results, Result{Mutant: m})
		}
	}
	if r.Results == nil {
		return r, nil
	}
	cache, err := openCache(ctx, c, pkg, o)
	if err != nil {
		return nil, err
	}
	defer cache.close()
	var pending []*Result
	for i := range r.Results {
		if result := &r.Results[i]; !cache.get(result) {
			pending = append(pending, result)
		} else if result.Status != invalid {
			r.Cached++
		}
	}
	if err := judge(ctx, c, p, pending, cache, o); err != nil {
		return nil, err
	}
	r.Tests, r.Notes = cache.Tests, cache.Notes
	r.Results = slices.DeleteFunc(r.Results, func(r Result) bool { return r.Status == invalid })
	for i := range r.Results {
		// A mark is a claim about survivors. A kill shows that it was not meant for this mutant.
		if result := &r.Results[i]; result.Marked && result.Alive() {
			result.Status, result.Reason = Equivalent, "marked as equivalent"
		}
	}
	return r, nil
}

// judge fills in the verdicts.
func judge(ctx context.Context, c load.Config, p *instrument.Package, results []*Result, cache *verdictCache, o Options) (err error) {
	if results == nil {
		return nil
	}
	open, err := settleUntried(ctx, p, results)
	if err != nil {
		return err
	}
	switches, err := newSchema(p, mutantsOf(open))
	if err != nil {
		return err
	}
	switches.watchInfection(mutantsOf(open))
	o.Tests.Subtests, o.Tests.OnlyReaching = o.Matrix, len(switches.faults) == len(open)
	tests, err := testrun.Open(ctx, c, p, o.Tests)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tests.Close()) }()
	cache.begin(tests)
	for _, r := range results {
		if r.Status != "" {
			cache.put(r)
		}
	}
	t := trial{tests, switches, o.Matrix}
	return tests.Each(ctx, len(open), o.Progress, func(ctx context.Context, i int) (err error) {
		if open[i].Verdict, err = t.try(ctx, open[i].Mutant); err == nil {
			cache.put(open[i])
		}
		return err
	})
}

// settleUntried gives their verdicts to the mutants that are invalid or equivalent, and returns the others.
func settleUntried(ctx context.Context, p *instrument.Package, results []*Result) (open []*Result, err error) {
	valid, err := keepValid(ctx, p, mutantsOf(results))
	if err != nil {
		return nil, err
	}
	for _, r := range results {
		if len(valid) == 0 || valid[0] != r.Mutant { // both are in the same order
			r.Status = invalid
			continue
		}
		valid = valid[1:]
		if r.Equivalent != "" {
			r.Verdict = Verdict{Status: Equivalent, Reason: r.Equivalent}
		} else {
			open = append(open, r)
		}
	}
	return open, nil
}

func mutantsOf(results []*Result) []*Mutant {
	mutants := make([]*Mutant, len(results))
	for i, r := range results {
		mutants[i] = r.Mutant
	}
	return mutants
}

// A trial is what mutants are tried against.
type trial struct {
	tests    *testrun.Suite
	switches *schema
	matrix   bool
}

// try gives the mutant's verdict. One with no switch is built alone.
func (t trial) try(ctx context.Context, m *Mutant) (Verdict, error) {
	f := testrun.Fault{Files: map[string][]byte{filepath.Base(m.File.Path): []byte(m.between(0, len(m.File.Text)))}, Runaway: m.runaway()}
	if choices, ok := t.switches.fault(m); ok {
		f.Choices, f.Infected = choices, t.switches.infection(m)
	}
	got, err := t.tests.Judge(ctx, f, t.matrix)
	if failure, ok := errors.AsType[*overlay.BuildError](err); ok {
		return Verdict{Status: Broken, Reason: failure.Error()}, nil
	}
	v := Verdict{Status: Uncovered, Reason: got.Reason, KilledBy: testrun.Names(got.Failed)}
	v.CoveredBy = testrun.Names(t.tests.Reaching(slices.Collect(maps.Keys(f.Choices))...))
	switch {
	case got.TimedOut:
		v.Status = TimedOut
	case got.Failed != nil:
		v.Status = Killed
	case got.Reached:
		v.Status = Survived
	case t.tests.Partial:
		v.Status, v.Reason = Untried, "the tests that may reach it were left out"
	}
	return v, err
}
