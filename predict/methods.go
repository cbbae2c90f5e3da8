package predict

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/internal/views"
	"github.com/metamorph-go/metamorph/kernel"
)

// The methods.
var (
	// Best walks the data dependences and the findings of an abstract
	// interpretation, through callees. Each relation stresses the view that serves it.
	Best = &Method{
		Name:  "best",
		Doc:   "random walks along data dependences, labelled by abstract interpretation",
		views: bestViews,
		mixes: []mix{
			stress("even"),
			stress("scaling", views.Scaling),
			stress("shifting", views.Shifting, views.Raising),
			stress("growth", views.Growth, views.Raising),
			stress("ordering", views.Ordering, views.Roles),
			stress("symmetry", views.Symmetry),
		},
		lambdas:  []float64{0.5},
		length:   3,
		power:    3,
		costs:    []float64{1, 4},
		balanced: true,
	}

	// Paper is the method of the paper.
	Paper = &Method{
		Name:    "paper",
		Doc:     "random walks along control flow",
		views:   []*views.View{views.Flow},
		mixes:   []mix{{weights: []float64{1}}},
		lambdas: []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9},
		length:  kernel.DefaultLength,
		costs:   []float64{0.1, 1, 10, 100, 1000},
	}

	// Signature and Counts are baselines, which show what the walks add.
	Signature = baseline("signature", "a baseline: only the types of parameters and results", views.Types)
	Counts    = baseline("counts", "a baseline: only how often each operation occurs", views.Counts)

	// Methods lists the methods, the default first.
	Methods = []*Method{Best, Paper, Signature, Counts}
)

var bestViews = []*views.View{
	views.Roles, views.Data, views.Laws, views.History,
	views.Scaling, views.Shifting, views.Raising, views.Growth, views.Ordering, views.Symmetry,
}

// stress returns a mix of bestViews in which the stressed ones share as much weight again as there are views.
func stress(name string, stressed ...*views.View) mix {
	weights := slices.Repeat([]float64{1}, len(bestViews))
	for _, v := range []*views.View{views.Roles, views.History} { // these have the most to say
		weights[slices.Index(bestViews, v)]++
	}
	for _, v := range stressed {
		weights[slices.Index(bestViews, v)] += float64(len(bestViews)) / float64(len(stressed))
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return mix{name, weights}
}

func baseline(name, doc string, v *views.View) *Method {
	return &Method{
		Name: name, Doc: doc, views: []*views.View{v}, mixes: []mix{{weights: []float64{1}}},
		lambdas: []float64{1}, length: 1, power: Best.power, costs: []float64{1, 10, 100}, balanced: true,
	}
}
