package predict

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/kernel"
	"github.com/metamorph-go/metamorph/svm"
)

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

// A fit is what a trial learned.
type fit struct {
	validation []float64 // AUC, by setting
	chosen     int
	machine    *svm.Model
	sigmoid    svm.Sigmoid
}

// fit learns from a trial, and does not look at its test examples.
func (l *learner) fit(ctx context.Context, t trial) (*fit, error) {
	f := &fit{validation: make([]float64, l.settings())}
	decisions := make([][]float64, l.settings())
	var held []svm.Example
	for _, v := range t.validation {
		held = append(held, v.test...)
		for c, candidate := range l.candidates {
			problem, err := l.problem(candidate.gram, v.train)
			if err != nil {
				return nil, err
			}
			for i, cost := range l.costs {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				machine, err := problem.Fit(cost)
				if err != nil {
					return nil, err
				}
				s := c*len(l.costs) + i
				decisions[s] = append(decisions[s], decide(machine, candidate.gram, v.test)...)
			}
		}
	}
	// The folds are pooled, because one sigmoid must serve them all. A very low cost
	// can rank each fold well, with values that mean nothing from one to the next.
	for s := range decisions {
		f.validation[s] = roc(decisions[s], held).area()
	}
	f.chosen = firstBest(f.validation)
	f.sigmoid = svm.FitSigmoid(decisions[f.chosen], held)
	problem, err := l.problem(l.gram(f.chosen), t.train)
	if err == nil {
		f.machine, err = problem.Fit(l.setting(f.chosen).Cost)
	}
	return f, err
}

// firstBest returns the first of the highest scores. Rounding does not break a tie.
func firstBest(scores []float64) int {
	best := floats.Max(scores)
	return slices.IndexFunc(scores, func(s float64) bool { return s > best-1e-9 })
}

func (l *learner) problem(gram [][]float64, examples []svm.Example) (*svm.Problem, error) {
	if l.balanced {
		examples = slices.Clone(examples)
		for i := range examples {
			examples[i].Weight = l.weights[examples[i].Row]
		}
		return svm.NewProblem(gram, examples, svm.Balanced(examples))
	}
	return svm.NewProblem(gram, examples, svm.Weights{})
}

func decide(machine *svm.Model, gram [][]float64, examples []svm.Example) []float64 {
	decisions := make([]float64, len(examples))
	for i, e := range examples {
		decisions[i] = machine.Decision(gram[e.Row])
	}
	return decisions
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
