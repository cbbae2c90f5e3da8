package illustrate

import (
	"fmt"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/distrib"
	"github.com/metamorph-go/metamorph/internal/check/kin"
	"github.com/metamorph-go/metamorph/internal/emit/plot"
)

// besideFamily plots a function of a distribution beside what the others imply.
func (m measurer) besideFamily() *plot.Plot {
	report := m.Func.Distribution()
	i := slices.IndexFunc(report.Faults, func(f distrib.Fault) bool { return report.Callers[f.Member].Pos == m.At })
	if i < 0 {
		return nil
	}
	fault := report.Faults[i]
	member, curve := report.Callers[fault.Member], report.Curve(m.session, fault)
	if curve.Got == nil {
		return nil
	}
	p := &plot.Plot{
		Caption: fmt.Sprintf("%s, with the parameters of the call shown.", member.Short),
		X:       plot.Axis{Label: "x"}, Y: plot.Axis{Label: member.Role.String()},
		Xs: curve.Points, Got: curve.Got, Want: curve.Want, Discrete: curve.Discrete,
		GotLabel: member.Short, WantLabel: "what the other functions imply",
	}
	switch member.Role {
	case kin.CDF, kin.Survival:
		p.Bounds, p.Caption = []float64{0, 1}, p.Caption+" A probability stays between the lines at 0 and 1."
	case kin.Density:
		p.Bounds = []float64{0}
	case kin.Quantile, kin.InverseSurvival:
		p.X.Label = "probability"
	default:
	}
	if fault.Kind != distrib.WrongTotal && curve.Points[0] <= fault.Point && fault.Point <= slices.Max(curve.Points) {
		p.Marked = []float64{fault.Point}
	}
	return p
}
