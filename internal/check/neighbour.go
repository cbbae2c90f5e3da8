package check

import (
	"context"
	"slices"
	"sync"

	"github.com/metamorph-go/metamorph/internal/check/kin"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/effects"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A neighbour is a package that holds siblings of another's functions. It is a program
// of its own, since it may import the other. If it cannot be built, it has no siblings.
type neighbour struct {
	kin.Neighbour
	ctx     context.Context
	build   func() // once
	program *harness.Program
}

func newNeighbour(ctx context.Context, of kin.Neighbour, funcs []*load.Func, prog *load.Program) *neighbour {
	n := &neighbour{Neighbour: of, ctx: ctx}
	n.build = sync.OnceFunc(func() {
		at := slices.IndexFunc(prog.Packages, func(p *load.Package) bool { return p.PkgPath == n.Path })
		if at < 0 || n.Tags != "" {
			var err error
			if prog, err = load.Packages(ctx, n.Config(prog.Config), n.Path); err != nil {
				return
			}
			at = 0
		}
		pkg := prog.Packages[at]
		siblings := slices.DeleteFunc(load.Declared(pkg), func(g *load.Func) bool {
			return g.Ignored() || !slices.ContainsFunc(funcs, func(f *load.Func) bool { return n.Ties(f, g) })
		})
		if len(siblings) > 0 {
			n.program, _ = harness.Build(ctx, pkg, siblings, harness.Options{Config: prog.Config, Effects: effects.Analyze(prog.Only(pkg))})
		}
	})
	return n
}

func (n *neighbour) close() error {
	if n.program == nil {
		return nil
	}
	return n.program.Close()
}

// siblingOf returns the sibling of f and the session that calls it, which is nil if there is none.
// Its parameters are taken to play the parts that those of f do.
func (n *neighbour) siblingOf(f *Function) (Sibling, *harness.Session) {
	if !n.Serves(f.Func) {
		return Sibling{}, nil
	}
	if n.build(); n.program == nil {
		return Sibling{}, nil
	}
	own := f.Domain.Entry
	way := slices.Index(entriesOf(f.Package.Program, f.Func), own)
	for _, t := range n.program.Targets {
		if !n.Ties(f.Func, t.Func) || way < 0 || way >= len(t.Entries) || len(t.Entries[way].Leaves) != len(own.Leaves) {
			continue
		}
		e, s := t.Entries[way], n.program.Start(n.ctx)
		subject := &law.Subject{Name: t.Func.Short, Call: s.Callable(e), Params: slices.Clone(f.Domain.Params), Seed: f.Subject.Seed}
		for i, leaf := range e.Leaves {
			subject.Params[i].Name, subject.Params[i].Kind = leaf.Name, leaf.Kind
		}
		return Sibling{kin.Tie{Other: t.Func, Kind: n.Kind, Derived: n.Kind == kin.Variant, Firm: true}, e, subject}, s
	}
	return Sibling{}, nil
}
