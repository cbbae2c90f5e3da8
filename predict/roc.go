package predict

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/metamorph-go/metamorph/svm"
)

// A curve is a receiver operating characteristic, from (0,0) to (1,1).
type curve struct{ falseRate, trueRate []float64 }

// roc needs examples of both classes.
func roc(decisions []float64, examples []svm.Example) curve {
	sorted, classes := slices.Clone(decisions), make([]bool, len(examples))
	for i, e := range examples {
		classes[i] = e.Positive
	}
	stat.SortWeightedLabeled(sorted, classes, nil)
	trueRate, falseRate, _ := stat.ROC(nil, sorted, classes, nil)
	return curve{falseRate, trueRate}
}

// area is the AUC: the chance that a positive example outranks a negative one, with a tie as half.
func (c curve) area() float64 { return integrate.Trapezoidal(c.falseRate, c.trueRate) }

// at returns the greatest true positive rate at a false positive rate.
func (c curve) at(x float64) float64 {
	const rounding = 1e-9
	i := sort.SearchFloat64s(c.falseRate, x+rounding)
	if i == len(c.falseRate) {
		return 1
	}
	share := max(0, x-c.falseRate[i-1]) / (c.falseRate[i] - c.falseRate[i-1])
	return c.trueRate[i-1] + share*(c.trueRate[i]-c.trueRate[i-1])
}
