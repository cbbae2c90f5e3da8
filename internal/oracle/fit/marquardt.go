package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// chunk is how many rows of the Jacobian are kept at a time, so that they stay in the cache.
const chunk = 128

// marquardt improves a network with one output by the Levenberg–Marquardt
// method, for about the given number of multiplications. Each step is bent to
// follow the valley that it is in (geodesic acceleration). The loss is Cauchy's,
// so that a few rows that cannot be fitted do not spoil the rest.
func marquardt(ctx context.Context, n *model.Network, r Rows, work float64) {
	b, size := newBatch(n, r), n.Size()
	misses, trialMisses, trial := make([]float64, len(r.Y)), make([]float64, len(r.Y)), make([]float64, size)
	b.misses(n.Weights, misses)
	damping := 0.1 * floats.Dot(misses, misses)
	damped, step, bend := mat.NewSymDense(size, nil), mat.NewVecDense(size, nil), mat.NewVecDense(size, nil)
	sines := 0.0
	for _, h := range n.Hidden {
		if h.Activation == model.Sine {
			sines++
		}
	}
	var factors mat.Cholesky
	for p := float64(size); work > 0 && ctx.Err() == nil; {
		scale := 4 * absQuantile(misses, 0.98)
		if scale < 1e-11 {
			return
		}
		normal, gradient := b.normalEquations(misses, scale)
		work -= float64(len(r.Y)) * p * (p/2 + 30)
		for before := cauchy(misses, scale); ; damping *= 3 {
			if !(damping < 1e12) {
				return
			}
			work -= p*p*p/3 + float64(len(r.Y))*(p*20+sines*300)
			damped.CopySym(normal)
			for i := range size {
				damped.SetSym(i, i, normal.At(i, i)+damping)
			}
			if !factors.Factorize(damped) {
				continue
			}
			_ = factors.SolveVecTo(step, gradient) // an ill-conditioned step is judged like any other
			_ = factors.SolveVecTo(bend, b.curvature(step.RawVector().Data, misses, scale))
			if mat.Norm(bend, 2) > 1.5*mat.Norm(step, 2) {
				continue
			}
			floats.SubTo(trial, n.Weights, step.RawVector().Data)
			floats.AddScaled(trial, -0.5, bend.RawVector().Data)
			if b.misses(trial, trialMisses); cauchy(trialMisses, scale) < before {
				break
			}
		}
		copy(n.Weights, trial)
		misses, trialMisses, damping = trialMisses, misses, max(damping/4, 1e-13)
	}
}

func (b *batch) misses(weights, dst []float64) {
	for i, units := range b.units {
		dst[i] = b.net.Combine(b.a, units, weights)[0] - b.y[i]
	}
}

func cauchy(misses []float64, scale float64) float64 {
	total := 0.0
	for _, miss := range misses {
		total += math.Log1p(miss * miss / (scale * scale))
	}
	return total
}

// normalEquations returns JᵀJ and Jᵀr, with each row weighted as Cauchy's loss asks.
func (b *batch) normalEquations(misses []float64, scale float64) (*mat.SymDense, *mat.VecDense) {
	size := b.net.Size()
	normal, gradient := mat.NewSymDense(size, nil), make([]float64, size)
	transposed := blas64.General{Rows: size, Stride: chunk + 8, Data: make([]float64, size*(chunk+8))}
	row := make([]float64, size)
	for i, units := range b.units {
		weight := 1 / math.Sqrt(1+misses[i]*misses[i]/(scale*scale))
		clear(row)
		b.net.Combine(b.a, units, b.net.Weights)
		b.backward(units, b.net.Weights, []float64{weight}, row)
		floats.AddScaled(gradient, weight*misses[i], row)
		for j, d := range row {
			transposed.Data[j*transposed.Stride+transposed.Cols] = d
		}
		if transposed.Cols++; transposed.Cols == chunk || i == len(b.units)-1 {
			blas64.Syrk(blas.NoTrans, 1, transposed, 1, normal.RawSymmetric())
			transposed.Cols = 0
		}
	}
	return normal, mat.NewVecDense(size, gradient)
}

// curvature returns Jᵀ times the second derivative of the misses along a step.
func (b *batch) curvature(step, misses []float64, scale float64) *mat.VecDense {
	const h = 0.1
	weights, sum := b.net.Weights, make([]float64, len(step))
	ahead := floats.AddScaledTo(make([]float64, len(step)), weights, h, step)
	behind := floats.AddScaledTo(make([]float64, len(step)), weights, -h, step)
	for i, units := range b.units {
		second := b.net.Combine(b.a, units, ahead)[0]
		second += b.net.Combine(b.a, units, behind)[0]
		second -= 2 * b.net.Combine(b.a, units, weights)[0]
		b.backward(units, weights, []float64{second / (h * h) / (1 + misses[i]*misses[i]/(scale*scale))}, sum)
	}
	return mat.NewVecDense(len(sum), sum)
}
