package precision

import (
	"fmt"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/precision/interp"
	"github.com/metamorph-go/metamorph/internal/check/precision/trace"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// largestCount bounds integers, spans of time, and the arguments of math.Lgamma, which are counts as a rule.
const largestCount = 1e6

var term = names.Compile(`years?|months?|days?|periods?|n?per|term|steps|trials|nu|df|dof`)

// LostDigits returns a call in which rounding costs far more digits than the problem does, or nil.
func (s *Subject) LostDigits() *Fault {
	if len(s.quantities(s.sample)) == 0 {
		return nil
	}
	leaves := s.f.Domain.Entry.Leaves
	// A statistic of two or three samples may not depend on them at all, and then any error looks needless.
	r := reach{least: -12, most: 12, lengths: []int{2, 3, 6, 16}, generic: 2, limit: func(s *slot) float64 {
		switch {
		case s.parameter: // an object is seldom more lopsided
			return min(1e5, largestInteger(s))
		case s.whole(), s.rank() == 0 && term.MatchString(s.name):
			return min(largestCount, largestInteger(s))
		case isPoint(leaves[s.leaf]): // the Earth is about that many metres across
			return 1e7
		case s.rank() == 0 && len(leaves) > 2: // among several numbers, one is seldom that far from the rest
			return 1e9
		}
		return 1e13
	}}
	r.floor = func(s *slot) float64 {
		if leaf := leaves[s.leaf]; !leaf.Direct && leaf.Rank == 0 && !mayBeTiny.MatchString(leaf.Name) { // a setting of a constructor
			return 1e-5
		}
		return 0
	}
	if s.single() {
		r.least, r.most = -6, 6
	}
	sp := newSpace(s.f, r)
	hope := float64(far)
	forms := s.sample.Trace.Forms()
	formula := slices.ContainsFunc(numbersOf(s.sample), func(n interp.Number) bool { return n.Kind.IsFloat() && !forms[n.Node].Homogeneous() })
	if !formula || len(s.f.Subject.Variables()) > 0 {
		hope = 12 // linear algebra and sums over samples lose digits to an offset or a scale, which the first calls have
	}
	return s.search(sp, hope, func(args []law.Value) (*Fault, float64) {
		call, err := s.call(sp, args, false)
		if err != nil || slices.ContainsFunc(call.Trace, func(n trace.Node) bool { return n.Op == trace.Lgamma && call.Trace[n.X].Value > 2*largestCount }) || spins(call.Trace) {
			return nil, far
		}
		nearest := float64(far)
		for _, q := range s.quantities(call) {
			distance := s.distanceToLoss(call.Trace, q)
			if distance == 0 {
				if f := s.lossIn(args, call, q); f != nil {
					return f, 0
				}
				distance = 1
			}
			nearest = min(nearest, distance)
		}
		return nil, nearest
	})
}

// spins reports whether a call takes an argument for an angle of over a thousand turns, which nobody passes.
func spins(t trace.Trace) bool {
	const widest = 1000 * 2 * math.Pi
	var forms []trace.Form
	for _, n := range t {
		if (n.Op == trace.Sin || n.Op == trace.Cos || n.Op == trace.Tan) && math.Abs(t[n.X].Value) > widest {
			if forms == nil {
				forms = t.Forms()
			}
			if forms[n.X].Affine() {
				return true
			}
		}
	}
	return false
}

// distanceToLoss estimates how many more bits a quantity must lose to be a fault.
func (s *Subject) distanceToLoss(t trace.Trace, q quantity) float64 {
	s.steps -= len(t)
	weights := make([]float64, len(t))
	for i, n := range q.numbers {
		weights[n.Node] += math.Cos(float64(i)) // unlike weights, so that errors do not cancel
	}
	rounding, inherent := t.Estimate(weights)
	size := q.size()
	short := func(have, need float64) float64 { return max(0, math.Log2(need/have)) }
	if distance := short(rounding, q.margin()*(inherent+q.epsilon*size)) + short(rounding, size*q.share()); trace.Finite(distance) {
		return distance
	}
	return far
}

// lossIn returns the loss of digits in a quantity, or nil.
func (s *Subject) lossIn(args []law.Value, call interp.Call, q quantity) *Fault {
	c, ok := s.compare(call.Trace, q)
	if !ok || !c.wrong() || !c.wellInRange() {
		return nil
	}
	f, path := s.blame(args, call, &c)
	if f == nil || path.OutOfRange {
		return nil
	}
	worst, samples := path.Nodes[path.Worst], len(s.f.Subject.Variables()) > 0
	switch {
	case samples && worst.Op == trace.Sub && call.Trace[worst.X].Constant() && call.Trace[worst.Y].Op == trace.Quo:
		s.Excuse = "it is a score, one less a ratio, so its error counts against 1"
		return nil
	case path.Forms[0].Affine():
		s.Excuse = "it only shifts and scales its arguments, so its error counts against their size"
		return nil
	case slices.ContainsFunc(path.Forms[:path.Worst+1], trace.Form.Determinant):
		s.Excuse = "it is a determinant that is small only because its rows nearly agree"
		return nil
	case slices.ContainsFunc(path.Nodes, func(n *trace.Node) bool { return n.Op == trace.Mod || n.Op == trace.Remainder }):
		s.Excuse = "its result is periodic, so its error counts against the period"
		return nil
	case slices.ContainsFunc(s.quantities(call), func(other quantity) bool { return max(c.size, q.size()) < 4*q.epsilon*other.size() }):
		s.Excuse = "that result may be the rounding error of another"
		return nil
	}
	digits := math.Round(-math.Log10(q.epsilon))
	f.At = s.f.Pkg.Position(worst.Pos)
	f.what = fmt.Sprintf("loses %g of its %g digits in %s", min(digits, math.Round(digits+math.Log10(c.off/c.size))), digits, operation(worst))
	f.Remedy = stableForm(call.Trace, path, samples)
	return f
}

// operation names an operation in a sentence.
func operation(n *trace.Node) string {
	switch {
	case n.Op == trace.Narrow:
		return "the conversion to float32"
	case n.Op.Arithmetic():
		return map[*trace.Op]string{trace.Add: "the addition", trace.Sub: "the subtraction", trace.Mul: "the product", trace.Quo: "the division", trace.Neg: "the negation"}[n.Op]
	}
	return "math." + n.Op.Name
}

// stableForm returns the usual remedy for the loss along a path, or "".
func stableForm(t trace.Trace, p trace.Path, samples bool) string {
	nearOne := func(x float64) bool { return math.Abs(math.Abs(x)-1) < 0.01 }
	switch p.Nodes[p.Worst].Op {
	case trace.Log, trace.Log2, trace.Log10:
		return "Write the argument as 1 + x, and use math.Log1p(x)."
	case trace.Acos, trace.Asin:
		return "Find the angle with math.Atan2 from both its sine and its cosine, or by the haversine formula."
	case trace.Pow:
		return "Write (1 + x)ⁿ as math.Exp(n * math.Log1p(x))."
	}
	// Otherwise two numbers cancel, and the remedy depends on what made them.
	worst := p.Nodes[p.Worst]
	fromConstant := t[worst.X].Constant() || t[worst.Y].Constant()
	for i, n := range p.Nodes[p.Worst+1:] {
		switch n.Op {
		case trace.Exp:
			if nearOne(n.Value) {
				return "Use math.Expm1(x) for math.Exp(x) - 1."
			}
			return ""
		case trace.Pow:
			if nearOne(n.Value) {
				return "Write (1 + x)ⁿ - 1 as math.Expm1(n * math.Log1p(x))."
			}
			return "Take one power out as a factor, and write the rest with math.Expm1 and math.Log1p."
		case trace.Log, trace.Log2, trace.Log10:
			return "Write the difference of two logarithms with math.Log1p."
		case trace.Erf, trace.Erfc:
			return "Compute the tail itself, with math.Erfc."
		case trace.Cos, trace.Sin:
			if nearOne(n.Value) && n.Op == trace.Cos {
				return "Write 1 - cos(x) as 2 sin²(x/2)."
			}
			return "Turn the difference into a product, or use a series for small arguments."
		case trace.Sqrt, trace.Hypot:
			return "Multiply and divide by the conjugate: √a - b is (a - b²) / (√a + b)."
		case trace.Quo:
			if i <= 1 && !t[n.Y].Constant() && !samples {
				return "Put the terms over one denominator, and simplify."
			}
		case trace.Mul:
			if fromConstant || t[n.X].Constant() || t[n.Y].Constant() {
				continue
			}
			if samples {
				return "Make two passes: subtract the mean, or the first value, before you multiply."
			}
			return "Factor the difference of the products, or keep one of them exact with math.FMA."
		case trace.Add, trace.Sub, trace.Neg, trace.Narrow:
			continue
		default:
			return ""
		}
	}
	if fromConstant {
		return "Compute the small quantity itself, and not as what is left of a constant."
	}
	return ""
}

var (
	pointName = names.Compile(`points?|coord\w*|vertex|position`)
	mayBeTiny = names.Compile(`rate|interest|prob\w*|^[pqr]$`)
)

// isPoint reports whether a leaf holds the coordinates of a place.
func isPoint(leaf *harness.Leaf) bool {
	named := load.Named(leaf.Type)
	return leaf.Rank > 0 && named != nil && pointName.MatchString(named.Obj().Name())
}
