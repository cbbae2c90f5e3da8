package check

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/metamorph-go/metamorph/internal/check/distrib"
	"github.com/metamorph-go/metamorph/internal/check/kin"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// The relatives of a package's functions are their siblings and the other members
// of their distributions, whether or not those were chosen to be checked.
type relatives struct {
	index      kin.Index
	families   []*kin.Family
	neighbours []*neighbour
	reports    map[*load.Func]func() distrib.Report // by member
}

// findRelatives returns the relatives of funcs, and targets with those of them that it lacks.
func findRelatives(pkg *load.Package, funcs, targets []*load.Func) (*relatives, []*load.Func) {
	var declared []*load.Func
	for _, f := range load.Declared(pkg) {
		if f = pkg.Lookup(f.Obj); !f.Ignored() && !f.IsProperty() {
			declared = append(declared, f)
		}
	}
	add := func(f *load.Func) {
		if !slices.Contains(targets, f) {
			targets = append(targets, f)
		}
	}
	r := &relatives{index: kin.NewIndex(slices.DeleteFunc(slices.Clone(declared), func(f *load.Func) bool { return !f.Numeric() }))}
	for _, f := range funcs {
		for _, tie := range r.index.Of(f) {
			add(tie.Other)
		}
	}
	for _, family := range kin.Families(declared) {
		if slices.ContainsFunc(family.Members, func(m kin.Member) bool { return slices.Contains(funcs, m.Func) }) {
			r.families = append(r.families, family)
			for _, m := range family.Members {
				add(m.Func)
			}
		}
	}
	return r, targets
}

// withSweeps returns o with a sweep of each member of a distribution.
func (r *relatives) withSweeps(o harness.Options) harness.Options {
	o.Sweeps = map[*load.Func]int{}
	for _, family := range r.families {
		for _, m := range family.Members {
			o.Sweeps[m.Func] = max(m.Variable, harness.NoInput)
		}
	}
	return o
}

// open readies the relatives to be called. Nothing runs until it is asked for. They must be closed.
func (r *relatives) open(ctx context.Context, p *Package, prog *load.Program) {
	assembly := slices.ContainsFunc(p.Funcs, func(f *load.Func) bool { return f.Decl.Body == nil })
	for _, n := range kin.Neighbours(p.Package.Package, assembly) {
		r.neighbours = append(r.neighbours, newNeighbour(ctx, n, p.Funcs, prog))
	}
	r.examineIn(ctx, p.Program)
}

// examineIn readies each distribution to be examined in a program.
func (r *relatives) examineIn(ctx context.Context, p *harness.Program) {
	r.reports = map[*load.Func]func() distrib.Report{}
	for _, family := range r.families {
		report := sync.OnceValue(func() distrib.Report {
			s := p.Start(ctx) // of its own, so that the result does not depend on which member asks first
			report := distrib.Examine(s, family, func(f *load.Func) []*harness.Entry { return entriesOf(p, f) })
			if s.Close() != nil || s.Refused != nil {
				return distrib.Report{}
			}
			return report
		})
		for _, m := range family.Members {
			r.reports[m.Func] = report
		}
	}
}

func (r *relatives) close() (err error) {
	for _, n := range r.neighbours {
		err = errors.Join(err, n.close())
	}
	return err
}

func entriesOf(p *harness.Program, f *load.Func) []*harness.Entry {
	return p.Targets[slices.IndexFunc(p.Targets, func(t *harness.Target) bool { return t.Func == f })].Entries
}

// Checks reports whether f is among the functions that are checked.
func (p *Package) Checks(f *load.Func) bool {
	return slices.ContainsFunc(p.Functions, func(g *Function) bool { return g.Func == f })
}

// Distribution returns what is wrong with the probability distribution of which f is a member, if it is one.
func (f *Function) Distribution() distrib.Report {
	if report := f.Package.relatives.reports[f.Func]; report != nil {
		return report()
	}
	return distrib.Report{}
}

// A Sibling is a function that ought to agree with another, ready to be called.
type Sibling struct {
	kin.Tie
	Entry   *harness.Entry
	Subject *law.Subject
}

// Siblings calls use with the siblings of f, in its package and in the neighbours of that.
func (f *Function) Siblings(use func([]Sibling)) {
	var all []Sibling
	for _, tie := range f.Package.relatives.index.Of(f.Func) {
		if g := f.Package.callee(tie.Other); g != nil {
			all = append(all, Sibling{tie, g.Domain.Entry, g.Domain.Subject(f.session, f.Subject.Seed)})
		}
	}
	for _, n := range f.Package.relatives.neighbours {
		if sibling, session := n.siblingOf(f); session != nil {
			defer session.Close() //nolint:errcheck // a sibling that cannot be called is not compared
			all = append(all, sibling)
		}
	}
	use(all)
}

// callee returns fn as it is called in the program of p, or nil if it cannot be.
func (p *Package) callee(fn *load.Func) *Function {
	if i := slices.IndexFunc(p.callable, func(g *Function) bool { return g.Func == fn && g.Domain != nil }); i >= 0 {
		return p.callable[i]
	}
	return nil
}

// partners returns the functions with which a relation of the catalogue compares f. Each pair of twins is tried once.
func (f *Function) partners(k law.Kinship) []*Function {
	var found []*Function
	for _, tie := range f.Package.relatives.index.Of(f.Func) {
		twin := slices.Contains([]kin.Kind{kin.Variant, kin.InPlace, kin.Method, kin.Formula}, tie.Kind) && tie.Derived || tie.Kind == kin.Squared && !tie.Derived
		inverse := tie.Kind == kin.Inverse && !tie.Derived && kin.Receiver(f.Func) == kin.Receiver(tie.Other)
		if g := f.Package.callee(tie.Other); g != nil && (k == law.Variant && twin || k == law.Opposite && inverse) {
			found = append(found, g)
		}
	}
	return found
}
