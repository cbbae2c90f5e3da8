package distrib

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/internal/check/kin"
	"github.com/metamorph-go/metamorph/internal/harness"
)

// A Curve is the values of a member at some rising points, beside those that the rest of its family implies.
type Curve struct {
	Points, Got []float64
	Want        []float64 // nil if no member gives a proper distribution
	Discrete    bool
}

// curvePoints is enough for a small plot.
const curvePoints = 81

// Curve calls the member at fault across its distribution, at the setting of the fault.
// It is empty for a member that gives one number, or an interval's.
func (r Report) Curve(s *harness.Session, f Fault) Curve {
	role := r.Callers[f.Member].Role
	if !role.Defines() || role == kin.Interval {
		return Curve{}
	}
	var members []Member
	for _, c := range r.Callers {
		again := *c
		again.places = nil
		members = append(members, again.bind(s, r.Callers[0].params, r.Callers))
	}
	t := newTrial(members, f.Setting)
	if f.Witnesses != nil && t.witnessed() {
		t.vote()
	}
	c := Curve{Points: t.pointsAround(f), Discrete: t.discrete && role < kin.Quantile}
	c.Got = members[f.Member].Eval(f.Setting, c.Points)
	if ref := t.reference; ref != nil {
		for _, x := range c.Points {
			want := ref.cdf(x)
			switch {
			case role <= kin.LogDensity:
				want, _, _ = ref.density(x)
			case role == kin.Quantile:
				want = ref.quantile(x)
			case role == kin.InverseSurvival:
				want = ref.quantile(1 - x)
			}
			c.Want = append(c.Want, t.departure(f.Member, f.Kind, x, want, want, 0).Want)
		}
	}
	return c
}

// pointsAround returns points across the bulk of the distribution, and as far as that of a fault.
func (t *trial) pointsAround(f Fault) []float64 {
	points := make([]float64, curvePoints)
	if t.members[f.Member].Role >= kin.Quantile {
		return floats.Span(points, 0.01, 0.99)
	}
	var lo, hi float64
	if t.reference != nil {
		lo, hi = min(t.reference.quantile(0.01), f.Point), max(t.reference.quantile(0.99), f.Point)
	} else {
		lo, hi = t.whereItVaries(f.Member)
	}
	floats.Span(points, lo-(hi-lo)/10, hi+(hi-lo)/10)
	if f.Kind != WrongTotal && lo <= f.Point && f.Point <= hi { // it may be wrong only there
		points = slices.Sorted(slices.Values(append(points, f.Point)))
	}
	for i := 0; t.discrete && i < len(points); i++ {
		points[i] = math.Round(points[i])
	}
	return slices.Compact(points)
}

// whereItVaries returns the interval, near the parameters, in which a member makes nearly all of its moves.
func (t *trial) whereItVaries(member int) (lo, hi float64) {
	reach := 8 * (1 + floats.Norm(t.setting, math.Inf(1)))
	xs := floats.Span(make([]float64, 8*curvePoints), -reach, reach)
	if t.discrete {
		xs = wholeNumbers(0)
	}
	ys := zeroed(t.plain(member, xs))
	moved := make([]float64, len(xs))
	for i := 1; i < len(ys); i++ {
		if moved[i] = moved[i-1]; finite(ys[i] - ys[i-1]) {
			moved[i] += math.Abs(ys[i] - ys[i-1])
		}
	}
	total := moved[len(moved)-1]
	if total == 0 {
		return -reach, reach
	}
	first, _ := slices.BinarySearch(moved, total/200)
	last, _ := slices.BinarySearch(moved, total*199/200)
	return xs[first-1], xs[last]
}
