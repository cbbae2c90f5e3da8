// Package predict learns which metamorphic relations a function should satisfy.
//
// A [Dataset] holds graphs of functions, labelled with the relations that hold.
// [Train] makes a [Model] of it by some [Method], with one support vector machine
// for each relation, and [Evaluate] measures that method under a [Protocol].
// [Model.Packages] predicts the relations of Go code, and runs none of it.
//
// The approach is that of "Predicting Metamorphic Relation for Matrix
// Calculation Programs", which the package calls the paper.
package predict

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/facts"
	"github.com/metamorph-go/metamorph/internal/views"
	"github.com/metamorph-go/metamorph/kernel"
)

// A Method is a family of kernels and costs. Training chooses one of each,
// for each relation, from the training data alone.
type Method struct {
	Name, Doc string

	// A kernel is a power of the weighted sum of the normalised random-walk
	// kernels of the views, all with one λ. Each mix has a weight for each view.
	views   []*views.View
	mixes   []mix
	lambdas []float64
	length  int // steps in the longest walk
	power   int // above 1, it rewards being alike in several views at once

	costs    []float64 // C of the support vector machine, rising
	balanced bool      // weigh a rare class as much as a common one, and near-copies less
}

// A mix is some weights for views, which sum to 1.
type mix struct {
	name    string
	weights []float64
}

// A Setting is one of the choices that a Method allows.
type Setting struct {
	Variant string    `json:"variant,omitempty"` // the name of the mix
	Mix     []float64 `json:"mix"`
	Lambda  float64   `json:"lambda"`
	Cost    float64   `json:"cost"`
}

// Kernel names the kernel of s: its variant, or its λ if the method has no variants.
func (s Setting) Kernel() string { return cmp.Or(s.Variant, fmt.Sprint("λ = ", s.Lambda)) }

// Options say how to run. The zero value is ready to use.
type Options struct {
	Seed     uint64                // of the folds
	Jobs     int                   // goroutines; 0 for one a core. The result does not depend on it
	Explain  bool                  // predictions name similar functions, and the lines that weighed most
	Progress func(done, total int) // if set, called from any goroutine
}

// each calls do for 0 to n-1, in parallel.
func (o Options) each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	if o.Jobs <= 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(o.Jobs)
	for i := range n {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			err := do(ctx, i)
			if o.Progress != nil {
				o.Progress(int(done.Add(1)), n)
			}
			return err
		})
	}
	return group.Wait()
}

// view returns the views of graphs, by view and graph.
func view(ctx context.Context, list []*views.View, graphs []*cfg.Graph, a *facts.Analyzer) ([][]*cfg.Graph, error) {
	viewed := make([][]*cfg.Graph, len(list))
	for _, g := range graphs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s := views.NewSubject(g, a)
		for v, view := range list {
			viewed[v] = append(viewed[v], view.Of(s))
		}
	}
	return viewed, nil
}

// blend sets dst to a power of the weighted sum of the similarities in each view.
func blend(dst, weights []float64, power int, similarities func(view int) []float64) {
	clear(dst)
	for v, w := range weights {
		if w != 0 {
			floats.AddScaled(dst, w, similarities(v))
		}
	}
	for i, s := range dst {
		for range power - 1 {
			dst[i] *= s
		}
	}
}

// A candidate is one kernel of a method, between all graphs of a data set.
// It uses no labels, so folds can share it.
type candidate struct {
	mix    mix
	lambda float64
	gram   [][]float64
}

// A learner applies a method to rows of one data set.
type learner struct {
	*Method
	viewed     [][]*cfg.Graph // by view and example
	candidates []candidate
	weights    []float64 // by example
}

func newLearner(ctx context.Context, m *Method, d *Dataset, jobs int) (*learner, error) {
	l := &learner{Method: m, viewed: d.viewed(m.views), weights: d.weights()}
	rows := make([][][][]float64, len(m.lambdas)) // by λ, view and example
	for _, graphs := range l.viewed {
		set, err := kernel.NewSet(ctx, graphs, kernel.Options{Length: m.length, Jobs: jobs})
		if err != nil {
			return nil, err
		}
		grams, err := set.Gram(ctx, m.lambdas...)
		if err != nil {
			return nil, err
		}
		for k, gram := range grams {
			rows[k] = append(rows[k], gram.Rows())
		}
	}
	for _, mix := range m.mixes {
		for k, lambda := range m.lambdas {
			gram := rows[k][0]
			if len(m.views) > 1 || m.power > 1 {
				gram = make([][]float64, len(d.Examples))
				for i := range gram {
					gram[i] = make([]float64, len(gram))
					blend(gram[i], mix.weights, m.power, func(v int) []float64 { return rows[k][v][i] })
				}
			}
			l.candidates = append(l.candidates, candidate{mix, lambda, gram})
		}
	}
	return l, nil
}

// Settings are numbered by candidate, and then by cost.

func (l *learner) settings() int { return len(l.candidates) * len(l.costs) }

func (l *learner) gram(setting int) [][]float64 { return l.candidates[setting/len(l.costs)].gram }

func (l *learner) setting(i int) Setting {
	c := l.candidates[i/len(l.costs)]
	return Setting{c.mix.name, c.mix.weights, c.lambda, l.costs[i%len(l.costs)]}
}
