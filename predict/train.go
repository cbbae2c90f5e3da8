package predict

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/mrs"
	"github.com/metamorph-go/metamorph/svm"
)

// Train makes a model of d. For each relation it chooses a setting by five-fold
// cross-validation, fits probabilities to the decisions on those folds, and then
// learns from all examples. It skips a relation that has too few of either class.
// From the labels that are undecided it learns to which functions a relation applies.
func Train(ctx context.Context, d *Dataset, m *Method, o Options) (*Model, []Skip, error) {
	if err := d.check(); err != nil {
		return nil, nil, err
	}
	var classifiers, scopes []task
	var skipped []Skip
	for r, name := range d.Relations {
		split := newSplitter(d, r, o.Seed)
		t, ok := newTask(name, split, d.decided(r))
		if !ok {
			skipped = append(skipped, tooFew(name, t.train))
			continue
		}
		classifiers = append(classifiers, t)
		if slices.ContainsFunc(mrs.Categories(), func(c mrs.Category) bool { return c.Name == name }) {
			continue
		}
		decided := make([]svm.Example, len(d.Examples))
		for i, e := range d.Examples {
			decided[i] = svm.Example{Row: i, Positive: e.Labels[r] != Undecided}
		}
		if t, ok := newTask(name, split, decided); ok && float64(svm.Positives(decided)) < generalShare*float64(len(decided)) {
			scopes = append(scopes, t)
		}
	}
	if len(classifiers) == 0 {
		return nil, nil, nothingToLearn(skipped)
	}
	l, err := newLearner(ctx, m, d, o.Jobs)
	if err != nil {
		return nil, nil, err
	}
	tasks := slices.Concat(classifiers, scopes)
	learned, aucs := make([]classifier, len(tasks)), make([]float64, len(tasks))
	err = o.each(ctx, len(tasks), func(ctx context.Context, i int) error {
		f, err := l.fit(ctx, tasks[i].trial)
		if err != nil {
			return fmt.Errorf("%s: %w", tasks[i].relation, err)
		}
		for k, coef := range f.machine.Coef {
			f.machine.Coef[k] = math.Round(coef*1e6) / 1e6 // which halves the file
		}
		learned[i], aucs[i] = classifier{tasks[i].relation, l.setting(f.chosen), *f.machine, f.sigmoid}, f.validation[f.chosen]
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	var reliable []classifier
	for i := len(classifiers); i < len(tasks); i++ {
		if aucs[i] >= reliableScope {
			reliable = append(reliable, learned[i])
		}
	}
	model, err := newModel(ctx, l, d, learned[:len(classifiers)], reliable)
	return model, skipped, err
}

const (
	// A relation that is decided for this share of the functions applies to all.
	generalShare = 0.9
	// Below this AUC, labels are missing for some other reason than the form of the function.
	reliableScope = 0.85
)

// A task is something to learn about a relation.
type task struct {
	trial
	relation string
}

// newTask reports whether the examples have enough of both classes.
func newTask(relation string, s splitter, examples []svm.Example) (task, bool) {
	folds := slices.DeleteFunc(s.folds(examples, 5), fold.unusable)
	return task{trial{fold: fold{train: examples}, validation: folds}, relation}, len(folds) > 0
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
	return svm.NewProblem(gram, examples, svm.Equal)
}

func decide(machine *svm.Model, gram [][]float64, examples []svm.Example) []float64 {
	decisions := make([]float64, len(examples))
	for i, e := range examples {
		decisions[i] = machine.Decision(gram[e.Row])
	}
	return decisions
}
