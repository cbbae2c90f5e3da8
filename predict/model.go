package predict

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/kernel"
	"github.com/metamorph-go/metamorph/svm"
)

// Threshold is the probability from which a relation counts as predicted.
const Threshold = 0.5

// A Model predicts relations. It is safe for concurrent use.
type Model struct {
	stored storedModel
	views  []View
	sets   []*kernel.Set // the training graphs, by view
}

// A classifier decides one relation. Its rows are the model's training functions.
type classifier struct {
	Relation string      `json:"relation"`
	Setting  Setting     `json:"setting"`
	Machine  svm.Model   `json:"machine"`
	Sigmoid  svm.Sigmoid `json:"sigmoid"`
}

// Default returns the model that is used when none is named.
func Default(context.Context) (*Model, error) {
	return nil, errors.New(`this build has no built-in model; make one with "metamorph train", and name it with --model`)
}

func newModel(ctx context.Context, l *learner, d *Dataset, classifiers []classifier) (*Model, error) {
	m := &Model{stored: storedModel{Method: l.Name, Length: l.Length, Classifiers: classifiers}, views: l.Views}
	for _, e := range d.Examples {
		m.stored.Functions = append(m.stored.Functions, e.Graph.Name)
	}
	for v, view := range l.Views {
		m.stored.Views = append(m.stored.Views, packView(view.Name, l.viewed[v]))
	}
	return m, m.prepare(ctx)
}

// prepare readies the training graphs for comparisons.
func (m *Model) prepare(ctx context.Context) error {
	for _, view := range m.stored.Views {
		graphs, err := view.unpack(m.stored.Functions)
		if err != nil {
			return err
		}
		set, err := kernel.NewSet(ctx, graphs, kernel.Options{Length: m.stored.Length, Jobs: 1})
		if err != nil {
			return err
		}
		m.sets = append(m.sets, set)
	}
	return nil
}

// Relations returns the relations that m predicts.
func (m *Model) Relations() []string {
	names := make([]string, len(m.stored.Classifiers))
	for i, c := range m.stored.Classifiers {
		names[i] = c.Relation
	}
	return names
}

// Predict returns the predictions for graphs, in their order and without positions.
func (m *Model) Predict(ctx context.Context, graphs []*cfg.Graph, o Options) ([]Function, error) {
	// Enough graphs to share work, and few enough that their similarities take little memory.
	const chunk = 128
	functions := make([]Function, len(graphs))
	err := o.each(ctx, (len(graphs)+chunk-1)/chunk, func(ctx context.Context, i int) error {
		from, to := i*chunk, min((i+1)*chunk, len(graphs))
		return m.predict(ctx, graphs[from:to], functions[from:to])
	})
	return functions, err
}

func (m *Model) predict(ctx context.Context, graphs []*cfg.Graph, functions []Function) error {
	classifiers := m.stored.Classifiers
	var lambdas []float64
	for _, c := range classifiers {
		if !slices.Contains(lambdas, c.Setting.Lambda) {
			lambdas = append(lambdas, c.Setting.Lambda)
		}
	}
	// A decision is linear in the kernel, so each view adds its part.
	sums := make([]float64, len(graphs)*len(classifiers))
	for v, view := range m.views {
		blocks, err := m.sets[v].Compare(ctx, view.all(graphs), lambdas...)
		if err != nil {
			return fmt.Errorf("comparing with the model's functions: %w", err)
		}
		for r, c := range classifiers {
			for i, similarity := range blocks[slices.Index(lambdas, c.Setting.Lambda)] {
				sums[i*len(classifiers)+r] += c.Setting.Mix[v] * (c.Machine.Decision(similarity) - c.Machine.Bias)
			}
		}
	}
	for i, g := range graphs {
		f := Function{Name: g.Name, Relations: make([]Prediction, len(classifiers))}
		for r, c := range classifiers {
			p := c.Sigmoid.Probability(sums[i*len(classifiers)+r] + c.Machine.Bias)
			f.Relations[r] = Prediction{c.Relation, p, p >= Threshold}
		}
		functions[i] = f
	}
	return nil
}
