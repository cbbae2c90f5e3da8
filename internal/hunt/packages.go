package hunt

import (
	"context"
	"sync/atomic"

	"github.com/metamorph-go/metamorph/internal/contract"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/reach"
)

// A Campaign is the hunts of one command.
type Campaign struct {
	Options
	AllowEffects bool                  // call functions that can reach outside the process
	Progress     func(done, total int) // of one package; it may be nil
}

// Packages calls work for each package of prog that has a function to search,
// with the options that build it. The program must have been loaded with its
// dependencies. A package for which work fails is added to prog.Broken.
func (c Campaign) Packages(ctx context.Context, prog *load.Program, work func(*load.Package, harness.Options) error) error {
	for _, f := range prog.Funcs() {
		if _, err := contract.Of(f); err != nil {
			return err
		}
	}
	h := harness.Options{Config: prog.Config, Text: true}
	if !c.AllowEffects {
		h.Effects = reach.Analyze(prog)
	}
	for _, pkg := range prog.Packages {
		if len(pkg.Funcs) == 0 {
			continue
		}
		if err := work(pkg, h); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			prog.Broken = append(prog.Broken, &load.BrokenError{Path: pkg.PkgPath, Reason: err.Error()})
		}
	}
	return nil
}

// Each is like [Program.Each], and reports progress.
func (c Campaign) Each(ctx context.Context, p *Program, work func(i int, h *Hunt) (skip string)) ([]Skip, error) {
	var done atomic.Int64
	return p.Each(ctx, c.Options, func(i int, h *Hunt) string {
		skip := work(i, h)
		if c.Progress != nil {
			c.Progress(int(done.Add(1)), len(p.Targets))
		}
		return skip
	})
}
