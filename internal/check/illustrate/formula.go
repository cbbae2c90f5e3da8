package illustrate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/internal/emit/plot"
	"github.com/metamorph-go/metamorph/internal/law"
)

// besideFormula plots the function and its formula as one number of the counterexample varies.
// It takes the number along which the gap between the two varies most.
func (m measurer) besideFormula() (best *plot.Plot) {
	const mostTried = 12
	args := m.Case.Args
	got, want := m.Reference(m.subject.Run(args))
	worst := slices.IndexFunc(got, math.IsNaN)
	if got == nil || !m.Case.Want.Kind.IsFloat() {
		return nil
	} else if worst < 0 {
		gaps := floats.SubTo(make([]float64, len(got)), got, want)
		floats.Mul(gaps, gaps)
		worst = floats.MaxIdx(gaps)
	}
	tried, widest := 0, math.Inf(-1)
	for _, i := range m.variables(args) {
		for k := 0; k < len(args[i].Nums) && tried < mostTried && m.subject.Params[i].Structure <= law.Sorted; k++ {
			p := m.along(i, k, worst)
			if tried++; len(p.Xs) >= usualPoints/4 && spreadOfGap(p) > widest {
				best, widest = p, spreadOfGap(p)
			}
		}
	}
	if best == nil {
		return nil
	}
	if best.Y.Label = "result"; len(got) > 1 {
		best.Y.Label = fmt.Sprintf("number %d of the result", worst+1)
	}
	best.GotLabel, best.WantLabel = m.Func.Short, "the textbook formula"
	best.Caption = fmt.Sprintf("%s as %s varies.", m.Func.Short, best.X.Label)
	if len(args) > 1 || len(args[0].Nums) > 1 {
		best.Caption += " The rest is as in the call shown."
	}
	return best
}

// along plots one number of the outputs against the k'th of the i'th argument.
func (m measurer) along(i, k, output int) *plot.Plot {
	args := m.Case.Args
	at := args[i].Nums[k]
	p := &plot.Plot{X: plot.Axis{Label: m.nameOf(args, i, k)}, Marked: []float64{at}}
	reach := 2 * max(floats.Norm(args[i].Nums, math.Inf(1)), 0.5)
	lo, hi := -reach, reach
	if r := m.subject.Params[i].Range; r != (law.Range{}) && r.Contains(at) {
		lo, hi = max(lo, r.Lo), min(hi, r.Hi)
	}
	points := floats.Span(make([]float64, usualPoints), lo, hi)
	if p.X.Log = args[i].Rank == 0 && (at > 1e3 || 0 < at && at < 1e-3); p.X.Log {
		points = powersAround(at)
	}
	for _, x := range including(points, at) {
		varied := changed(args, []int{i}, func(other int, old float64) float64 {
			if other == k {
				return x
			}
			return old
		})
		if m.subject.Params[i].Structure == law.Sorted && !slices.IsSorted(varied[i].Nums) {
			continue
		}
		if r := m.run(varied, args); r != nil {
			if got, want := m.Reference(r); output < len(want) && !math.IsNaN(want[output]) {
				p.Xs, p.Got, p.Want = append(p.Xs, x), append(p.Got, got[output]), append(p.Want, want[output])
			}
		}
	}
	return p
}

// spreadOfGap returns how much the relative gap between two curves varies. It is most where they meet and part.
func spreadOfGap(p *plot.Plot) float64 {
	gaps := make([]float64, len(p.Xs))
	for i, got := range p.Got {
		if gaps[i] = math.Abs(got-p.Want[i]) / (math.Abs(got) + math.Abs(p.Want[i]) + 1e-300); math.IsNaN(gaps[i]) {
			gaps[i] = 1
		}
	}
	return floats.Max(gaps) - floats.Min(gaps)
}
