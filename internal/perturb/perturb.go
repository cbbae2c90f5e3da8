// Package perturb finds where a fault could hide from a package's tests.
//
// A fault causes a failure only if it is executed, infects the state, and the
// infection propagates to something that a test checks (Voas and McGraw, Software
// Fault Injection, 1998). Run estimates each of the three for each location, by
// changing a variable's value there while the tests run.
package perturb

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/suite"
)

// Options say where and how to perturb.
type Options struct {
	Functions []Function          // nil for the built-in ones
	Keep      func(Location) bool // nil for every location
	Trials    int                 // the most for one location
	Seed      uint64
	Tests     suite.Options
	Progress  func(done, total int) // may be nil
}

// A Result counts what happened at one location. A trial is one test
// that reaches it, with one function applied every time that it does.
type Result struct {
	Location
	Tests, Reaching          int
	Trials, Infected, Failed int
	Unnoticed                []Trial // those that were infected and passed
}

// A Trial names a test and a perturbation function.
type Trial struct {
	Test     string `json:"test"`
	Function string `json:"perturbation"`
}

// A Rate is a share of some cases. It means nothing if there were none.
type Rate struct{ Of, Cases int }

// Value returns the rate as a number from 0 to 1, or NaN.
func (r Rate) Value() float64 { return float64(r.Of) / float64(r.Cases) }

// Execution is the share of tests that reach the location.
func (r Result) Execution() Rate { return Rate{r.Reaching, r.Tests} }

// Infection is the share of trials in which the value changed.
func (r Result) Infection() Rate { return Rate{r.Infected, r.Trials} }

// Propagation is the share of infected trials that failed.
func (r Result) Propagation() Rate { return Rate{r.Failed, r.Infected} }

// Tolerance is the share of trials that passed.
func (r Result) Tolerance() Rate { return Rate{r.Trials - r.Failed, r.Trials} }

// A Report is the results for one package.
type Report struct {
	Results []Result // in source order
	Skipped []Skipped
	Notes   []string
}

// Skipped is a location where the perturbation does not compile.
type Skipped struct {
	Location
	Reason string
}

// Run perturbs the locations in pkg.Funcs, one at a time.
func Run(ctx context.Context, c load.Config, pkg *load.Package, o Options) (_ *Report, err error) {
	if o.Tests.Subtests = true; o.Functions == nil {
		o.Functions = functions
	}
	p, err := instrument.New(pkg)
	if err != nil {
		return nil, err
	}
	var chosen []Location
	injectors := map[Location]*injector{}
	for _, f := range pkg.Funcs {
		for _, at := range locations(p, f) {
			if o.Keep != nil && !o.Keep(at) {
				continue
			}
			if injectors[at] = inject(p, at, o.Functions); injectors[at] != nil {
				chosen = append(chosen, at)
			}
		}
	}
	report := new(Report)
	if chosen == nil {
		return report, nil
	}
	if slices.ContainsFunc(o.Functions, func(f Function) bool { return gofile.Identifiers(f.Expr)["math"] }) {
		if err := importMath(ctx, c, p); err != nil {
			return nil, err
		}
	}
	tests, err := suite.Open(ctx, c, p, o.Tests)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tests.Close()) }()
	report.Notes = tests.Notes
	for _, at := range chosen {
		if reason := injectors[at].site.Dropped; reason != "" {
			report.Skipped = append(report.Skipped, Skipped{at, gofile.Substitute(reason, map[string]string{oldName: "x", mathName: "math"})})
		} else {
			report.Results = append(report.Results, Result{Location: at})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(o.Tests.Jobs, 1))
	var done atomic.Int64
	for i := range report.Results {
		group.Go(func() error {
			r := &report.Results[i]
			err := r.measure(ctx, tests, injectors[r.Location], o)
			if o.Progress != nil {
				o.Progress(int(done.Add(1)), len(report.Results))
			}
			return err
		})
	}
	return report, group.Wait()
}

func importMath(ctx context.Context, c load.Config, p *instrument.Package) error {
	prog, err := load.Packages(ctx, load.Config{Dir: c.Dir, Tags: c.Tags}, "math")
	if err != nil {
		return err
	}
	p.Added = map[string]*types.Package{"math": prog.Packages[0].Types}
	for _, f := range p.Files {
		p.Import(f, mathName, "math", "Pi")
	}
	return nil
}

func (r *Result) measure(ctx context.Context, tests *suite.Suite, in *injector, o Options) error {
	usable, _ := suite.Split(tests.Tests)
	reaching, _ := suite.Split(tests.Reaching(in.site.ID))
	r.Tests, r.Reaching = len(usable), len(reaching)
	// Each location draws for itself, so that neither --jobs nor the choice of others matters.
	name := fnv.New64()
	fmt.Fprint(name, filepath.Base(r.Pos.Filename), r.Pos.Offset)
	pairs := rand.New(rand.NewPCG(o.Seed, name.Sum64())).Perm(len(reaching) * len(in.functions))
	r.Trials = min(len(pairs), o.Trials)
	for _, pair := range slices.Sorted(slices.Values(pairs[:r.Trials])) {
		test, choice := reaching[pair/len(in.functions)], pair%len(in.functions)
		v, err := tests.Try(ctx, suite.Fault{Choices: map[int]int{in.site.ID: choice + 1}, Trace: true}, []*suite.Test{test})
		switch {
		case err != nil:
			return err
		case v.Failed != nil:
			r.Infected, r.Failed = r.Infected+1, r.Failed+1
		case slices.Contains(v.Reached, in.infected.ID):
			r.Infected, r.Unnoticed = r.Infected+1, append(r.Unnoticed, Trial{test.Name, in.functions[choice].Name})
		}
	}
	return nil
}
