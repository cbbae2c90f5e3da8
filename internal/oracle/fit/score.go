package fit

import (
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// scored rates a curve by the geometric mean of the tolerance that the tuning
// rows need. It allows for rounding, and lets the tolerance vary, if that helps.
func (t *Task) scored(c *model.Curve) candidate {
	fitted, tuned := outputs(c.Network, t.Fit.X), outputs(c.Network, t.Tune.X)
	best, misses := candidate{c, math.Inf(1)}, make([]float64, len(tuned))
	for _, slack := range slices.Compact([]float64{0, t.Rounding / 2}) {
		even := model.Curve{Network: c.Network, Link: c.Link, Slack: slack}
		varied := even
		varied.Widths = widths(&model.Curve{Link: c.Link}, fitted, t.Fit.Y)
		for _, trial := range []*model.Curve{&even, &varied} {
			for i, z := range tuned {
				misses[i] = trial.Miss(z, t.Tune.Y[i])
			}
			trial.Tolerance = math.Sqrt(quantile(misses, 0.98)*quantile(misses, 0.995)) + 1e-12
			score := 0.0
			for _, y := range t.Tune.Y {
				score += math.Log(trial.Reach(y)) / float64(len(tuned))
			}
			if score < best.score {
				best = candidate{trial, score}
			}
		}
	}
	// A cut that the program does not have spoils a few rows badly, and the tuning rows may lack those.
	cuts := slices.DeleteFunc(slices.Clone(c.Network.Signals), func(s model.Signal) bool { return !isCut(s) })
	best.score += 0.3 * math.Log1p(float64(len(cuts)))
	return best
}

// widths returns how the errors of c vary with its outputs z, as shares of the greatest.
func widths(c *model.Curve, z, y []float64) (knots [][2]float64) {
	const maxKnots, leastRows = 16, 100
	order := ascending(z)
	n, widest := min(maxKnots, len(z)/leastRows), 0.0
	for k := range n {
		var misses []float64
		rows := order[k*len(z)/n : (k+1)*len(z)/n]
		for _, i := range rows {
			misses = append(misses, c.Miss(z[i], y[i]))
		}
		if knot := [2]float64{z[rows[len(rows)/2]], quantile(misses, 0.95)}; k == 0 || knot[0] > knots[len(knots)-1][0] {
			knots, widest = append(knots, knot), max(widest, knot[1])
		}
	}
	if widest == 0 || math.IsInf(widest, 0) {
		return nil
	}
	// A narrow width beside a wide one is likelier luck than precision.
	measured := slices.Clone(knots)
	for k := range knots {
		beside := max(measured[max(0, k-1)][1], measured[min(k+1, len(knots)-1)][1])
		knots[k][1] = max(knots[k][1], beside/2, widest/50) / widest
	}
	return knots
}

// isExact reports whether a scored curve leaves nothing but the rounding of arithmetic, or of the target's last digit.
func (t *Task) isExact(c *model.Curve) bool {
	fine := t.Rounding < 0.01*(slices.Max(t.Fit.Y)-slices.Min(t.Fit.Y))
	return c.Tolerance > 0 && (c.Tolerance < 1e-6 || fine && c.Reach(quantile(t.Tune.Y, 0.5)) < 0.6*t.Rounding)
}
