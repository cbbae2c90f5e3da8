package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// A batch is some rows as a network's weights see them.
type batch struct {
	net   *model.Network
	units [][]float64
	y     []float64
	a     *model.Layers
}

func newBatch(n *model.Network, r Rows) *batch {
	b := &batch{net: n, y: r.Y, a: n.NewLayers()}
	all := make([]float64, 0, len(r.X)*len(n.Units))
	for _, x := range r.X {
		n.Forward(b.a, x)
		all = append(all, b.a.Units...)
		b.units = append(b.units, all[len(all)-len(n.Units):])
	}
	return b
}

// loss returns the mean squared error, or for classes the cross-entropy.
// It stores the gradient too, unless that is nil.
func (b *batch) loss(weights, gradient []float64) float64 {
	clear(gradient)
	total := 0.0
	for i, units := range b.units {
		// The outputs are turned into the derivatives of the loss.
		out := b.net.Combine(b.a, units, weights)
		if len(out) == 1 {
			miss := out[0] - b.y[i]
			total, out[0] = total+miss*miss, 2*miss
		} else {
			class, top, sum := int(b.y[i]), floats.Max(out), 0.0
			total += top - out[class]
			for k := range out {
				out[k] = math.Exp(out[k] - top)
				sum += out[k]
			}
			total += math.Log(sum)
			floats.Scale(1/sum, out)
			out[class]--
		}
		if gradient != nil {
			b.backward(units, weights, out, gradient)
		}
	}
	floats.Scale(1/float64(len(b.y)), gradient)
	return total / float64(len(b.y))
}

// backward adds to gradient that of the last row combined, given the derivative by each output.
func (b *batch) backward(units, weights, byOutput, gradient []float64) {
	n := b.net
	first, width := len(n.Hidden)*n.Fed, len(units)+len(n.Hidden)
	for k, d := range byOutput {
		row := gradient[first+k*width:][:width]
		floats.AddScaled(row[:len(units)], d, units)
		floats.AddScaled(row[len(units):], d, b.a.Hidden)
	}
	for h, slope := range b.a.Slopes {
		d := 0.0
		for k := range byOutput {
			d += byOutput[k] * weights[first+k*width+len(units)+h]
		}
		floats.AddScaled(gradient[h*n.Fed:][:n.Fed], d*slope, units[:n.Fed])
	}
}

// lbfgs improves weights in place, calling loss at most the given number of times.
func lbfgs(ctx context.Context, weights []float64, calls int, loss func(weights, gradient []float64) float64) {
	// Minimize asks for the value and then for the gradient at each point.
	gradient := make([]float64, len(weights))
	start, least := slices.Clone(weights), math.Inf(1)
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			value := loss(x, gradient)
			if value < least {
				least = value
				copy(weights, x)
			}
			return value
		},
		Grad:   func(dst, _ []float64) { copy(dst, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	// However it ends, as when a line search can gain no more, the best point stands.
	_, _ = optimize.Minimize(problem, start, &optimize.Settings{FuncEvaluations: max(1, calls)}, &optimize.LBFGS{})
}
