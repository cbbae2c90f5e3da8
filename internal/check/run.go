package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/check/precision/interp"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Run checks the numeric functions of prog, which must have been loaded with
// its dependencies. A package that cannot be built is added to prog.Broken.
func Run(ctx context.Context, prog *load.Program, o Options) ([]*Package, error) {
	r := runner{Options: o, program: prog, directives: map[*load.Func]Directives{}, jobs: make(chan struct{}, max(1, o.Jobs))}
	for _, f := range prog.Funcs() {
		var err error
		if r.directives[f], err = parseDirectives(f); err != nil {
			return nil, err
		}
		if f.Numeric() && !f.IsProperty() {
			r.total++
		}
	}
	// The next packages are compiled while one is run, so that no core waits for either.
	plans := make(chan *Plan, 1)
	go func() {
		defer close(plans)
		for _, pkg := range prog.Packages {
			if ctx.Err() == nil {
				plans <- r.prepare(ctx, pkg)
			}
		}
	}()
	// Packages overlap, so that the last slow function of one leaves no core idle. They still finish in order.
	var packages []*Package
	var running errgroup.Group
	running.SetLimit(min(cap(r.jobs)+1, maxOverlap))
	last := make(chan struct{})
	close(last)
	for plan := range plans {
		previous, done := last, make(chan struct{})
		last = done
		running.Go(func() error {
			defer close(done)
			result, err := r.checkPackage(ctx, plan, previous)
			err = errors.Join(err, plan.close())
			if <-previous; err != nil {
				prog.Broken = append(prog.Broken, load.Skip{Name: plan.PkgPath, Reason: err.Error()})
			} else {
				packages = append(packages, result)
			}
			return nil
		})
	}
	if <-last; ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return packages, nil
}

// maxOverlap is how many packages are run at a time. Each holds its interpreter in memory.
const maxOverlap = 3

type runner struct {
	Options
	program    *load.Program
	directives map[*load.Func]Directives
	jobs       chan struct{} // holds a token for each function that is being run
	total      int
	done       atomic.Int64
}

func (r *runner) step() {
	if done := r.done.Add(1); r.Progress != nil {
		r.Progress(int(done), r.total)
	}
}

// checkPackage runs a plan. It finishes the package once the previous one is done.
func (r *runner) checkPackage(ctx context.Context, plan *Plan, previous <-chan struct{}) (_ *Package, err error) {
	if err := cmp.Or(plan.err, ctx.Err()); err != nil {
		return nil, err
	}
	result := &Package{Package: plan.Package, Program: plan.program, Standings: map[*load.Func]Standing{}, relatives: plan.relatives}
	for _, f := range plan.Package.Funcs {
		if f.Numeric() && f.Ignored() {
			result.skip(f, "it is marked //metamorph:ignore")
			r.step()
		}
	}
	if plan.program != nil {
		result.Interpreter = sync.OnceValue(func() *interp.Program { return interp.NewProgram(plan.Package) })
		defer func() { result.Interpreter = nil }() // it is large
		result.objects = objectChecks(ctx, plan.program, r.Seed)
		result.relatives.open(ctx, result, r.program)
		defer func() {
			err = errors.Join(err, result.relatives.close())
			for _, c := range result.objects {
				err = errors.Join(err, c.err)
			}
		}()
		if err := r.checkFunctions(ctx, plan, result); err != nil {
			return nil, err
		}
	}
	if <-previous; r.Finish != nil {
		r.Finish(result)
	}
	return result, nil
}

func (r *runner) checkFunctions(ctx context.Context, plan *Plan, result *Package) error {
	// Every domain is learned first, since a function's partner needs one too.
	for _, t := range plan.program.Targets {
		result.callable = append(result.callable, &Function{Func: t.Func, Package: result, Directives: r.directives[t.Func]})
	}
	functions := result.callable[:len(plan.Funcs)]
	err := r.each(ctx, plan.program, len(result.callable), func(i int, s *harness.Session) *Function {
		f := result.callable[i]
		if plan.learned[f.Func] {
			f.learn(ctx, s, plan.program.Targets[i], plan.examples, i < len(functions))
		}
		return f
	})
	if err != nil {
		return err
	}
	for _, f := range functions {
		standing, known := plan.recalled[f.Func]
		if f.Recalled = known; !known {
			standing = Standing{Learned: f.refusal == nil}
		}
		if result.Standings[f.Func] = standing; standing.Learned {
			result.Functions = append(result.Functions, f)
		}
	}
	atFault, err := r.inspectRefused(ctx, result, functions)
	if err != nil {
		return err
	}
	err = r.each(ctx, plan.program, len(functions), func(i int, s *harness.Session) *Function {
		defer r.step()
		if f := functions[i]; f.refusal == nil && !f.Recalled {
			r.checkFunction(f, s)
		}
		return functions[i]
	})
	result.Functions = nil
	for _, f := range functions {
		reason := result.Standings[f.Func].Skipped
		if f = cmp.Or(atFault[f.Func], f); !f.Recalled && f.refusal != nil { // a call may have been refused an effect
			reason = f.refusal.Error()
		}
		if reason == "" {
			result.Functions = append(result.Functions, f)
		} else {
			result.skip(f.Func, reason)
		}
	}
	return err
}

func (p *Package) skip(f *load.Func, reason string) {
	p.Skipped = append(p.Skipped, load.Skip{Name: f.Name, Reason: reason})
	p.Standings[f] = Standing{p.Standings[f].Learned, reason}
}

// learn finds the inputs that f accepts and, if it is chosen to be checked, those that reach its rare branches.
func (f *Function) learn(ctx context.Context, s *harness.Session, t *harness.Target, examples *exampleFinder, chosen bool) {
	s.Patience = min(1, f.patience())
	if f.Domain, f.refusal = domain.Learn(s, t); f.refusal == nil && len(s.Deaths) == 0 && chosen {
		f.Domain.Examples, f.Suspects = examples.find(ctx, f.Domain)
		f.Domain.Examples = append(f.Domain.Examples, testedExamples(f.Domain)...)
	}
	if f.refusal != nil && s.Lives == 0 { // it had to be killed, and another look would take as long
		f.refusal = errors.New(f.refusal.Error())
	}
}

// patience returns how many calls of f that never return are waited for. If it is not exported, that is no finding.
func (f *Function) patience() int {
	if exported(f.Func) {
		return math.MaxInt
	}
	return 0
}

func exported(f *load.Func) bool { return f.Obj.Exported() || f.Pkg.Name == "main" }

func (r *runner) checkFunction(f *Function, s *harness.Session) {
	s.Lives, s.Patience = 4, f.patience()
	f.session, f.Subject, f.verdicts = s, f.Domain.Subject(s, r.Seed), map[*law.Relation][]law.Verdict{}
	if r.Inspect != nil {
		r.Inspect(f) // first, so that what it finds does not depend on the other options
	}
	f.Revive()
	f.conclude(r.Options)
}

// each calls work for the first n targets of a program, each with a session of its own.
func (r *runner) each(ctx context.Context, p *harness.Program, n int, work func(i int, s *harness.Session) *Function) error {
	g, ctx := errgroup.WithContext(ctx)
	for i := range n {
		r.jobs <- struct{}{}
		g.Go(func() error {
			defer func() { <-r.jobs }()
			s := p.Start(ctx)
			f := work(i, s)
			err := s.Close()
			f.noteFailures(s)
			f.refusal = cmp.Or(s.Refused, f.refusal)
			return err
		})
	}
	return g.Wait()
}

func (f *Function) noteFailures(s *harness.Session) {
	if f.Domain == nil {
		return
	}
	note := func(kind, text string) {
		for _, old := range f.Notes {
			if strings.Contains(old, kind) {
				return
			}
		}
		f.Notes = append(f.Notes, text)
	}
	for _, death := range s.Deaths {
		note(death.Outcome.Message, death.Entry.Sketch(death.Args)+" "+death.Outcome.Message)
	}
	if s.Printed != "" {
		line, _, _ := strings.Cut(strings.TrimSpace(s.Printed), "\n")
		note(printsNote, fmt.Sprintf("%s, such as %.60q", printsNote, line))
	}
}

const printsNote = "it prints"
