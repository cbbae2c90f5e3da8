package precision

import (
	"fmt"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/precision/trace"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// rate is a float that is seldom above 1, and whose powers would then soon overflow.
var rate = names.Compile(`^(r|i|p|q)$|rates?|interest|apr|yield|growth|inflation|prob\w*`)

// Overflow returns a call in which some value overflows or underflows, although the arguments are
// moderate and the true result is well within range, or nil. If the function promises to
// avoid that, or only does the work of [math.Hypot], the arguments may be of nearly any size.
func (s *Subject) Overflow(promised bool) *Fault {
	if len(s.quantities(s.sample)) == 0 {
		return nil
	}
	r := reach{least: -3, most: 3, lengths: []int{2, 3, 16, 100, 400}, generic: 1, limit: func(s *slot) float64 {
		if s.rank() == 0 && !s.whole() && rate.MatchString(s.name) {
			return 0.5
		}
		return min(1000, largestInteger(s))
	}}
	extreme := promised || s.isHypot()
	if extreme {
		r.least, r.most, r.limit = -200, 200, largestInteger
		if s.single() {
			r.least, r.most = -25, 25
		}
	}
	sp := newSpace(s.f, r)
	const hope = 1.6 // some value takes up 40% of the exponents
	return s.search(sp, hope, func(args []law.Value) (*Fault, float64) {
		call, err := s.call(sp, args, false)
		if err != nil {
			return nil, far
		}
		if room := call.Trace.Headroom(); room > 0 {
			return nil, 1 + room
		}
		for _, q := range s.quantities(call) {
			c, ok := s.compare(call.Trace, q)
			if inRange := c.wellInRange() || extreme && c.representable(); !ok || !c.wrong() || !inRange {
				continue
			}
			if f, path := s.blame(args, call, &c); f != nil && path.OutOfRange {
				source, verb := path.Source(), "overflows"
				if trace.Finite(source.Value) {
					verb = "underflows"
				}
				f.At, f.what, f.Remedy = s.f.Pkg.Position(source.Pos), fmt.Sprintf("%s in %s", verb, operation(source)), rescaling(call.Trace, path)
				return f, 0
			}
		}
		return nil, 1.5 // as good as halfway there, so that the search goes back and forth across the edge
	})
}

// wellInRange reports whether the exact value is one that somebody may want: from 1e-36 to 1e36, or 1e±18 for a float32.
func (c *comparison) wellInRange() bool {
	return math.Abs(math.Log10(c.size)) <= c.pick(36, 18)
}

func (c *comparison) representable() bool { return math.Abs(math.Log10(c.size)) <= c.pick(300, 36) }

// pick returns the first figure for a float64, and the second for a float32.
func (q *quantity) pick(double, single float64) float64 {
	if q.epsilon > 0x1p-53 {
		return single
	}
	return double
}

// isHypot reports whether the function returns √(x² + y²) of its two arguments.
func (s *Subject) isHypot() bool {
	var ops []*trace.Op
	for _, n := range s.sample.Trace {
		if n.Op != nil && n.Op != trace.Narrow && (n.Op != trace.Mul || n.X != n.Y) && n.Op != trace.Pow {
			ops = append(ops, n.Op)
		}
	}
	return len(s.f.Subject.Params) == 2 && s.takesScalars() && slices.Equal(ops, []*trace.Op{trace.Add, trace.Sqrt})
}

// rescaling returns the usual remedy for a value that leaves the range.
func rescaling(t trace.Trace, p trace.Path) string {
	passes := func(op *trace.Op) bool {
		return slices.ContainsFunc(p.Nodes, func(n *trace.Node) bool { return n.Op == op })
	}
	switch source := p.Source(); {
	case source.Op == trace.Gamma:
		return "Work with logarithms, and use math.Lgamma."
	case source.Op == trace.Exp, source.Op == trace.Pow && t[source.X].Constant():
		return "Take the largest exponent out before you call " + operation(source) + ", or work with logarithms."
	case passes(trace.Sqrt) && source.Op == trace.Mul && source.X == source.Y:
		return "Use math.Hypot, or divide by the largest value first."
	}
	return "Divide first, or add logarithms instead of multiplying."
}
