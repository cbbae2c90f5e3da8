package fit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func task(rows, classes int, seed uint64, f func(x []float64) float64) *Task {
	random := rand.New(rand.NewPCG(seed, 0))
	var r Rows
	for range rows {
		x := []float64{random.Float64(), float64(random.IntN(20)), float64(random.IntN(3))}
		r.X, r.Y = append(r.X, x), append(r.Y, f(x))
	}
	return &Task{Fit: r, Tune: r, Levels: []int{0, 0, 3}, Classes: classes, Effort: 1, Seed: seed}
}

func TestGradientMatchesDifferences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		task := task(10, rapid.SampledFrom([]int{0, 3}).Draw(t, "classes"), rapid.Uint64().Draw(t, "seed"), func(x []float64) float64 { return x[2] })
		n := layered(task, inputSignals(task), 3)
		b, got := newBatch(n, task.Fit), make([]float64, n.Size())
		b.loss(n.Weights, got)
		want := fd.Gradient(nil, func(w []float64) float64 { return b.loss(w, nil) }, n.Weights, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 1e-7) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRulesAreRecoveredExactly(t *testing.T) {
	program := func(x []float64) float64 {
		y := 3 + 2*x[0]
		if x[1] > 12 && x[2] != 1 {
			y += 5 * x[0] * x[1]
		}
		return y
	}
	train, test := task(1500, 0, 1, program), task(500, 0, 2, program)
	r := grow(t.Context(), train, train.Fit)
	if got := outputs(r.Network, test.Fit.X); !floats.EqualApprox(got, test.Fit.Y, 1e-8) {
		t.Errorf("%d units miss by %g", len(r.Units), floats.Distance(got, test.Fit.Y, math.Inf(1)))
	}
}

func TestPaperTrainersLearnOnOneBudget(t *testing.T) {
	for _, trainer := range Trainers()[1:] {
		task, spent := task(60, 0, 1, func(x []float64) float64 { return x[0]*x[1] + x[2] }), 0
		var losses []float64
		task.Trace = func(evaluations int, loss float64) { spent, losses = evaluations, append(losses, loss) }
		c := trainer.Train(t.Context(), task)
		final := newBatch(c.Network, linked(task.Fit, c.Link)).loss(c.Network.Weights, nil)
		if spent > Evaluations || spent < Evaluations-gradientCost || final != slices.Min(losses) || final > losses[0]/2 {
			t.Errorf("%s spent %d to go from %v to %v", trainer.Name, spent, losses[0], final)
		}
	}
}
