package oracle

import (
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/oracle/fit"
	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// leastTolerance allows for another order of arithmetic. A link has a deviation of 1.
const leastTolerance = 1e-8

// calibrate sets the thresholds of an output so that a right row like the
// held-out ones is called wrong with at most the given probability.
func calibrate(o *model.Output, heldOut fit.Rows, rate float64) Quality {
	stated := rate
	if o.Classifier != nil && o.Curve != nil {
		rate /= 2
	}
	var deficits, misses []float64
	p := model.NewPredictor(o)
	for i, x := range heldOut.X {
		c := p.Compare(x, heldOut.Y[i])
		deficits, misses = append(deficits, c.Nearest.Deficit), append(misses, c.Nearest.Miss)
	}
	o.Margin = threshold(deficits, rate)
	if o.Curve != nil {
		o.Curve.Tolerance = max(leastTolerance, threshold(misses, rate))
	}
	q := assess(o, heldOut)
	q.FalseAlarm = stated
	return q
}

// threshold returns a split-conformal bound. A further score exceeds the k'th
// highest of n with probability k/(n+1), give or take √k/(n+1), and k is chosen
// so that the sum is the rate. If there are too few scores for the rate, it returns
// twice the highest.
func threshold(scores []float64, rate float64) float64 {
	for i, score := range scores {
		if !(score < hopeless) {
			scores[i] = hopeless
		}
	}
	slices.Sort(scores)
	if allowed := rate * float64(len(scores)+1); allowed >= 1 {
		return scores[len(scores)-max(1, int(math.Pow(math.Sqrt(allowed+0.25)-0.5, 2)))]
	}
	return 2 * scores[len(scores)-1]
}

// hopeless stands for an infinite score, which a file cannot hold.
const hopeless = 1e100

// Quality says how sharp the oracle is on one output, by the held-out rows.
type Quality struct {
	Output     string  `json:"output"`
	FalseAlarm float64 `json:"false_alarm"` // that its thresholds were set for
	Classes    int     `json:"classes,omitempty"`
	// Tolerance is the median tolerance of a numeric output, and Relative that as a share of the output.
	Tolerance float64 `json:"tolerance,omitempty"`
	Relative  float64 `json:"relative_tolerance,omitempty"`
	// Blind is the share of rows that are not called wrong when given another row's different output.
	Blind float64 `json:"blind"`
}

func assess(o *model.Output, heldOut fit.Rows) Quality {
	const maxRows = 5000
	q, p := Quality{Output: o.Name, Classes: len(o.Classes)}, model.NewPredictor(o)
	var reaches, shares []float64
	swaps, missed := 0, 0
	for i, y := range heldOut.Y[:min(maxRows, len(heldOut.Y))] {
		if o.Curve != nil && o.ClassOf(y) == len(o.Classes) && y != 0 {
			if reach := o.Curve.Reach(y); reach < hopeless {
				reaches, shares = append(reaches, reach), append(shares, min(hopeless, reach/math.Abs(y)))
			}
		}
		for k := 1; k <= 8; k++ {
			if other := heldOut.Y[(i+k)%len(heldOut.Y)]; other != y {
				if swaps++; o.Rule(p.Compare(heldOut.X[i], other)) < model.RuledWrong {
					missed++
				}
			}
		}
	}
	q.Blind, q.Tolerance, q.Relative = float64(missed)/float64(max(1, swaps)), median(reaches), median(shares)
	return q
}

func median(xs []float64) float64 {
	if len(xs) == 0 {
		return 0
	}
	slices.Sort(xs)
	return xs[len(xs)/2]
}

// calibrateFor uses the lower rate, unless the higher would make the oracle several times sharper.
// A few held-out rows that the networks get quite wrong can otherwise blind it to everything.
func calibrateFor(o *model.Output, heldOut fit.Rows, lower, higher float64) Quality {
	const blurred, gain = 0.01, 5
	strict := calibrate(o, heldOut, lower)
	if higher > lower && strict.Blind > blurred {
		if relaxed := calibrate(o, heldOut, higher); relaxed.Blind*gain < strict.Blind {
			return relaxed
		}
		return calibrate(o, heldOut, lower)
	}
	return strict
}
