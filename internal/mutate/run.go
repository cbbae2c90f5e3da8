package mutate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/overlay"
	"github.com/metamorph-go/metamorph/internal/suite"
)

// Options say which mutants to try, and how.
type Options struct {
	Scope
	Tests    suite.Options
	Matrix   bool // find every test and subtest that kills a mutant, not just the first
	Shard    int  // try only one in Shards of the mutants; from 0
	Shards   int
	NoCache  bool
	Progress func(done, total int) // may be nil
}

// A Status is a mutant's verdict, named as in Stryker's report schema.
type Status string

// The verdicts.
const (
	Killed     Status = "Killed"
	TimedOut   Status = "Timeout" // which counts as killed
	Survived   Status = "Survived"
	Uncovered  Status = "NoCoverage"
	Equivalent Status = "Ignored"
	Broken     Status = "CompileError" // the tests do not compile with it, so it does not count

	invalid Status = "Invalid" // it does not type-check; only the cache holds this
)

// A Verdict is what the tests made of a mutant.
type Verdict struct {
	Status    Status
	Reason    string   `json:",omitempty"`
	KilledBy  []string `json:",omitempty"` // all such tests for a matrix, and otherwise the first
	CoveredBy []string `json:",omitempty"`
}

// A Result is a mutant and its verdict.
type Result struct {
	*Mutant
	Verdict
}

// A Report is the results for one package.
type Report struct {
	Package *load.Package
	Results []Result // in source order
	Tests   []string
	Notes   []string
	Cached  int // how many of the results come from an earlier run
}

// Run gives each mutant of pkg a verdict. Tests that fail or are flaky with no mutant are an error.
func Run(ctx context.Context, c load.Config, pkg *load.Package, o Options) (_ *Report, err error) {
	if o.Tests.Subtests = o.Matrix; o.Funcs == nil && c.Func != nil {
		o.Funcs = append([]*load.Func{}, pkg.Funcs...)
	}
	p, err := instrument.New(pkg)
	if err != nil {
		return nil, err
	}
	proposed, err := propose(p, o.Scope)
	if err != nil {
		return nil, err
	}
	r := &Report{Package: pkg}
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
func judge(ctx context.Context, c load.Config, p *instrument.Package, results []*Result, cache *cache, o Options) (err error) {
	if results == nil {
		return nil
	}
	var mutants []*Mutant
	byMutant := map[*Mutant]*Result{}
	for _, r := range results {
		r.Status, byMutant[r.Mutant] = invalid, r
		mutants = append(mutants, r.Mutant)
	}
	if mutants, err = keepValid(ctx, p, mutants); err != nil {
		return err
	}
	mutants = slices.DeleteFunc(mutants, func(m *Mutant) bool {
		if byMutant[m].Status = ""; m.Equivalent != "" {
			byMutant[m].Verdict = Verdict{Status: Equivalent, Reason: m.Equivalent}
		}
		return m.Equivalent != ""
	})
	switches := newSchema(p, mutants)
	tests, err := suite.Open(ctx, c, p, o.Tests)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tests.Close()) }()
	cache.begin(tests)

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(o.Tests.Jobs, 1))
	var done atomic.Int64
	for _, r := range results {
		if r.Status != "" {
			cache.put(r)
			continue
		}
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if r.Verdict, err = try(ctx, tests, switches, r.Mutant, o.Matrix); err != nil {
				return err
			}
			if cache.put(r); o.Progress != nil {
				o.Progress(int(done.Add(1)), len(mutants))
			}
			return nil
		})
	}
	return group.Wait()
}

// try switches the mutant on, and builds it alone for the tests that cannot judge it that way.
func try(ctx context.Context, tests *suite.Suite, switches *schema, m *Mutant, matrix bool) (Verdict, error) {
	v := Verdict{Status: Uncovered}
	run := func(f suite.Fault, with []*suite.Test) error {
		try := tests.Try
		if matrix {
			try = tests.TryAll
		}
		got, err := try(ctx, f, with)
		switch {
		case v.Status == Killed:
		case got.TimedOut:
			v.Status, v.Reason = TimedOut, got.Reason
		case got.Failed != nil:
			v.Status, v.Reason = Killed, got.Reason
		case v.Status == Uncovered:
			v.Status = Survived
		}
		v.KilledBy = append(v.KilledBy, suite.Names(got.Failed)...)
		return err
	}
	left := tests.Tests
	if choices, ok := switches.fault(m); ok {
		reaching := tests.Reaching(slices.Collect(maps.Keys(choices))...)
		v.CoveredBy = suite.Names(reaching)
		if reaching, left = suite.Split(reaching); reaching != nil {
			if err := run(suite.Fault{Choices: choices}, reaching); err != nil {
				return v, err
			}
		}
	}
	if left == nil || v.KilledBy != nil && !matrix {
		return v, nil
	}
	text, err := Apply(m)
	if err == nil {
		err = tests.Rebuild(ctx, map[string][]byte{m.File.Path: text}, func(f suite.Fault) error { return run(f, left) })
	}
	if failure, ok := errors.AsType[*overlay.BuildError](err); ok {
		return Verdict{Status: Broken, Reason: failure.Error()}, nil
	}
	return v, err
}

// Alive reports whether the mutant counts against the tests.
func (v Verdict) Alive() bool { return v.Status == Survived || v.Status == Uncovered }

// A Tally counts mutants by their verdicts.
type Tally map[Status]int

// Count tallies the results of some reports.
func Count(reports ...*Report) Tally {
	t := Tally{}
	for _, report := range reports {
		for _, r := range report.Results {
			t[r.Status]++
		}
	}
	return t
}

// Dead returns D, the number of mutants that the tests caught.
func (t Tally) Dead() int { return t[Killed] + t[TimedOut] }

// Killable returns N-E, the number of mutants that compile and are not known to be equivalent.
func (t Tally) Killable() int { return t.Dead() + t[Survived] + t[Uncovered] }

// Score returns 100·D/(N-E), or 100 if there is nothing to kill.
func (t Tally) Score() float64 {
	if t.Killable() == 0 {
		return 100
	}
	return 100 * float64(t.Dead()) / float64(t.Killable())
}
