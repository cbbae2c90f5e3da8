// Package harness calls the functions of a package, whatever their signatures.
//
// [Build] works out how to make each argument, compiles the package once with
// a table of its functions added through an overlay, and probes the layout of
// its matrix types. An [Entry] is then a function of flat arguments, its
// leaves, each of which is a [law.Value]. A [Session] calls entries in a
// supervised worker process:
//
//	program, err := harness.Build(ctx, pkg, funcs, options)
//	...
//	session := program.Start(ctx)
//	mean := session.Callable(program.Targets[0].Entries[0])
//	outcome := mean([]law.Value{law.Vector(law.Float64, 1, 2, 6)}) // its result is 3
//
// Below it, overlay builds without touching the user's tree, worker is the
// code in the process, and proc and confine start that and keep it from doing harm.
// Which values are worth passing is not this package's concern: domain learns
// which ones a function accepts, and each feature chooses among those.
package harness

import (
	"context"
	"errors"
	"slices"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/harness/overlay"
	"github.com/metamorph-go/metamorph/internal/source/effects"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Program is a package compiled so that its functions can be called.
type Program struct {
	Package *load.Package
	Scope   *gofile.Scope // in which the sources of entries and literals are written
	Targets []*Target
	Objects []*Object // if Options.Objects is set

	workspace *overlay.Workspace
	plan      *planner
	switcher  *slot // of a variant
	setting   []int // the arguments of that
	binary    string
	confined  bool
	greeting  string // what the package prints as it starts
}

// A Target is a function and the ways to call it.
type Target struct {
	Func    *load.Func
	Entries []*Entry // the most promising first
	Reason  string   // why there are none, and what to do about it
}

// Options say how to build a program.
type Options struct {
	Config load.Config
	// Effects keeps functions that reach outside the process from being called.
	// If it is nil, any is called, and the worker is not confined.
	Effects *effects.Analysis
	// Files replaces or adds files of the package, by base name.
	Files map[string][]byte
	// Probes, if set, allows Session.Probe.
	Probes *Probes
	// Sweeps allows Session.Sweep for some functions, each over its input at an index of [load.Inputs].
	Sweeps map[*load.Func]int
	// Unguarded leaves it to the caller to obey //metamorph:requires.
	Unguarded bool
	// Varied is for a search. It also fills strings in structs and slices, and nested structs
	// of integers, which otherwise stay empty, and offers every implementation of a matrix interface.
	Varied bool
	// Objects adds the types with state of which a function is a method or a constructor, for Session.Run.
	Objects bool
	// Outside makes arguments only as a caller in another package could, and lets a session ask results what they show to one.
	Outside bool
	// Unoptimised makes the package quicker to compile, and slower to run.
	Unoptimised bool
}

// Build compiles a harness for some functions of pkg. The program must be closed.
func Build(ctx context.Context, pkg *load.Package, funcs []*load.Func, o Options) (*Program, error) {
	p, err := Plan(pkg, funcs, o)
	if err == nil {
		err = p.Compile(ctx)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Plan is the first half of [Build]. It works out how to call each function, and compiles nothing.
func Plan(pkg *load.Package, funcs []*load.Func, o Options) (*Program, error) {
	if err := pkg.Runnable(); err != nil {
		return nil, err
	}
	plan, err := newPlanner(pkg, o)
	if err != nil {
		return nil, err
	}
	p := &Program{Package: pkg, Scope: plan.scope, plan: plan, confined: o.Effects != nil}
	for _, f := range funcs {
		target, err := plan.target(f)
		if err != nil {
			return nil, err
		}
		p.Targets = append(p.Targets, target)
	}
	if o.Objects {
		p.Objects = plan.objects(funcs)
	}
	return p, nil
}

// Compile is the second half of [Build]. If it succeeds, the program must be closed.
func (p *Program) Compile(ctx context.Context) (err error) {
	if p.workspace, err = overlay.New(ctx, p.plan.options.Config, p.Package); err != nil {
		return err
	}
	if err := p.build(ctx); err != nil {
		return errors.Join(err, p.Close())
	}
	return nil
}

// Close removes the program.
func (p *Program) Close() error {
	if p.plan = nil; p.workspace == nil { // the plan is large
		return nil
	}
	return p.workspace.Close()
}

func (p *Program) build(ctx context.Context) error {
	plan := p.plan
	if len(p.Objects) == 0 && !slices.ContainsFunc(p.Targets, func(t *Target) bool { return t.Entries != nil }) {
		return nil // not even its initialisers need run
	}
	if plan.options.Outside {
		p.addObservers(plan)
	}
	if err := p.compile(ctx, plan, "worker.exe"); err != nil {
		return err
	}

	s := p.Start(ctx)
	s.running()
	if err := s.Close(); err != nil {
		return err
	}
	p.greeting = s.Printed

	s = p.Start(ctx)
	s.Lives = 8
	for _, t := range plan.matrices {
		t.probe(s)
	}
	for _, object := range p.Objects {
		object.resolve(plan)
	}
	for _, target := range p.Targets {
		target.Entries = slices.DeleteFunc(target.Entries, func(e *Entry) bool {
			reason := e.resolve(plan)
			if reason != "" && target.Reason == "" {
				target.Reason = reason
			}
			return reason != ""
		})
	}
	return s.Close()
}
