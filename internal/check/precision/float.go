package precision

import (
	"go/types"
	"math"
	"math/big"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/precision/bigmath"
	"github.com/metamorph-go/metamorph/internal/check/precision/interp"
	"github.com/metamorph-go/metamorph/internal/check/precision/trace"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// An exact value counts only if these two precisions agree on it.
var coarse, fine = bigmath.Context{Bits: 160}, bigmath.Context{Bits: 256}

// A quantity is floats of an output whose error is measured against the largest of them.
type quantity struct {
	numbers []interp.Number
	partial bool    // it is only a part of its output
	epsilon float64 // of the coarsest type among it and the arguments
}

// share is how large a part of the result an error must be: about 1e-7 for float64, and 1e-3 for float32.
func (q *quantity) share() float64 { return math.Pow(q.epsilon, 7.0/16) }

// margin is how many times larger than the inputs explain it must be: about 1e6 for float64, and 500 for float32.
func (q *quantity) margin() float64 { return math.Pow(q.epsilon, -3.0/8) }

func (q *quantity) size() (largest float64) {
	for _, n := range q.numbers {
		largest = max(largest, math.Abs(n.Float))
	}
	return largest
}

func (q *quantity) nodes() (list []int32) {
	for _, n := range q.numbers {
		list = append(list, n.Node)
	}
	return list
}

// single reports whether the function takes a float32.
func (s *Subject) single() bool {
	return slices.ContainsFunc(s.f.Subject.Params, func(p law.Param) bool { return p.Kind == law.Float32 })
}

// quantities returns what a caller sees of the floats that a call gave.
func (s *Subject) quantities(call interp.Call) (list []quantity) {
	const most = 8
	for k, o := range call.Outputs {
		q := quantity{numbers: o.Numbers, epsilon: 0x1p-53}
		if o.Private || len(o.Numbers) == 0 || slices.ContainsFunc(o.Numbers, func(n interp.Number) bool { return !n.Kind.IsFloat() }) {
			continue
		}
		if s.single() || o.Numbers[0].Kind == law.Float32 {
			q.epsilon = 0x1p-24
		}
		if 0 < o.Elements && o.Elements < len(o.Numbers) { // records, in which a field that is handed through sets no scale for the rest
			q.numbers = slices.DeleteFunc(slices.Clone(o.Numbers), func(n interp.Number) bool { return call.Trace[n.Node].Input })
		}
		if k > 0 || o.Elements != 2 || len(o.Numbers) != 2 || !s.solves() {
			list = append(list, q)
			continue
		}
		for i := range o.Numbers { // the roots of an equation, say, and no vector
			list = append(list, quantity{o.Numbers[i:][:1], true, q.epsilon})
		}
	}
	return list[:min(len(list), most)]
}

// solves reports whether the function makes a slice straight from single floats.
func (s *Subject) solves() bool {
	e := s.f.Domain.Entry
	if len(e.Results) == 0 || len(e.Setup) > 0 {
		return false
	}
	list, ok := e.Results[0].Underlying().(*types.Slice)
	return ok && instrument.Is(list.Elem(), types.IsFloat) && s.takesScalars()
}

// takesScalars reports whether every argument is a single float.
func (s *Subject) takesScalars() bool {
	return !slices.ContainsFunc(s.f.Subject.Params, func(p law.Param) bool { return p.Rank() > 0 || !p.Kind.IsFloat() })
}

// exact is [trace.Trace.Exact], charged to the search.
func (s *Subject) exact(t trace.Trace, c bigmath.Context, nodes []int32, nudge func(*trace.Node) float64) []*big.Float {
	for i := range t {
		if s.steps -= 8; t[i].Op != nil && !t[i].Op.Arithmetic() {
			s.steps -= 600
		}
	}
	return t.Exact(c, nodes, nudge)
}

// A comparison is a quantity beside its exact value.
type comparison struct {
	quantity
	trace trace.Trace
	exact []*big.Float // by node
	size  float64      // of the exact value
	off   float64      // the largest error; infinite for a NaN
	worst int          // the number that has it
}

// compare reports false if the quantity has no finite exact value.
func (s *Subject) compare(t trace.Trace, q quantity) (comparison, bool) {
	c := comparison{quantity: q, trace: t, exact: s.exact(t, coarse, q.nodes(), nil)}
	for i, n := range q.numbers {
		if c.exact[n.Node] == nil {
			return c, false
		}
		want := bigmath.Float64(c.exact[n.Node])
		off := math.Abs(n.Float - want)
		if math.IsNaN(off) {
			off = math.Inf(1)
		}
		if c.size = max(c.size, math.Abs(want)); off > c.off {
			c.off, c.worst = off, i
		}
	}
	return c, true
}

// wrong reports whether the error is a large part of the result.
func (c *comparison) wrong() bool { return c.size > 0 && c.off >= c.share()*c.size }

// moved returns how far other exact values are from those of c.
func (c *comparison) moved(other []*big.Float) (most float64) {
	for _, n := range c.numbers {
		if other[n.Node] == nil {
			return math.Inf(1)
		}
		most = max(most, math.Abs(bigmath.Float64(fine.Sub(other[n.Node], c.exact[n.Node]))))
	}
	return most
}

// inherent returns the error that no algorithm can be blamed for: that of
// rounding the result, and how far it moves when the last digits of the inputs do.
func (s *Subject) inherent(c *comparison) float64 {
	const trials = 4
	most := 0.0
	for trial := range uint64(trials) {
		inputs := law.NewRand(trial)
		most = max(most, c.moved(s.exact(c.trace, coarse, c.nodes(), func(n *trace.Node) float64 {
			r := inputs
			if n.Constant() { // it is off by the same wherever it stands
				r = law.NewRand(trial, math.Float64bits(math.Abs(n.Value)))
			}
			return math.Copysign(n.Doubt(), n.Value) * (2*r.Float64() - 1)
		})))
	}
	return most + c.epsilon*c.size
}

// blame returns the fault that a wrong quantity shows, and its path, unless the problem itself explains the error.
func (s *Subject) blame(args []law.Value, call interp.Call, c *comparison) (*Fault, trace.Path) {
	inherent := s.inherent(c)
	if c.off < inherent*c.margin() || inherent*math.Sqrt(c.margin()) > c.size {
		return nil, trace.Path{}
	}
	all := numbersOf(call)
	finer := s.exact(c.trace, fine, floatNodes(all), nil)
	if c.moved(finer) > c.epsilon*c.size { // the true value is zero, or too ill-conditioned to know
		return nil, trace.Path{}
	}
	isWorst := func(n interp.Number) bool { return n.Kind.IsFloat() && n.Node == c.numbers[c.worst].Node }
	f := &Fault{Args: args, Tolerance: min(inherent*c.margin()/4, c.size/8), Partial: c.partial, worst: slices.IndexFunc(all, isWorst)}
	for _, n := range all {
		if n.Kind.IsFloat() && finer[n.Node] != nil {
			n.Float = bigmath.Float64(finer[n.Node])
		}
		f.wanted = append(f.wanted, (&law.Param{}).Conform(n.Value()))
	}
	return f, c.trace.Path(c.numbers[c.worst].Node, c.exact)
}
