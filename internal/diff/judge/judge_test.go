package judge

import (
	"fmt"
	"math"
	"math/rand"
	"slices"
	"testing"

	"github.com/metamorph-go/metamorph/internal/law"
)

type statistic func(xs []float64) float64

func judgeOf(old, new law.Func) *Judge {
	a, b := law.Reflect(old, nil, nil), law.Reflect(new, nil, nil)
	return &Judge{Messages: true, Constants: []float64{0, 1}, Run: func(args []law.Value) (Trial, bool) {
		return Trial{Steps: []Step{{Args: args, Old: a(args), New: b(args)}}}, true
	}}
}

// draw returns three or more numbers: ordinary ones at first, and then such as cancel, tie, or differ widely in size.
func draw(r *rand.Rand, n int) []law.Value {
	xs := make([]float64, 3+r.Intn(5))
	offset := math.Pow(10, float64(r.Intn(12)))
	for i := range xs {
		x := r.NormFloat64()
		xs[i] = []float64{x, math.Round(2 * x), math.Round(2*x) / 10, x + offset, x / offset, math.Round(x) * offset, x * math.Pow(10, 10*r.NormFloat64())}[min(n/32, 1)*(n%7)]
	}
	return []law.Value{law.Vector(law.Float64, xs...)}
}

// search returns the first difference on some inputs, and the input.
func search(j *Judge, inputs int) (*Difference, []law.Value) {
	r := law.NewRand(1)
	for n := range inputs {
		args := draw(r, n)
		t, _ := j.Run(args)
		if d := j.Compare(args, t, nil); d != nil {
			return d, args
		}
	}
	return nil, nil
}

func sum(xs []float64) (s float64) {
	for _, x := range xs {
		s += x
	}
	return s
}

func kahan(xs []float64) (s float64) {
	lost := 0.0
	for _, x := range xs {
		next := s + (x - lost)
		s, lost = next, (next-s)-(x-lost)
	}
	return s
}

func twoPass(xs []float64) (squares float64) {
	mean := sum(xs) / float64(len(xs))
	for _, x := range xs {
		squares += (x - mean) * (x - mean)
	}
	return squares
}

func welford(xs []float64) (squares float64) {
	mean := 0.0
	for i, x := range xs {
		step := x - mean
		mean += step / float64(i+1)
		squares += step * (x - mean)
	}
	return squares
}

func onePass(xs []float64) (squares float64) {
	for _, x := range xs {
		squares += x * x
	}
	return squares - sum(xs)*sum(xs)/float64(len(xs))
}

func backward(f statistic) statistic {
	return func(xs []float64) float64 {
		xs = slices.Clone(xs)
		slices.Reverse(xs)
		return f(xs)
	}
}

func aboveMean(xs []float64) (n float64) {
	for _, x := range xs {
		if x > sum(xs)/float64(len(xs)) {
			n++
		}
	}
	return n
}

func TestRoundingIsNoDifference(t *testing.T) {
	standardised := func(xs []float64) float64 { return (xs[0]*xs[1] - xs[1]*xs[2]) / math.Sqrt(twoPass(xs)) }
	for name, pair := range map[string][2]statistic{
		"order":                {sum, backward(sum)},
		"compensation":         {sum, kahan},
		"Welford":              {twoPass, welford},
		"both lose digits":     {onePass, backward(onePass)},
		"a count after a sum":  {aboveMean, backward(aboveMean)},
		"division by a spread": {standardised, func(xs []float64) float64 { return xs[1] * (xs[0] - xs[2]) / math.Sqrt(backward(twoPass)(xs)) }},
		"FMA": {
			func(x []float64) float64 { return float64(x[0]*x[0]) - float64(x[1]*x[2]) },
			func(x []float64) float64 { return math.FMA(x[0], x[0], -x[1]*x[2]) },
		},
		"an angle near zero": {
			func(x []float64) float64 { return math.Acos(min(1, math.Abs(x[0])/math.Sqrt(x[0]*x[0]+x[1]*x[1]))) },
			func(x []float64) float64 { return math.Acos(min(1, math.Abs(x[0])/math.Hypot(x[0], x[1]))) },
		},
		"the sign of a zero": {func(x []float64) float64 { return x[0] - x[1] }, func(x []float64) float64 { return -(x[1] - x[0]) }},
	} {
		if d, args := search(judgeOf(pair[0], pair[1]), 3000); d != nil {
			t.Errorf("%s: %+v on %v: %v and %v", name, d, args, pair[0](args[0].Nums), pair[1](args[0].Nums))
		}
		exact := judgeOf(pair[0], pair[1])
		exact.Exact = true
		if d, _ := search(exact, 3000); d == nil {
			t.Errorf("%s: the versions do not even round differently", name)
		}
	}
}

func TestChanceIsNoDifference(t *testing.T) {
	r := law.NewRand(2)
	coin := func([]float64) bool { return r.Intn(2) == 0 }
	if d, _ := search(judgeOf(coin, coin), 3000); d != nil {
		t.Errorf("two coins differ: %+v", d)
	}
	loaded := func(xs []float64) (bool, float64) { return coin(xs), xs[0] }
	if d, _ := search(judgeOf(loaded, func(xs []float64) (bool, float64) { return coin(xs), xs[1] }), 10); d == nil {
		t.Error("a random result hid the one beside it")
	}
}

func TestDifferences(t *testing.T) {
	for name, c := range map[string]struct {
		old, new     law.Func
		kind         Kind
		lessAccurate Side
	}{
		"the ninth digit": {sum, func(xs []float64) float64 { return sum(xs) * 1.00000001 }, Value, ""},
		"tiny results":    {func(xs []float64) float64 { return 6.6e-34 * sum(xs) }, func(xs []float64) float64 { return 6.7e-34 * kahan(xs) }, Value, ""},
		"a tie":           {func(x []float64) bool { return x[0] < x[1] }, func(x []float64) bool { return x[0] <= x[1] }, Value, ""},
		"coarser steps":   {func(x []float64) float64 { return math.Round(sum(x)*10) / 10 }, func(x []float64) float64 { return math.Round(kahan(x)*8) * 0.125 }, Value, ""},
		"one pass":        {twoPass, onePass, Value, New},
		"exp(x)-1":        {func(x []float64) float64 { return math.Exp(x[0]) - 1 }, func(x []float64) float64 { return math.Expm1(x[0]) }, Value, Old},
		"sorting":         {slices.Min[[]float64], func(xs []float64) float64 { slices.Sort(xs); return xs[0] }, Argument, ""},
		"a panic":         {sum, func(xs []float64) float64 { return sum(xs) + 0*xs[3] }, Panic, ""},
	} {
		if d, args := search(judgeOf(c.old, c.new), 1000); d == nil || d.Kind != c.kind || d.LessAccurate != c.lessAccurate {
			t.Errorf("%s: got %+v on %v", name, d, args)
		}
	}
}

func TestInfinityMayBecomeNaNInAnotherOrder(t *testing.T) {
	j := judgeOf(
		func(x []float64) float64 { return math.Atan(x[0] * (x[1] - x[2])) },
		func(x []float64) float64 { return math.Atan(x[0]*x[1] - x[0]*x[2]) })
	if d, args := search(j, 32); d != nil || !j.RoundsApart() {
		t.Fatalf("got %+v on %v; want only rounding", d, args)
	}
	args := []law.Value{law.Vector(law.Float64, math.Inf(1), 2, 1)}
	trial, _ := j.Run(args)
	if d := j.Compare(args, trial, nil); d != nil {
		t.Errorf("got %+v", d)
	}
	if trial.Aimed = true; j.Compare(args, trial, nil) == nil {
		t.Error("a changed branch for infinities made no difference")
	}
}

func TestPrintedNumbersRoundToo(t *testing.T) {
	printed := func(format string, f statistic) func([]float64) string {
		return func(xs []float64) string { return fmt.Sprintf(format, f(xs)) }
	}
	for format, differs := range map[string]bool{"sum %.17f": false, "sum %.3f": true, "total %.17f": true} {
		if d, args := search(judgeOf(printed("sum %.17f", sum), printed(format, kahan)), 32); (d != nil) != differs {
			t.Errorf("with %q the difference is %+v, on %v", format, d, args)
		}
	}
}
