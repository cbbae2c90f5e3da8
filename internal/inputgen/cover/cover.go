// Package cover searches for a few inputs that take every branch of a function.
package cover

import (
	"context"
	"errors"
	"go/token"
	"slices"
	"time"

	"github.com/metamorph-go/metamorph/internal/emit/casefile"
	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/inputgen/branch"
	"github.com/metamorph-go/metamorph/internal/inputgen/explore"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Options say what to reach.
type Options struct {
	explore.Campaign
	Boundary bool  // also pull inputs onto the boundary of each comparison
	Path     *Path // if set, reach this and not every branch
}

// A Package is the results for one package.
type Package struct {
	*load.Package
	Functions []*Function
	explore.Account

	scope *gofile.Scope
	path  *Path
}

// A Function is the results of calling one function.
type Function struct {
	*load.Func
	Targets []*Target
	Tables  []Table  // one for each way of calling it that was needed
	Unbuilt []string // the parameters that could not be varied
	Calls   int
}

// A Table is calls that are made in one way. None can be left out.
type Table struct {
	Entry *harness.Entry
	Cases []casefile.Case
}

// A Target is a branch or a path.
type Target struct {
	Pos     token.Position
	Text    string
	Reached bool
	Elapsed time.Duration // until it was reached

	// If it was not reached:
	Nearest  string  // the nearest call, as source
	Obstacle string  // the turn that this call missed, if one is known
	Distance float64 // by how much
	Behind   bool    // it lies behind another target that was not reached

	own bool // it lies in the function that was called
}

// Run searches the functions of prog, which must have been loaded with its dependencies.
func Run(ctx context.Context, prog *load.Program, o Options) ([]*Package, error) {
	var marks branch.Options
	if o.Path != nil {
		if err := o.Path.resolve(prog); err != nil {
			return nil, err
		}
		marks.Mark = o.Path.marks
	}
	o.Terse = true
	var packages []*Package
	err := o.Packages(ctx, prog, func(c explore.Campaign, pkg *load.Package, h harness.Options) (err error) {
		funcs, account := explore.Select(pkg)
		if o.Path != nil {
			if pkg != o.Path.owner.Pkg {
				return nil
			}
			if account = (explore.Account{}); prog.Config.Func == nil {
				funcs = []*load.Func{o.Path.owner}
			}
		}
		program, err := explore.Build(ctx, pkg, funcs, h, marks)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, program.Close()) }()
		result, err := Search(ctx, program, Options{c, o.Boundary, o.Path})
		if err != nil {
			return err
		}
		account.Add(result.Account)
		result.Account, packages = account, append(packages, result)
		return nil
	})
	return packages, err
}

// Search searches the functions of a program that is built already.
func Search(ctx context.Context, program *explore.Program, o Options) (*Package, error) {
	functions, account, err := explore.Each(ctx, o.Campaign, program, func(h *explore.Search) (*Function, string) {
		if o.Path != nil {
			return o.followPath(h)
		}
		return o.takeBranches(h, Branches(program, h.Func))
	})
	if err != nil {
		return nil, err
	}
	if o.Path == nil {
		listOnce(functions)
	}
	return &Package{Package: program.Package, Functions: functions, Account: account, scope: program.Scope, path: o.Path}, nil
}

// Branches returns the branches that are searched for through f: its own, and those of
// the functions that it uses that are unexported and not called directly, or are starved.
func Branches(program *explore.Program, f *branch.Function) []branch.Branch {
	var all []branch.Branch
	within := func(g *branch.Function) bool {
		return !g.Obj.Exported() && program.Indirect(g) || program.TakesOnlyNil(g)
	}
	for _, g := range explore.Callees(f, within) {
		all = append(all, g.Branches()...)
	}
	return all
}

// listOnce leaves each branch with one function: its own if that was
// called, or else a caller, and one that reached it if any did.
func listOnce(functions []*Function) {
	type key struct {
		pos  token.Position
		text string
	}
	chosen, reached := map[key]*Target{}, map[key]bool{}
	for _, f := range functions {
		for _, t := range f.Targets {
			k := key{t.Pos, t.Text}
			if old := chosen[k]; old == nil || t.own || !old.own && t.Reached && !old.Reached {
				chosen[k] = t
			}
			reached[k] = reached[k] || t.Reached
		}
	}
	for k, t := range chosen {
		t.Reached = reached[k]
	}
	for _, f := range functions {
		f.Targets = slices.DeleteFunc(f.Targets, func(t *Target) bool { return chosen[key{t.Pos, t.Text}] != t })
	}
}

// Reached counts the targets that were reached.
func (f *Function) Reached() int {
	n := 0
	for _, t := range f.Targets {
		if t.Reached {
			n++
		}
	}
	return n
}
