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
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Options say where and how to perturb.
type Options struct {
	Functions []Function // nil for the built-in ones
	Choice    Choice
	Trials    int // the most for one location
	Seed      uint64
	Tests     testrun.Options
	Progress  func(done, total int) // may be nil
}

// Run perturbs the locations in pkg.Funcs, one at a time.
func Run(ctx context.Context, c load.Config, pkg *load.Package, o Options) (_ *Report, err error) {
	o.Tests.Subtests = true
	if o.Functions == nil {
		o.Functions = functions
	}
	o.Tests.Erratic = slices.ContainsFunc(o.Functions, func(f Function) bool { return f.fits == 0 }) // the user's own may draw random numbers
	p, err := instrument.New(pkg)
	if err != nil {
		return nil, err
	}
	report, injectors := new(Report), injectAll(p, o)
	if injectors == nil {
		return report, nil
	}
	if slices.ContainsFunc(o.Functions, func(f Function) bool { return gofile.Identifiers(f.Expr)["math"] }) {
		if err := importMath(ctx, c, p); err != nil {
			return nil, err
		}
	}
	tests, err := testrun.Open(ctx, c, p, o.Tests)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tests.Close()) }()
	var working []*injector
	for _, in := range injectors {
		if reason := in.site.Dropped; reason != "" {
			report.Skipped = append(report.Skipped, Skipped{in.Location, gofile.Substitute(reason, map[string]string{oldName: "x", mathName: "math"})})
		} else {
			working = append(working, in)
		}
	}
	report.Notes, report.Results = tests.Notes, make([]Result, len(working))
	return report, tests.Each(ctx, len(working), o.Progress, func(ctx context.Context, i int) (err error) {
		report.Results[i], err = working[i].measure(ctx, tests, o)
		return err
	})
}

// turnsPerSecond sets a limit on loops from that on time, and is reached far sooner. A changed counter
// makes the same loop endless in trial after trial. Unlike a mutant's verdict, a rate need not be that of go test.
const turnsPerSecond = 10e6

// measure runs the trials of one location.
func (in *injector) measure(ctx context.Context, tests *testrun.Suite, o Options) (Result, error) {
	usable, _ := testrun.Split(tests.Tests)
	reaching, _ := testrun.Split(tests.Reaching(in.site.ID))
	r := Result{Location: in.Location, Tests: len(usable), Reaching: len(reaching)}
	// Each location draws for itself, so that neither --jobs nor the choice of others matters.
	name := fnv.New64()
	fmt.Fprint(name, filepath.Base(r.Pos.Filename), r.Pos.Offset)
	pairs := rand.New(rand.NewPCG(o.Seed, name.Sum64())).Perm(len(reaching) * len(in.functions))
	r.Trials = min(len(pairs), o.Trials)
	turns := int64(turnsPerSecond * tests.FaultTimeout().Seconds())
	for _, pair := range slices.Sorted(slices.Values(pairs[:r.Trials])) {
		test, choice := reaching[pair/len(in.functions)], pair%len(in.functions)
		v, err := test.Try(ctx, testrun.Fault{Choices: map[int]int{in.site.ID: choice + 1}, Watch: in.infected, Runaway: turns})
		switch {
		case err != nil:
			return r, err
		case v.Failed != nil:
			r.Infected, r.Failed = r.Infected+1, r.Failed+1
		case v.Reached:
			r.Infected, r.Unnoticed = r.Infected+1, append(r.Unnoticed, Trial{test.String(), in.functions[choice].Name})
		}
	}
	return r, nil
}
