package testgen

import (
	"context"
	"errors"
	"go/types"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/source/effects"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Record chooses the calls of a package's tests. It builds the package once, with every mutant behind a switch.
func (s *Selection) Record(ctx context.Context, prog *load.Program, pkg *check.Package, progress func(done, total int)) (err error) {
	functions := slices.DeleteFunc(slices.Clone(pkg.Functions), func(f *check.Function) bool { return !s.wants(f) || s.faults.of(f).results })
	for _, f := range pkg.Funcs { // these have no laws, but their calls can be recorded
		if !f.Numeric() && !f.Ignored() && !s.private(f) && pkg.Name != "main" {
			functions = append(functions, &check.Function{Func: f})
		}
	}
	if len(functions) == 0 {
		return nil
	}
	r := recorder{Selection: s, tested: map[*types.Func]bool{}}
	var funcs []*load.Func
	scope := mutate.Scope{MaxLines: 1000} // the compiler takes minutes over a much longer function with its switches
	for _, f := range functions {
		if funcs = append(funcs, f.Func); prog.Config.Func != nil || pkg.Named != nil {
			scope.Funcs = append(scope.Funcs, f.Reached()...)
		}
	}
	// Which calls a function gets must not depend on which others this run was given.
	for _, f := range load.Declared(pkg.Package) {
		r.tested[f.Obj] = !s.private(f)
	}
	switched, err := mutate.Switch(ctx, pkg.Package, scope)
	if err != nil {
		return err
	}
	if s.effects == nil {
		s.effects = effects.Analyze(prog)
	}
	r.mutants = switched.Mutants
	r.program, err = harness.Build(ctx, pkg.Package, funcs, harness.Options{
		Config: prog.Config, Effects: s.effects, Outside: !s.Unexported && pkg.Name != "main",
		Files: switched.Files, Unoptimised: true, Probes: &harness.Probes{Begin: mutate.SwitchOn, End: mutate.SwitchOff},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.program.Close()) }()

	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(max(1, s.Jobs))
	for i, f := range functions {
		progress(i, len(functions))
		g.Go(func() error { return r.record(ctx, f, r.program.Targets[i]) })
	}
	err = g.Wait()
	s.scopes[pkg] = r.program.Scope
	return err
}

// A recorder chooses the calls for the functions of one package.
type recorder struct {
	*Selection
	program *harness.Program
	mutants []*mutate.Mutant
	tested  map[*types.Func]bool // the functions that may have tests of their own, which are to kill their mutants
}

func (r *recorder) record(ctx context.Context, f *check.Function, target *harness.Target) error {
	p := r.planOf(f)
	// A mutant may spoil the state of its process, so the original has another.
	original, mutated := r.program.Start(ctx), r.program.Start(ctx)
	original.Lives, mutated.Lives = 2, 5
	if d := r.domainOf(f, target, original); d != nil && !r.reachesIn(d.Entry) {
		h := &killSearch{recorder: r, f: f, entry: d.Entry, original: original, mutated: mutated, tries: map[int]int{}}
		if h.doubt = r.faults.of(&check.Function{Func: f.Func, Domain: d}); !h.doubt.results {
			p.entry, p.calls = d.Entry, h.run(newInputs(d, f.Func, r.Seed))
		}
	}
	err := errors.Join(original.Close(), mutated.Close())
	if original.Refused != nil || original.Printed != "" {
		p.calls = nil
	}
	return err
}

// domainOf returns the inputs of f in the recorder's program, or nil if it cannot be called there.
func (r *recorder) domainOf(f *check.Function, target *harness.Target, session *harness.Session) *domain.Domain {
	for _, e := range target.Entries {
		if f.Domain != nil && e.SameLeaves(f.Domain.Entry) && slices.Equal(e.Setup, f.Domain.Entry.Setup) && slices.Equal(e.Inputs, f.Domain.Entry.Inputs) {
			d := *f.Domain
			d.Entry = e
			return &d
		}
	}
	d, _ := domain.Learn(session, target) // check found no way, or one that only the package itself has
	return d
}
