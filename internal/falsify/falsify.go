// Package falsify searches for inputs that break a contract or an assertion,
// or that make a function panic.
package falsify

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/metamorph-go/metamorph/internal/branch"
	"github.com/metamorph-go/metamorph/internal/contract"
	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/hunt"
	"github.com/metamorph-go/metamorph/internal/inputs"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/search"
	"github.com/metamorph-go/metamorph/mrs"
)

// Options say what counts as a violation.
type Options struct {
	hunt.Campaign
	Overflow  bool // of signed integers
	NaN       bool // in a result, from finite arguments
	AllPanics bool // also those that only reject arguments
	Extreme   bool // pass NaN, infinities and floats of any size
}

// Largest bounds the floats that are passed, unless Options.Extreme is set.
// A product of three is still finite.
const Largest = 1e100

// A Kind is a sort of violation.
type Kind string

// The kinds. An overflow or a NaN counts as a failed assertion.
const (
	Postcondition Kind = "postcondition"
	Assertion     Kind = "assertion"
	Panic         Kind = "panic"
	Precondition  Kind = "precondition"
)

// A Violation is a call that does wrong.
type Violation struct {
	fault
	Func     *load.Func // that was called
	Entry    *harness.Entry
	Args     []mrs.Value
	Observed string

	contract *contract.Contract
}

// A Package is the results for one package.
type Package struct {
	*load.Package
	Violations []*Violation
	Searched   []*load.Func
	TimedOut   []*load.Func
	Skipped    []hunt.Skip

	scope *gofile.Scope
}

// Run searches the functions of prog, which must have been loaded with its dependencies.
func Run(ctx context.Context, prog *load.Program, o Options) ([]*Package, error) {
	if o.Limits = (inputs.Limits{Proper: true}); !o.Extreme {
		o.Limits.Largest = Largest
	}
	var packages []*Package
	err := o.Packages(ctx, prog, func(pkg *load.Package, h harness.Options) (err error) {
		funcs, skipped := hunt.Select(pkg)
		if prog.Config.Func == nil {
			funcs = withoutHelpers(pkg, funcs)
		}
		program, err := hunt.Build(ctx, pkg, funcs, h, branch.Options{Hazards: true, Overflow: o.Overflow, NaN: o.NaN})
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, program.Close()) }()
		result, err := o.searchPackage(ctx, program)
		if err == nil {
			result.Skipped, packages = append(skipped, result.Skipped...), append(packages, result)
		}
		return err
	})
	return packages, err
}

// withoutHelpers drops the functions that only their callers may pass arguments to:
// those that state no contract, and are unexported and used by another, or serve package sort.
func withoutHelpers(pkg *load.Package, funcs []*load.Func) []*load.Func {
	used := map[*load.Func]bool{}
	for id, obj := range pkg.TypesInfo.Uses {
		if fn, ok := obj.(*types.Func); ok {
			if f := pkg.Lookup(fn.Origin()); f != nil && (id.Pos() < f.Decl.Pos() || id.Pos() > f.Decl.End()) {
				used[f] = true
			}
		}
	}
	return slices.DeleteFunc(funcs, func(f *load.Func) bool {
		recv := f.Obj.Signature().Recv()
		private := !f.Obj.Exported() && used[f] || recv != nil && !load.Named(recv.Type()).Obj().Exported() && f.Obj.Exported()
		sorts := recv != nil && (f.Obj.Name() == "Less" || f.Obj.Name() == "Swap") && f.Obj.Signature().Params().Len() == 2
		return branch.IsAssert(f.Obj) || (private || sorts) && f.Directives("requires") == nil && f.Directives("ensures") == nil
	})
}

func (o Options) searchPackage(ctx context.Context, program *hunt.Program) (*Package, error) {
	searchers := make([]*searcher, len(program.Targets))
	skipped, err := o.Each(ctx, program, func(i int, h *hunt.Hunt) string {
		if reason := unfit(h); reason != "" {
			return reason
		}
		s := &searcher{Hunt: h, options: o}
		if s.run(hunt.Callees(h.Func, program.Indirect)); h.Refusal() == "" {
			searchers[i] = s
		}
		return h.Refusal()
	})

	// A fault is shown once, and through its own function if that can show it.
	p := &Package{Package: program.Package, Skipped: skipped, scope: program.Scope}
	for _, s := range searchers {
		if s == nil {
			continue
		}
		if p.Searched = append(p.Searched, s.Func.Func); s.TimedOut {
			p.TimedOut = append(p.TimedOut, s.Func.Func)
		}
		for _, v := range s.violations {
			if i := slices.IndexFunc(p.Violations, func(w *Violation) bool { return w.same(v.fault) }); i < 0 {
				p.Violations = append(p.Violations, v)
			} else if v.site != nil && v.site.Func == s.Func {
				p.Violations[i] = v
			}
		}
	}
	slices.SortStableFunc(p.Violations, func(a, b *Violation) int { return int(a.Func.Decl.Pos() - b.Func.Decl.Pos()) })
	return p, err
}

// unfit says why the faults of a function could be the fault of its arguments, or returns "".
func unfit(h *hunt.Hunt) string {
	const advice = "; give it a //metamorph:requires, or mark a //metamorph:generator for its types"
	switch {
	case !h.Func.Contract.Empty():
	case h.Entry.Improvised:
		return "its arguments would have to be made up, in a way that no caller might" + advice
	case len(h.Entry.Unbuilt) > 0:
		return fmt.Sprintf("found no way to make %s", h.Entry.Unbuilt[0]) + advice
	}
	return ""
}

type searcher struct {
	*hunt.Hunt
	options    Options
	violations []*Violation
	trials     []*hunt.Trial // that showed them
	rejects    map[*branch.Site]bool
}

// run searches for the faults in some functions, through the first.
func (s *searcher) run(funcs []*branch.Function) {
	s.Watch = func(t *hunt.Trial) {
		for _, f := range s.faults(t) {
			if !slices.ContainsFunc(s.violations, func(v *Violation) bool { return v.same(f) }) {
				s.violations, s.trials = append(s.violations, &Violation{fault: f}), append(s.trials, t)
			}
		}
	}
	s.Sample(256)
	s.Pursue(s.goals(funcs))
	for i, v := range s.violations {
		t := s.Shrink(s.trials[i], 2000, func(t *hunt.Trial) bool { return slices.ContainsFunc(s.faults(t), v.same) })
		faults := s.faults(t)
		v.fault = faults[slices.IndexFunc(faults, v.same)]
		v.Func, v.Entry, v.Args, v.contract = s.Func.Func, s.Entry, t.Args, s.Func.Contract
		v.Observed, _ = s.Session.Observe(s.Entry, t.Args)
	}
}

// goals returns one goal for each way in which something can fail, and for each branch on the way.
func (s *searcher) goals(funcs []*branch.Function) []*hunt.Goal {
	goals := []*hunt.Goal{s.Reach(branch.Branch{Site: s.Func.Entry, Outcome: true})}
	for _, check := range s.Func.Ensures {
		for _, way := range contract.Product(s.Requires(), check.Ways) {
			goals = append(goals, s.violate(check, way))
		}
	}
	for _, f := range funcs {
		for _, site := range f.Sites {
			switch site.Kind {
			case branch.Precondition:
				for _, way := range site.Check.Ways {
					goals = append(goals, s.violate(site.Check, way))
				}
			case branch.Bounds, branch.Division, branch.Panic, branch.Overflow, branch.Domain, branch.Assertion:
				goals = append(goals, s.Reach(branch.Branch{Site: site, Outcome: site.Kind != branch.Assertion}))
			}
		}
		for _, b := range f.Branches() {
			goals = append(goals, s.Reach(b))
		}
	}
	return goals
}

// violate returns the goal of getting to a check, and making it fail by one disjunct.
func (s *searcher) violate(check *branch.Check, way []branch.Branch) *hunt.Goal {
	fails := branch.Branch{Site: check.Whole}
	guide, way := s.Probes.Guide(fails), append(slices.Clip(way), fails)
	return &hunt.Goal{Cost: func(t *hunt.Trial) search.Cost {
		switch {
		case s.Witness(fails) != nil && slices.ContainsFunc(s.violations, func(v *Violation) bool { return v.site == check.Whole }):
			return search.Cost{} // one violation of a clause is enough
		case t.At(check.Whole) != nil && (check.Whole.Kind == branch.Precondition || t.Outcome.Failure != mrs.Panicked):
			return t.AllOf(way)
		}
		cost, _ := guide.Cost(t.Trace)
		cost.Level += branch.Lost
		return cost
	}}
}

// Where returns the place of the violation.
func (v *Violation) Where() token.Position {
	switch {
	case v.Kind == Postcondition:
		return v.check.Clause.Pos
	case v.site != nil:
		return v.site.Pos
	}
	return v.Func.Pos
}
