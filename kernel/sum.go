package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

// A rowFunc returns where to put the results for graph i and the lth λ.
// Columns past the end of the row are not wanted.
type rowFunc func(l, i int) []float64

// sum puts the raw kernel of each pair of batches in the rows.
func (s *Set) sum(ctx context.Context, tiles [][2]*batch, lambdas []float64, progress func(done, total int), row rowFunc) error {
	for _, lambda := range lambdas {
		if !(lambda >= 0) || math.IsInf(lambda, 0) {
			return fmt.Errorf("λ must be a finite number, zero or more, not %v", lambda)
		}
	}
	return s.each(ctx, len(tiles), progress, func(w *scratch, t int) error {
		return w.sum(ctx, tiles[t][0], tiles[t][1], lambdas, row)
	})
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// each calls do for 0 to n-1, in parallel.
func (s *Set) each(parent context.Context, n int, progress func(done, total int), do func(w *scratch, i int) error) error {
	var next, done atomic.Int64
	group, ctx := errgroup.WithContext(parent)
	work := func() error {
		w := scratches.Get().(*scratch)
		defer scratches.Put(w)
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if err := do(w, i); err != nil {
				next.Store(int64(n))
				return err
			}
			if progress != nil {
				progress(int(done.Add(1)), n)
			}
		}
		return nil
	}
	for range min(s.options.Jobs, n) - 1 {
		group.Go(work)
	}
	// The caller works too, since waking another thread takes as long as a small job.
	err := work()
	return cmp.Or(group.Wait(), err, parent.Err())
}

// sum puts the raw kernel between the graphs of a and of b in the rows.
func (w *scratch) sum(ctx context.Context, a, b *batch, lambdas []float64, row rowFunc) error {
	width := len(b.graphs)
	size := len(a.graphs) * width
	w.totals = zeroed(w.totals, len(lambdas)*size)
	err := w.walk(ctx, a, b, func(steps int, scores []float64) {
		for l, lambda := range lambdas {
			floats.AddScaled(w.totals[l*size:][:size], math.Pow(lambda, float64(steps)), scores)
		}
	})
	if errors.Is(err, errCrowded) {
		return w.sumHalves(ctx, a, b, lambdas, row)
	} else if err != nil {
		return err
	}
	for l := range lambdas {
		for i := range a.graphs {
			r := row(l, a.first+i)
			r = r[min(b.first, len(r)):min(b.first+width, len(r))]
			copy(r, w.totals[l*size+i*width:])
			if j := slices.IndexFunc(r, func(k float64) bool { return !(k <= math.MaxFloat64) }); j >= 0 {
				return fmt.Errorf("comparing %s with %s: %w", a.graphs[i].name, b.graphs[j].name, ErrOverflow)
			}
		}
	}
	return nil
}

// sumHalves is like sum on smaller batches, which share less, but fit in memory.
func (w *scratch) sumHalves(ctx context.Context, a, b *batch, lambdas []float64, row rowFunc) error {
	if len(a.graphs) == 1 && len(b.graphs) == 1 {
		return fmt.Errorf("%s and %s are too large to compare: more than %d pairs of their nodes match", a.graphs[0].name, b.graphs[0].name, maxPairsAlone)
	}
	columns := b.halves()
	for _, a := range a.halves() {
		for _, b := range columns {
			if err := w.sum(ctx, a, b, lambdas, row); err != nil {
				return err
			}
		}
	}
	return nil
}
