// Package check runs the catalogue of relations against the functions of a program.
//
// For each package, [Run] builds a harness, learns which inputs each function accepts, and tries
// every law that applies. Given
//
//	//metamorph:holds twin(exact.Sum)
//	func Sum(xs []float64) float64
//
// it finds that scale holds with degree 1 and that negate-one is violated, and it compares
// Sum with the function of the other package. Each [Function] has a verdict on every law.
//
// It does not say which violations are faults, which is for package rules, nor which
// laws are worth a test, which is for package testgen. What a relation means stands on
// its declaration in package law.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/check/precision/interp"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/effects"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Options say how to check.
type Options struct {
	Seed     uint64
	Jobs     int
	Shrink   bool // shrink counterexamples
	OnDemand bool // run only the relations that Inspect asks for
	Terse    bool // leave out what cannot change a finding, such as why a rule held back
	Objects  bool // let Inspect ask for the laws of types
	Progress func(done, total int)

	// Inspect, if set, is called for each checked function while it can still be called.
	Inspect func(f *Function)
	// Refused, if set, is called likewise for each function that accepted no input, with a guess
	// for its domain. If it reports true, the function counts as checked, and has no verdicts.
	Refused func(f *Function) bool
	// Finish, if set, is called for each package after those, while its program is still open.
	Finish func(p *Package)
}

// A Package is the results for one package.
type Package struct {
	*load.Package
	Program   *harness.Program // closed; nil if the package has no numeric function
	Functions []*Function
	Skipped   []load.Skip

	// Interpreter returns the package as its arithmetic can be watched. It is nil once the package is checked.
	Interpreter func() *interp.Program

	relatives *relatives
	objects   []*objectCheck
	callable  []*Function // with the partners from other packages
}

// A Function is the results for one function.
type Function struct {
	*load.Func
	Package    *Package // in whose program it is called
	Domain     *domain.Domain
	Subject    *law.Subject
	Directives Directives
	Partners   map[*law.Subject]*Function
	Suspects   []Suspect
	Notes      []string // on calls that hung, crashed or printed

	session  *harness.Session // nil once it can no longer be called
	verdicts map[*law.Relation][]law.Verdict
	previews map[*law.Relation][]law.Verdict
	decided  bool
	refusal  error // why it is skipped
}

// Run checks the numeric functions of prog, which must have been loaded with
// its dependencies. A package that cannot be built is added to prog.Broken.
func Run(ctx context.Context, prog *load.Program, o Options) ([]*Package, error) {
	r := runner{Options: o, program: prog, directives: map[*load.Func]Directives{}, harness: harness.Options{Config: prog.Config, Effects: effects.Analyze(prog), Objects: o.Objects}}
	for _, f := range prog.Funcs() {
		var err error
		if r.directives[f], err = parseDirectives(f); err != nil {
			return nil, err
		}
		if f.Numeric() && !f.IsProperty() {
			r.total++
		}
	}
	var packages []*Package
	for _, pkg := range prog.Packages {
		result, err := r.checkPackage(ctx, pkg)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			prog.Broken = append(prog.Broken, load.Skip{Name: pkg.PkgPath, Reason: err.Error()})
			continue
		}
		packages = append(packages, result)
	}
	return packages, nil
}

type runner struct {
	Options
	program    *load.Program
	harness    harness.Options
	directives map[*load.Func]Directives
	total      int
	done       atomic.Int64
}

func (r *runner) step() {
	if done := r.done.Add(1); r.Progress != nil {
		r.Progress(int(done), r.total)
	}
}

func (r *runner) checkPackage(ctx context.Context, pkg *load.Package) (_ *Package, err error) {
	result := &Package{Package: pkg}
	var funcs []*load.Func
	for _, f := range pkg.Funcs {
		if f.Numeric() && f.Ignored() {
			result.Skipped = append(result.Skipped, load.Skip{Name: f.Name, Reason: "it is marked //metamorph:ignore"})
			r.step()
		} else if f.Numeric() && !f.IsProperty() {
			funcs = append(funcs, f)
		}
	}
	if funcs == nil {
		return result, nil
	}
	examples := r.newExampleFinder(ctx, pkg, funcs)
	defer examples.close()
	var targets []*load.Func
	result.relatives, targets = findRelatives(pkg, funcs, r.withPartners(funcs))
	if result.Program, err = harness.Build(ctx, pkg, targets, result.relatives.withSweeps(r.harness)); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, result.Program.Close()) }()
	result.objects = objectChecks(ctx, result.Program, r.Seed)
	defer func() {
		for _, c := range result.objects {
			err = errors.Join(err, c.err)
		}
	}()

	result.Interpreter = sync.OnceValue(func() *interp.Program { return interp.NewProgram(pkg) })
	defer func() { result.Interpreter = nil }() // it is large

	// Every domain is learned first, since a function's partner needs one too.
	functions := make([]*Function, len(targets))
	err = r.each(ctx, result.Program, len(targets), func(i int, s *harness.Session) *Function {
		f := &Function{Func: targets[i], Package: result, Directives: r.directives[targets[i]]}
		if f.Domain, f.refusal = domain.Learn(s, result.Program.Targets[i]); f.refusal == nil && len(s.Deaths) == 0 && i < len(funcs) {
			if !r.Terse || f.usesExamples() {
				f.Domain.Examples, f.Suspects = examples.find(ctx, i, f.Domain)
			}
			f.Domain.Examples = append(f.Domain.Examples, testedExamples(f.Domain)...)
		}
		if f.refusal != nil && s.Lives == 0 { // it had to be killed, and another look would take as long
			f.refusal = errors.New(f.refusal.Error())
		}
		functions[i] = f
		return f
	})
	if err != nil {
		return nil, err
	}
	result.Functions, result.callable = functions[:len(funcs)], functions
	result.skipRefused()
	atFault, err := r.inspectRefused(ctx, result, functions[:len(funcs)])
	if err != nil {
		return nil, err
	}
	result.relatives.open(ctx, result, r.program, r.harness)
	defer func() { err = errors.Join(err, result.relatives.close()) }()
	err = r.each(ctx, result.Program, len(funcs), func(i int, s *harness.Session) *Function {
		defer r.step()
		if f := functions[i]; f.refusal == nil {
			s.Lives, f.session, f.Subject = 4, s, f.Domain.Subject(s, r.Seed)
			if f.verdicts = map[*law.Relation][]law.Verdict{}; r.Inspect != nil {
				r.Inspect(f) // first, so that what it finds does not depend on the other options
			}
			f.Revive()
			f.conclude(r.Options)
		}
		return functions[i]
	})
	result.skipRefused() // a call may have been refused an effect
	result.restore(atFault)
	if err == nil && r.Finish != nil {
		r.Finish(result)
	}
	return result, err
}

// skipRefused moves the functions that cannot be checked to Skipped.
func (p *Package) skipRefused() {
	p.Functions = slices.DeleteFunc(slices.Clone(p.Functions), func(f *Function) bool {
		if f.refusal != nil {
			p.Skipped = append(p.Skipped, load.Skip{Name: f.Name, Reason: f.refusal.Error()})
		}
		return f.refusal != nil
	})
}

// withPartners returns funcs, followed by the further functions that their claims name.
func (r *runner) withPartners(funcs []*load.Func) []*load.Func {
	all := slices.Clone(funcs)
	for _, f := range funcs {
		for _, claim := range r.directives[f].Holds {
			for _, partner := range claim.partners {
				if !partner.Ignored() && !slices.ContainsFunc(all, func(g *load.Func) bool { return g.Obj == partner.Obj }) {
					all = append(all, partner)
				}
			}
		}
	}
	return all
}

// each calls work for the first n targets of a program, each with a session of its own.
func (r *runner) each(ctx context.Context, p *harness.Program, n int, work func(i int, s *harness.Session) *Function) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(max(1, r.Jobs))
	for i := range n {
		g.Go(func() error {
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
