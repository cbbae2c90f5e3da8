package illustrate

import (
	"math"
	"slices"
	"testing"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/emit/plot"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func TestPointsAreWhatTheFunctionsGive(t *testing.T) {
	prog, err := load.Packages(t.Context(), load.Config{Dir: "testdata", Dependencies: true, Runs: true}, ".")
	if err != nil {
		t.Fatal(err)
	}
	plots, args := map[string]*plot.Plot{}, map[string][]float64{}
	_, err = rules.Run(t.Context(), prog, nil, rules.Options{Options: check.Options{Seed: 1, Jobs: 2, OnDemand: true}, Found: func(f *rules.Finding) {
		name := f.Func.Short
		if f.Relation == "distribution" && name != "ExpCDF" {
			name = "Quantile"
		}
		if plots[name] = Finding(t.Context(), f); f.Case != nil {
			args[name] = f.Case.Args[0].Nums
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	if p, found := plots["Median"]; !found || p != nil {
		t.Errorf("Median changes its input, which should be a finding with no plot; got %v, %v", found, p)
	}
	for name, right := range map[string]func(p *plot.Plot, i int) bool{
		"Growth": func(p *plot.Plot, i int) bool {
			x := p.Xs[i]
			lost := min(16, 16+math.Log10(math.Abs((math.Exp(x)-1)/math.Expm1(x)-1)))
			return p.X.Log && (math.Abs(p.Got[i]-lost) < 0.1 || max(p.Got[i], lost) < 2)
		},
		"Risk":     func(p *plot.Plot, i int) bool { return p.Xs[i] > 1e-10 || p.Got[i] > 2 },
		"Softplus": func(p *plot.Plot, i int) bool { return (p.Got[i] == 16) == (p.Xs[i] > 709.79) },
		"Variance": func(p *plot.Plot, i int) bool { // a square doubles the digits of c
			digits := 2 * math.Log10(p.Xs[i])
			return p.Got[i] < digits+2 && p.Got[i] > min(digits-5, 14)
		},
		"Max": func(p *plot.Plot, i int) bool {
			xs := slices.Clone(args["Max"])
			xs[slices.Index(xs, p.Marked[0])] = p.Xs[i]
			return p.Want[i] == slices.Max(xs) && p.Got[i] == max(0, slices.Max(xs))
		},
		"ExpCDF": func(p *plot.Plot, i int) bool {
			return (p.Got[i] == 0) == (p.Xs[i] <= 0) && slices.Max(p.Got) > 1.19 && p.Want == nil && slices.Equal(p.Bounds, []float64{0, 1})
		},
		"Quantile": func(p *plot.Plot, i int) bool { return math.Abs(p.Got[i]-p.Want[i]-1) < 0.01 },
	} {
		p := plots[name]
		if p == nil || len(p.Xs) < usualPoints/2 || !slices.IsSorted(p.Xs) {
			t.Errorf("%s has the plot %+v", name, p)
			continue
		}
		for i, x := range p.Xs {
			if !right(p, i) {
				t.Errorf("%s has %s = %g at %s = %g", name, p.Y.Label, p.Got[i], p.X.Label, x)
			}
		}
	}
}
