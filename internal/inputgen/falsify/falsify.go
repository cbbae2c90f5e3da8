// Package falsify searches for inputs that break a contract or an assertion,
// or that make a function panic.
package falsify

import (
	"context"
	"errors"
	"go/token"
	"go/types"
	"slices"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/inputgen/branch"
	"github.com/metamorph-go/metamorph/internal/inputgen/contract"
	"github.com/metamorph-go/metamorph/internal/inputgen/explore"
	"github.com/metamorph-go/metamorph/internal/inputgen/inputs"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Options say what counts as a violation.
type Options struct {
	explore.Campaign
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

// Kinds lists them. //metamorph:ignore takes their names.
var Kinds = []Kind{Postcondition, Assertion, Panic, Precondition}

// A Violation is a call that does wrong.
type Violation struct {
	fault
	Func     *load.Func // that was called
	Entry    *harness.Entry
	Args     []law.Value
	Observed law.Observation

	contract *contract.Contract
}

// A Package is the results for one package.
type Package struct {
	*load.Package
	Violations []*Violation
	Searched   []*load.Func
	explore.Account

	scope *gofile.Scope
}

// Run searches the functions of prog, which must have been loaded with its dependencies.
func Run(ctx context.Context, prog *load.Program, o Options) ([]*Package, error) {
	if o.Limits = (inputs.Limits{Proper: true}); !o.Extreme {
		o.Limits.Largest = Largest
	}
	o.Terse = !o.NaN
	var packages []*Package
	err := o.Packages(ctx, prog, func(c explore.Campaign, pkg *load.Package, h harness.Options) (err error) {
		funcs, account := explore.Select(pkg)
		if prog.Config.Func == nil {
			funcs = withoutHelpers(pkg, funcs)
		}
		program, err := explore.Build(ctx, pkg, funcs, h, branch.Options{Hazards: true, Overflow: o.Overflow, NaN: o.NaN})
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, program.Close()) }()
		results, more, err := explore.Each(ctx, c, program, func(h *explore.Search) (result, string) { return o.search(h, program) })
		if err != nil {
			return err
		}
		account.Add(more)
		p := &Package{Package: pkg, Account: account, scope: program.Scope}
		p.gather(results)
		packages = append(packages, p)
		return nil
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

// gather takes in the results. A fault is shown once, and through its own function if that can show it.
func (p *Package) gather(results []result) {
	place := map[identity]int{}
	for _, r := range results {
		p.Searched = append(p.Searched, r.fn)
		for _, v := range r.violations {
			if i, seen := place[v.identity()]; !seen {
				place[v.identity()], p.Violations = len(p.Violations), append(p.Violations, v)
			} else if v.site.Func.Func == r.fn {
				p.Violations[i] = v
			}
		}
	}
	slices.SortStableFunc(p.Violations, func(a, b *Violation) int { return int(a.Func.Decl.Pos() - b.Func.Decl.Pos()) })
}

// Owner returns the function in which the violation lies, which Func is or calls.
func (v *Violation) Owner() *load.Func { return v.site.Func.Func }

// Where returns the place of the violation.
func (v *Violation) Where() token.Position {
	if v.Kind == Postcondition {
		return v.check.Clause.Pos
	}
	return v.site.Pos
}
