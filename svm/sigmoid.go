package svm

import "math"

// A Sigmoid turns a decision value into a probability.
type Sigmoid struct {
	Slope  float64 `json:"slope"`
	Offset float64 `json:"offset"`
}

// Probability returns the chance that an example with this decision value is positive.
func (s Sigmoid) Probability(decision float64) float64 {
	return 1 / (1 + math.Exp(-(s.Slope*decision + s.Offset)))
}

// FitSigmoid fits Platt's sigmoid to decision values, one for each example,
// which should come from models that were not trained on that example.
// It uses Newton's method, after Lin, Lin and Weng, "A note on Platt's
// probabilistic outputs for support vector machines", Machine Learning 68, 2007.
//
// The slope is never negative: where the decisions are no better than chance,
// every probability is the share of positive examples.
func FitSigmoid(decisions []float64, examples []Example) Sigmoid {
	positives := float64(Positives(examples))
	negatives := float64(len(examples)) - positives
	// Targets short of 0 and 1 keep the fit finite when the classes separate.
	target := func(i int) float64 {
		if examples[i].Positive {
			return (positives + 1) / (positives + 2)
		}
		return 1 / (negatives + 2)
	}
	loss := func(s Sigmoid) (sum float64) {
		for i, d := range decisions {
			z := s.Slope*d + s.Offset
			sum += max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) - target(i)*z
		}
		return sum
	}

	prior := Sigmoid{Offset: math.Log((positives + 1) / (negatives + 1))}
	s, least := prior, loss(prior)
	for range 100 {
		const ridge = 1e-12 // keeps the Hessian invertible
		gs, gb, hss, hsb, hbb := 0.0, 0.0, ridge, 0.0, ridge
		for i, d := range decisions {
			p := s.Probability(d)
			miss, w := p-target(i), p*(1-p)
			gs, gb = gs+miss*d, gb+miss
			hss, hsb, hbb = hss+w*d*d, hsb+w*d, hbb+w
		}
		det, before := hss*hbb-hsb*hsb, least
		for step := 1.0; step > 1e-10; step /= 2 {
			next := Sigmoid{s.Slope - step*(hbb*gs-hsb*gb)/det, s.Offset - step*(hss*gb-hsb*gs)/det}
			if l := loss(next); l < least {
				s, least = next, l
				break
			}
		}
		if before-least < 1e-9 {
			break
		}
	}
	if s.Slope < 0 {
		return prior
	}
	return s
}
