package model

import (
	"fmt"
	"math"
)

// An Output predicts one column: as a class, as a number on a curve, or as
// either, such as a credit limit that is zero when credit is refused.
type Output struct {
	Name   string   `json:"name"`
	Levels []string `json:"levels,omitempty"` // if it is text; a value is then an index

	// Classifier scores each of Classes, and last the curve, if there is one.
	Classes    []float64 `json:"classes,omitempty"`
	Classifier *Network  `json:"classifier,omitempty"`
	// Margin is how far a class must trail the best to be ruled out.
	Margin float64 `json:"margin,omitempty"`

	Curve *Curve `json:"curve,omitempty"`
}

// A Curve predicts a number, on the scale of Link.
type Curve struct {
	Network   *Network `json:"network"`
	Link      Signal   `json:"link"`
	Tolerance float64  `json:"tolerance"` // on the scale of Link, in widths
	// Widths holds the usual size of the network's error at some of its outputs, as rising pairs of output and size.
	Widths [][2]float64 `json:"widths,omitempty"`
	Slack  float64      `json:"slack,omitempty"` // for rounding, on the scale of the output
}

// width interpolates Widths.
func (c *Curve) width(z float64) float64 {
	last := [2]float64{z, 1}
	for i, next := range c.Widths {
		if i > 0 && z < next[0] {
			return last[1] + (next[1]-last[1])*math.Max(0, z-last[0])/(next[0]-last[0])
		}
		last = next
	}
	return last[1]
}

// Miss returns how many widths actual lies from the network's output z.
func (c *Curve) Miss(z, actual float64) float64 {
	gap := c.Link.Invert(z) - actual
	if math.Abs(gap) <= c.Slack {
		return 0
	}
	miss := math.Abs(c.Link.Of([]float64{actual + math.Copysign(c.Slack, gap)}) - z)
	if math.IsNaN(miss) {
		return math.Inf(1)
	}
	return miss / c.width(z)
}

// Reach returns how far from expected an output may lie.
func (c *Curve) Reach(expected float64) float64 {
	z := c.Link.Of([]float64{expected})
	reach := c.Tolerance * c.width(z)
	return math.Abs(c.Link.Invert(z+reach)-c.Link.Invert(z-reach))/2 + c.Slack
}

// ClassOf returns the index of a value in Classes, or len(Classes).
func (o *Output) ClassOf(value float64) int {
	for i, class := range o.Classes {
		if math.Abs(value-class) <= 1e-9*math.Abs(class) {
			return i
		}
	}
	return len(o.Classes)
}

// A Ruling is what the oracle says of an output.
type Ruling uint8

// The rulings, of which a row gets the highest among its outputs.
const (
	RuledOK Ruling = iota
	RuledUnknown
	RuledWrong
	RuledGross // wrong, and not narrowly
)

func (r Ruling) String() string { return [...]string{"ok", "unknown", "wrong", "wrong"}[r] }

// grossMiss is the number of tolerances beyond which a miss is gross.
const grossMiss = 10

// A Predictor evaluates an output, for one goroutine.
type Predictor struct {
	Output            *Output
	classifier, curve *Layers
}

// NewPredictor returns a predictor for o.
func NewPredictor(o *Output) *Predictor {
	p := &Predictor{Output: o}
	if o.Classifier != nil {
		p.classifier = o.Classifier.NewLayers()
	}
	if o.Curve != nil {
		p.curve = o.Curve.Network.NewLayers()
	}
	return p
}

// A Distance says how far an actual output is from a prediction.
type Distance struct {
	Deficit float64 // by which the class of the actual output trails the best
	Miss    float64 // from the curve, if the actual output is of no class
}

// A Comparison sets an actual output against the prediction.
type Comparison struct {
	Expected           float64
	Likeliest, Nearest Distance // the second allows for doubtful steps
}

// Compare predicts the output for the inputs x.
func (p *Predictor) Compare(x []float64, actual float64) Comparison {
	var c Comparison
	o := p.Output
	best, class, other := 0, o.ClassOf(actual), len(o.Classes)
	if o.Classifier != nil {
		o.Classifier.eachOutcome(p.classifier, x, func(scores []float64, doubtful bool) {
			top, deficit := Highest(scores), math.Inf(1)
			if class < len(scores) {
				deficit = scores[top] - scores[class]
			}
			if !doubtful {
				best, c.Likeliest.Deficit, c.Nearest.Deficit = top, deficit, deficit
			}
			c.Nearest.Deficit = math.Min(c.Nearest.Deficit, deficit)
		})
	}
	if o.Curve != nil && (best == other || class == other) {
		o.Curve.Network.eachOutcome(p.curve, x, func(z []float64, doubtful bool) {
			miss := o.Curve.Miss(z[0], actual)
			if !doubtful {
				c.Expected, c.Likeliest.Miss, c.Nearest.Miss = o.Curve.Link.Invert(z[0]), miss, miss
			}
			c.Nearest.Miss = math.Min(c.Nearest.Miss, miss)
		})
	}
	if class < other {
		if best == other && c.Likeliest.Miss <= o.Curve.Tolerance { // the curve meets a cap or a floor here
			c.Likeliest.Deficit, c.Nearest.Deficit = 0, 0
		}
		c.Likeliest.Miss, c.Nearest.Miss = 0, 0
	}
	if best < other {
		c.Expected = o.Classes[best]
	}
	return c
}

// Highest returns the index of the best score.
func Highest(scores []float64) int {
	best := 0
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}
	return best
}

// Rule applies the thresholds of o to a comparison.
func (o *Output) Rule(c Comparison) Ruling {
	tolerance := 0.0
	if o.Curve != nil {
		tolerance = o.Curve.Tolerance
	}
	switch {
	case c.Nearest.Deficit > o.Margin, c.Nearest.Miss > grossMiss*tolerance:
		return RuledGross
	case c.Nearest.Miss > tolerance:
		return RuledWrong
	case c.Likeliest.Deficit != 0, c.Likeliest.Miss > tolerance:
		return RuledUnknown
	}
	return RuledOK
}

// Expectation describes an expected value, with its tolerance if it has one.
func (o *Output) Expectation(expected float64) string {
	if o.Curve == nil || o.ClassOf(expected) < len(o.Classes) {
		return Spell(o.Levels, expected)
	}
	reach := o.Curve.Reach(expected)
	digits := math.Max(3, math.Min(10, 3+math.Log10(math.Abs(expected)/reach)))
	return fmt.Sprintf("%.*g ± %.2g", int(digits), expected, reach)
}
