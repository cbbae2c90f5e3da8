package finding

import (
	"context"
	"sync"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/predict"
)

// An Audit is what was predicted of a program, what was observed, and where the two differ.
type Audit struct {
	Packages []*check.Package
	Findings []*Finding
	// Probabilities are the predictions, by function and then by relation.
	Probabilities map[string]map[string]float64
}

// Run checks prog, and looks for findings. Predictions may be nil.
func Run(ctx context.Context, prog *load.Program, predictions *predict.Report, o check.Options) (*Audit, error) {
	a := &Audit{Probabilities: map[string]map[string]float64{}}
	if predictions != nil {
		for _, f := range predictions.Functions {
			a.Probabilities[f.Name] = map[string]float64{}
			for _, p := range f.Relations {
				a.Probabilities[f.Name][p.Relation] = p.Probability
			}
		}
	}
	var mu sync.Mutex
	also := o.Inspect
	o.Inspect = func(f *check.Function) {
		found := Inspect(f, a.Probabilities[f.Name])
		if also != nil {
			also(f)
		}
		mu.Lock()
		defer mu.Unlock()
		a.Findings = append(a.Findings, found...)
	}
	var err error
	a.Packages, err = check.Run(ctx, prog, o)
	a.Findings = Merge(a.Findings)
	return a, err
}

// Of returns the findings in one function.
func (a *Audit) Of(f *check.Function) []*Finding {
	var found []*Finding
	for _, one := range a.Findings {
		if one.Func == f {
			found = append(found, one)
		}
	}
	return found
}
