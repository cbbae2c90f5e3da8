// Package hunt searches for the inputs with which a function meets some goals.
//
// [Build] compiles a package with probes. A [Hunt] then belongs to one of its
// functions: it spends a budget on the goals that it is given, and keeps for
// each the nearest call, whichever goal's search came upon it. What the goals
// are is the caller's business.
package hunt

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/branch"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/inputs"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/search"
)

// An Optimiser searches the inputs of a function.
type Optimiser = search.Optimiser[inputs.Input]

// Optimisers returns the methods of search, the default first.
func Optimisers() []Optimiser { return search.Optimisers[inputs.Input]() }

// Options say how to search.
type Options struct {
	Optimiser Optimiser
	Seed      uint64
	Budget    int           // of calls for one function; a long call counts as several
	Timeout   time.Duration // for one function, if not 0; unlike the budget, it makes results vary
	Jobs      int
	Limits    inputs.Limits
}

// A Program is a package compiled with probes.
type Program struct {
	*harness.Program
	Probes *branch.Package
}

// Build compiles some functions of pkg with probes. The program must be closed.
func Build(ctx context.Context, pkg *load.Package, funcs []*load.Func, h harness.Options, b branch.Options) (*Program, error) {
	probes, err := branch.Instrument(pkg, funcs, b)
	if err != nil {
		return nil, err
	}
	program, err := harness.Build(ctx, pkg, funcs, probes.Harness(h))
	if err != nil {
		return nil, err
	}
	return &Program{program, probes}, nil
}

// A Skip is a function that was not searched.
type Skip struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Select returns the functions of pkg that a search may call, and why it leaves out others.
func Select(pkg *load.Package) (funcs []*load.Func, skipped []Skip) {
	for _, f := range pkg.Funcs {
		switch {
		case f.Ignored():
			skipped = append(skipped, Skip{f.Name, "it is marked //metamorph:ignore"})
		case pkg.Name == "main" && f.Short == "main":
		case f.Decl.Body == nil:
			skipped = append(skipped, Skip{f.Name, "its body is not written in Go"})
		default:
			funcs = append(funcs, f)
		}
	}
	return funcs, skipped
}

// Each calls work for each target with a hunt of its own, several at a time.
// It returns the targets that cannot be called, or for which work gave a reason to skip.
func (p *Program) Each(ctx context.Context, o Options, work func(i int, h *Hunt) (skip string)) ([]Skip, error) {
	skipped := make([]Skip, len(p.Targets))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(max(1, o.Jobs))
	for i, target := range p.Targets {
		g.Go(func() error {
			skipped[i] = Skip{target.Func.Name, target.Reason}
			switch {
			case len(target.Entries) == 0:
				return nil
			case p.Probes.Function(target.Func) == nil:
				skipped[i].Reason = "it lies in a file that uses cgo"
				return nil
			}
			session := p.Start(ctx)
			skipped[i].Reason = work(i, p.NewHunt(session, p.Likeliest(session, target, o), o))
			return session.Close()
		})
	}
	err := g.Wait()
	return slices.DeleteFunc(skipped, func(s Skip) bool { return s.Reason == "" }), err
}

// Likeliest returns the way of calling a function that gets furthest into it with random inputs.
func (p *Program) Likeliest(session *harness.Session, target *harness.Target, o Options) *harness.Entry {
	entries := slices.DeleteFunc(slices.Clone(target.Entries), func(e *harness.Entry) bool { return e.Improvised })
	if len(entries) == 0 || !o.Limits.Proper {
		entries = target.Entries
	}
	best, most := entries[0], 0
	for _, e := range entries {
		if len(entries) == 1 {
			break
		}
		h := p.NewHunt(session, e, o)
		if h.Sample(100); len(h.witnesses) > most {
			best, most = e, len(h.witnesses)
		}
	}
	return best
}

// Indirect reports whether it is left to other functions to call f.
func (p *Program) Indirect(f *branch.Function) bool {
	return !f.Ignored() && !slices.ContainsFunc(p.Targets, func(t *harness.Target) bool { return t.Func == f.Func && len(t.Entries) > 0 })
}

// Callees returns f and the functions that it uses, directly or through
// others, as far as within accepts them.
func Callees(f *branch.Function, within func(*branch.Function) bool) []*branch.Function {
	all := []*branch.Function{f}
	for i := 0; i < len(all); i++ {
		for _, callee := range all[i].Callees {
			if !slices.Contains(all, callee) && within(callee) {
				all = append(all, callee)
			}
		}
	}
	return all
}
