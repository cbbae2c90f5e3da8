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
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/kernel"
)

// A Method is a family of kernels and costs. Training chooses one of each,
// for each relation, from the training data alone.
type Method struct {
	Name, Doc string

	// A kernel is the weighted sum of the normalised random-walk kernels of
	// the views, all with one λ. Each mix has a weight for each view.
	Views   []View
	Mixes   [][]float64
	Lambdas []float64
	Length  int // steps in the longest walk

	Costs    []float64 // C of the support vector machine, rising
	Balanced bool      // weigh a rare class as much as a common one
}

// A View derives from a function's graph the one whose Flow edges the kernel walks.
// Models are stored with the names of their views, so a name must keep its meaning.
type View struct {
	Name string
	Of   func(*cfg.Graph) *cfg.Graph // must not change its argument
}

// Paper is the method of the paper.
var Paper = &Method{
	Name:    "paper",
	Doc:     "random walks along control flow",
	Views:   []View{{"flow", func(g *cfg.Graph) *cfg.Graph { return g }}},
	Mixes:   [][]float64{{1}},
	Lambdas: []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9},
	Length:  kernel.DefaultLength,
	Costs:   []float64{0.1, 1, 10, 100, 1000},
}

// Methods lists the methods, the default first.
// A stored model can use only the views of these.
var Methods = []*Method{Paper}

// A Setting is one of the choices that a Method allows.
type Setting struct {
	Mix    []float64 `json:"mix"`
	Lambda float64   `json:"lambda"`
	Cost   float64   `json:"cost"`
}

// Options say how to run. The zero value is ready to use.
type Options struct {
	Seed     uint64                // of the folds
	Jobs     int                   // goroutines; 0 for one a core. The result does not depend on it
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

func (v View) all(graphs []*cfg.Graph) []*cfg.Graph {
	viewed := make([]*cfg.Graph, len(graphs))
	for i, g := range graphs {
		viewed[i] = v.Of(g)
	}
	return viewed
}

// A candidate is one kernel of a method, between all graphs of a data set.
// It uses no labels, so folds can share it.
type candidate struct {
	mix    []float64
	lambda float64
	gram   [][]float64
}

// A learner applies a method to rows of one data set.
type learner struct {
	*Method
	viewed     [][]*cfg.Graph // by view and example
	candidates []candidate
}

func newLearner(ctx context.Context, m *Method, d *Dataset, jobs int) (*learner, error) {
	misfit := func(mix []float64) bool { return len(mix) != len(m.Views) }
	if len(m.Views)*len(m.Mixes)*len(m.Lambdas)*len(m.Costs) == 0 || slices.ContainsFunc(m.Mixes, misfit) {
		return nil, fmt.Errorf("method %s needs views, lambdas, costs, and mixes with a weight for each view", m.Name)
	}
	l := &learner{Method: m}
	for _, mix := range m.Mixes {
		for _, lambda := range m.Lambdas {
			gram := make([][]float64, len(d.Examples))
			for i := range gram {
				gram[i] = make([]float64, len(gram))
			}
			l.candidates = append(l.candidates, candidate{mix, lambda, gram})
		}
	}
	for v, view := range m.Views {
		l.viewed = append(l.viewed, view.all(d.graphs()))
		set, err := kernel.NewSet(ctx, l.viewed[v], kernel.Options{Length: m.Length, Jobs: jobs})
		if err != nil {
			return nil, err
		}
		grams, err := set.Gram(ctx, m.Lambdas...)
		if err != nil {
			return nil, err
		}
		for k, gram := range grams {
			for i, row := range gram.Rows() {
				for x, mix := range m.Mixes {
					floats.AddScaled(l.candidates[x*len(grams)+k].gram[i], mix[v], row)
				}
			}
		}
	}
	return l, nil
}

// Settings are numbered by candidate, and then by cost.

func (l *learner) settings() int { return len(l.candidates) * len(l.Costs) }

func (l *learner) gram(setting int) [][]float64 { return l.candidates[setting/len(l.Costs)].gram }

func (l *learner) setting(i int) Setting {
	c := l.candidates[i/len(l.Costs)]
	return Setting{c.mix, c.lambda, l.Costs[i%len(l.Costs)]}
}
