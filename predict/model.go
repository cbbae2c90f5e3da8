package predict

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/facts"
	"github.com/metamorph-go/metamorph/internal/views"
	"github.com/metamorph-go/metamorph/kernel"
	"github.com/metamorph-go/metamorph/svm"
)

// Threshold is the probability from which a relation counts as predicted.
const Threshold = 0.5

// A Model predicts relations. It is safe for concurrent use.
type Model struct {
	stored   storedModel
	machines []classifier // the classifiers, and then the scopes
	views    []*views.View
	sets     []*kernel.Set // the training graphs, by view
}

// A classifier decides one relation. Its rows are the model's training functions.
type classifier struct {
	Relation string      `json:"relation"`
	Setting  Setting     `json:"setting"`
	Machine  svm.Model   `json:"machine"`
	Sigmoid  svm.Sigmoid `json:"sigmoid"`
}

//go:embed default.model
var defaultModel []byte

// Default returns the built-in model, which is learned from package corpus.
func Default(ctx context.Context) (*Model, error) {
	return ReadModel(ctx, "the built-in model", bytes.NewReader(defaultModel))
}

func newModel(ctx context.Context, l *learner, d *Dataset, classifiers, scopes []classifier) (*Model, error) {
	m := &Model{stored: storedModel{Method: l.Name, Labels: d.fingerprint(), Length: l.length, Power: l.power, Classifiers: classifiers}, views: l.views}
	m.stored.Scopes, m.stored.Overall, m.stored.Familiar = scopes, new(l.setting(0)), familiarity(l, d)
	for _, e := range d.Examples {
		m.stored.Functions = append(m.stored.Functions, e.Graph.Name)
	}
	for v, view := range l.views {
		m.stored.Views = append(m.stored.Views, packView(view.Name, l.viewed[v]))
	}
	return m, m.prepare(ctx)
}

// prepare readies the training graphs for comparisons.
func (m *Model) prepare(ctx context.Context) error {
	m.machines = slices.Concat(m.stored.Classifiers, m.stored.Scopes)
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

// LearnedFrom reports whether m was trained on just the functions and labels of d.
func (m *Model) LearnedFrom(d *Dataset) bool { return m.stored.Labels == d.fingerprint() }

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
	const chunk = 24
	// A worker waits whenever another is reading a package that it needs, so a few more keep the cores busy.
	if cores := runtime.GOMAXPROCS(0); o.Jobs <= 0 || o.Jobs == cores {
		o.Jobs = cores + 2
	}
	// An analyzer remembers every callee. Neighbours share most of theirs, so it is replaced now and then.
	const chunksPerAnalyzer = 40
	var current atomic.Pointer[facts.Analyzer]
	current.Store(new(facts.Analyzer))
	functions := make([]Function, len(graphs))
	err := o.each(ctx, (len(graphs)+chunk-1)/chunk, func(ctx context.Context, i int) error {
		from, to := i*chunk, min((i+1)*chunk, len(graphs))
		if (i+1)%chunksPerAnalyzer == 0 {
			current.Store(new(facts.Analyzer))
		}
		viewed, err := view(ctx, m.views, graphs[from:to], current.Load())
		if err != nil {
			return err
		}
		c, err := m.compare(ctx, viewed)
		if err != nil {
			return err
		}
		for q := range to - from {
			f, decisions := &functions[from+q], c.decisions(q)
			*f = Function{Name: graphs[from+q].Name, Relations: m.predictions(decisions), Unfamiliar: c.unfamiliar(q)}
			if !o.Explain {
				continue
			}
			f.Similar = c.similar(q)
			own := make([]*cfg.Graph, len(viewed))
			for v := range own {
				own[v] = viewed[v][q]
			}
			if err := m.weighLines(ctx, f, own, decisions); err != nil {
				return err
			}
		}
		return nil
	})
	return functions, err
}

// predictions takes the decisions of the classifiers, and then of the scopes.
func (m *Model) predictions(decisions []float64) []Prediction {
	classifiers := m.stored.Classifiers
	predictions := make([]Prediction, 0, len(classifiers))
	for r := range classifiers {
		class := &classifiers[r]
		scope := slices.IndexFunc(m.stored.Scopes, func(s classifier) bool { return s.Relation == class.Relation })
		if scope < 0 || m.stored.Scopes[scope].Sigmoid.Probability(decisions[len(classifiers)+scope]) >= Threshold {
			p := class.Sigmoid.Probability(decisions[r])
			predictions = append(predictions, Prediction{Relation: class.Relation, Probability: p, Predicted: p >= Threshold})
		}
	}
	return predictions
}

// A comparison holds the similarities between some queries and the model's functions.
type comparison struct {
	*Model
	lambdas []float64
	blocks  [][][][]float64 // by view, λ, query and function
	row     []float64
}

// compare takes the queries by view.
func (m *Model) compare(ctx context.Context, viewed [][]*cfg.Graph) (*comparison, error) {
	c := &comparison{Model: m, row: make([]float64, len(m.stored.Functions))}
	for _, s := range m.stored.settings() {
		if !slices.Contains(c.lambdas, s.Lambda) {
			c.lambdas = append(c.lambdas, s.Lambda)
		}
	}
	for v, set := range m.sets {
		block, err := set.Compare(ctx, viewed[v], c.lambdas...)
		if err != nil {
			return nil, fmt.Errorf("comparing with the model's functions: %w", err)
		}
		c.blocks = append(c.blocks, block)
	}
	return c, nil
}

// kernel returns the similarities of a query under a setting. They are valid until the next call.
func (c *comparison) kernel(query int, s Setting) []float64 {
	l := slices.Index(c.lambdas, s.Lambda)
	blend(c.row, s.Mix, c.stored.Power, func(v int) []float64 { return c.blocks[v][l][query] })
	return c.row
}

// decisions returns the decision of each classifier, and then of each scope.
func (c *comparison) decisions(query int) []float64 {
	classifiers := c.machines
	decisions, done := make([]float64, len(classifiers)), make([]bool, len(classifiers))
	for r := range classifiers {
		if done[r] {
			continue
		}
		s := classifiers[r].Setting
		row := c.kernel(query, s)
		for k := r; k < len(classifiers); k++ {
			if other := &classifiers[k]; other.Setting.Lambda == s.Lambda && slices.Equal(other.Setting.Mix, s.Mix) {
				decisions[k], done[k] = other.Machine.Decision(row), true
			}
		}
	}
	return decisions
}
