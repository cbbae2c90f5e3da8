package predict

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/svm"
)

// Train makes a model of d. For each relation it chooses a setting by five-fold
// cross-validation, fits probabilities to the decisions on those folds, and then
// learns from all examples. It skips a relation that has too few of either class.
func Train(ctx context.Context, d *Dataset, m *Method, o Options) (*Model, []Skip, error) {
	if err := d.check(); err != nil {
		return nil, nil, err
	}
	var (
		trials      []trial
		classifiers []classifier
		skipped     []Skip
	)
	for r, name := range d.Relations {
		examples := d.decided(r)
		folds := slices.DeleteFunc(newSplitter(d, r, o.Seed).folds(examples, 5), fold.unusable)
		if len(folds) == 0 {
			skipped = append(skipped, tooFew(name, examples))
			continue
		}
		trials = append(trials, trial{fold: fold{train: examples}, validation: folds})
		classifiers = append(classifiers, classifier{Relation: name})
	}
	if len(trials) == 0 {
		return nil, nil, nothingToLearn(skipped)
	}
	l, err := newLearner(ctx, m, d, o.Jobs)
	if err != nil {
		return nil, nil, err
	}
	err = o.each(ctx, len(trials), func(ctx context.Context, i int) error {
		c := &classifiers[i]
		f, err := l.fit(ctx, trials[i])
		if err != nil {
			return fmt.Errorf("%s: %w", c.Relation, err)
		}
		c.Setting, c.Machine, c.Sigmoid = l.setting(f.chosen), *f.machine, f.sigmoid
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	model, err := newModel(ctx, l, d, classifiers)
	return model, skipped, err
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
			for i, cost := range l.Costs {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				machine, err := problem.Fit(cost)
				if err != nil {
					return nil, err
				}
				s := c*len(l.Costs) + i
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
	if l.Balanced {
		return svm.NewProblem(gram, examples, svm.Balanced(examples))
	}
	return svm.NewProblem(gram, examples, svm.Equal)
}

func decide(machine *svm.Model, gram [][]float64, examples []svm.Example) []float64 {
	decisions := make([]float64, len(examples))
	for i, e := range examples {
		decisions[i] = machine.Decision(gram[e.Row])
	}
	return decisions
}
