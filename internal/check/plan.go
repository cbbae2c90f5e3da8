package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/kin"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/source/effects"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Plan is a package whose calls have been worked out, and none made.
type Plan struct {
	*load.Package
	Funcs   []*load.Func // that are to be checked
	Effects *effects.Analysis

	program    *harness.Program // nil if there are no Funcs
	relatives  *relatives
	directives map[*load.Func]Directives
	examples   *exampleFinder
	recalled   map[*load.Func]Standing
	learned    map[*load.Func]bool // those whose domains are needed
	err        error
}

// prepare plans a package, and compiles what is needed of it. The plan must be closed.
func (r *runner) prepare(ctx context.Context, pkg *load.Package) *Plan {
	p := &Plan{Package: pkg, directives: r.directives, learned: map[*load.Func]bool{}}
	for _, f := range pkg.Funcs {
		if f.Numeric() && !f.Ignored() && !f.IsProperty() {
			p.Funcs = append(p.Funcs, f)
		}
	}
	if p.Funcs == nil {
		return p
	}
	// Only what it imports can run, whatever else is checked beside it.
	p.Effects = effects.Analyze(r.program.Only(pkg))
	o := harness.Options{Config: r.program.Config, Effects: p.Effects}
	var targets []*load.Func
	p.relatives, targets = findRelatives(pkg, p.Funcs, p.withPartners())
	whole := p.relatives.withSweeps(o)
	whole.Objects = r.Objects
	if p.program, p.err = harness.Plan(pkg, targets, whole); p.err != nil {
		return p
	}
	if r.Recall != nil {
		p.recalled = r.Recall(p)
	}
	p.narrow()
	p.examples = newExampleFinder(ctx, pkg, slices.DeleteFunc(slices.Clone(p.Funcs), func(f *load.Func) bool {
		return !p.learned[f] || r.Terse && !p.usesExamples(f)
	}), o, r.Seed)
	p.err = p.program.Compile(ctx)
	// A tree's own tools, such as generators, may start only where they are meant to run.
	if failure, ok := errors.AsType[*harness.StartError](p.err); ok && pkg.Name == "main" {
		p.err, p.learned, p.recalled = nil, nil, map[*load.Func]Standing{}
		for _, f := range p.Funcs {
			p.recalled[f] = Standing{Skipped: failure.Error()}
		}
	}
	return p
}

func (p *Plan) close() error {
	if p.examples != nil {
		p.examples.close()
	}
	if p.program == nil {
		return nil
	}
	return p.program.Close()
}

// withPartners returns the functions, followed by the further ones that their claims name.
func (p *Plan) withPartners() []*load.Func {
	all := slices.Clone(p.Funcs)
	for _, f := range p.Funcs {
		for _, claim := range p.directives[f].Holds {
			for _, partner := range claim.partners {
				if !partner.Ignored() && !slices.ContainsFunc(all, func(g *load.Func) bool { return g.Obj == partner.Obj }) {
					all = append(all, partner)
				}
			}
		}
	}
	return all
}

// narrow drops the calls that only recalled functions would need.
func (p *Plan) narrow() {
	fresh, called := map[*load.Func]bool{}, map[*load.Func]bool{}
	for _, f := range p.Funcs {
		if _, known := p.recalled[f]; known {
			continue
		}
		fresh[f] = true
		for _, g := range append(p.partners(f), f) {
			p.learned[g], called[g] = true, true
		}
		for _, g := range p.members(f) {
			called[g] = true
		}
	}
	p.program.Keep(func(f *load.Func) bool { return called[f] }, func(f *load.Func) bool { return fresh[f] })
}

// usesExamples reports whether a rare input of f can be a finding. One that only its own
// package can pass is none, unless a directive or a sibling says what to expect of it.
func (p *Plan) usesExamples(f *load.Func) bool {
	return exported(f) || p.directives[f].Holds != nil || p.relatives.index.Of(f) != nil
}

// partners returns the functions with which f is compared.
func (p *Plan) partners(f *load.Func) (partners []*load.Func) {
	for _, tie := range p.relatives.index.Of(f) {
		partners = append(partners, tie.Other)
	}
	for _, claim := range p.directives[f].Holds {
		for _, partner := range claim.partners {
			if i := slices.IndexFunc(p.program.Targets, func(t *harness.Target) bool { return t.Func.Obj == partner.Obj }); i >= 0 {
				partners = append(partners, p.program.Targets[i].Func)
			}
		}
	}
	return partners
}

// members returns the functions of the probability distributions that f belongs to.
func (p *Plan) members(f *load.Func) (members []*load.Func) {
	for _, family := range p.relatives.families {
		if slices.ContainsFunc(family.Members, func(m kin.Member) bool { return m.Func == f }) {
			for _, m := range family.Members {
				members = append(members, m.Func)
			}
		}
	}
	return members
}

// A Part is something on which the results for a function rest: itself, another
// function that its check calls, or a type on which its check runs sequences of calls.
type Part struct {
	Funcs  []*load.Func
	Source string // through which they are called, with the values that they may be given
}

// Parts returns the parts of each function. Two functions may share one.
func (p *Plan) Parts() map[*load.Func][]*Part {
	own := map[*load.Func]*Part{}
	for i, t := range p.program.Targets {
		source := fmt.Sprintln(i < len(p.Funcs), t.Describe())
		for _, tie := range p.relatives.index.Of(t.Func) {
			source += fmt.Sprintln(tie.Other.Short, tie.Kind, tie.Derived, tie.Firm)
		}
		own[t.Func] = &Part{[]*load.Func{t.Func}, source}
	}
	parts := map[*load.Func][]*Part{}
	for _, f := range p.Funcs {
		for _, g := range slices.Concat([]*load.Func{f}, p.partners(f), p.members(f)) {
			parts[f] = append(parts[f], own[g])
		}
	}
	for _, o := range p.program.Objects {
		// Which of its functions reports a fault depends on which of them can be checked.
		object := &Part{Source: o.Describe()}
		for _, op := range o.Operations {
			if op.Func != nil && !slices.Contains(object.Funcs, op.Func) {
				if object.Funcs = append(object.Funcs, op.Func); own[op.Func] != nil {
					object.Source += own[op.Func].Source
				}
			}
		}
		for _, f := range object.Funcs {
			parts[f] = append(parts[f], object)
		}
	}
	return parts
}

// Shared returns the source that all the functions rest on, and reports whether they rest on a test file too.
func (p *Plan) Shared() (source string, usesTests bool) { return p.program.DescribeTypes() }
