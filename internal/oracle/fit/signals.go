package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// raw returns the operation of s on each row.
func raw(s model.Signal, rows [][]float64) []float64 {
	column := make([]float64, len(rows))
	for i, x := range rows {
		column[i] = s.Raw(x)
	}
	return column
}

// standardised gives s a mean of 0 and a deviation of 1.
func standardised(s model.Signal, rows [][]float64) model.Signal {
	column := raw(s, rows)
	size := max(floats.Norm(column, math.Inf(1)), 1e-300) // keeps the squares from overflowing
	floats.Scale(1/size, column)
	mean, deviation := stat.PopMeanStdDev(column, nil)
	if !(deviation > 1e-14) {
		deviation = 1
	}
	s.Centre, s.Scale = mean*size, deviation*size
	return s
}

// logarithm returns a signal that spreads out the small values of an input,
// and the ratio of the large values to those. It is 1 if there is no such signal.
func logarithm(input int, rows [][]float64) (s model.Signal, span float64) {
	column := raw(model.Signal{A: input}, rows)
	lo, hi := slices.Min(column), slices.Max(column)
	switch {
	case lo > 0:
		return standardised(model.Signal{Op: model.OpLog, A: input, Knee: 1}, rows), hi / lo
	case hi < 0:
		return standardised(model.Signal{Op: model.OpLog, A: input, Knee: -1}, rows), lo / hi
	case lo == hi:
		return s, 1
	}
	for i, x := range column {
		column[i] = math.Abs(x)
	}
	knee := quantile(slices.DeleteFunc(column, func(x float64) bool { return x == 0 }), 0.1)
	return standardised(model.Signal{Op: model.OpAsinh, A: input, Knee: knee}, rows), max(hi, -lo) / knee
}

// links returns the scales on which to try a numeric target, the plain one first.
func links(y []float64) []model.Signal {
	rows := slices.Collect(slices.Chunk(y, 1))
	all := []model.Signal{standardised(model.Signal{}, rows)}
	log, span := logarithm(0, rows)
	// A tail that dies away, as a probability's does, would take up all of a logarithm's range.
	if knee := absQuantile(y, 0.1); log.Op == model.OpLog && absQuantile(y, 0) < knee/300 {
		log = standardised(model.Signal{Op: model.OpAsinh, Knee: knee}, rows)
	}
	if span > 1.05 {
		all = append(all, log)
	}
	return all
}

func levelSignal(input, level int) model.Signal {
	return model.Signal{Op: model.OpLevel, A: input, B: level, Centre: 0.5}
}

// inputSignals returns each number standardised, and a step for each level but the first.
func inputSignals(t *Task) []model.Signal {
	var signals []model.Signal
	for i, levels := range t.Levels {
		if levels == 0 {
			signals = append(signals, standardised(model.Signal{A: i}, t.Fit.X))
		}
		for level := 1; level < levels; level++ {
			signals = append(signals, levelSignal(i, level))
		}
	}
	return signals
}

// logSignals returns the logarithms of the inputs that span more than a given ratio.
// One that reaches zero must span more, as even a uniform one spans 10.
func logSignals(t *Task, ratio float64) []model.Signal {
	var signals []model.Signal
	for i, levels := range t.Levels {
		if s, span := logarithm(i, t.Fit.X); levels == 0 && span > ratio && (s.Op == model.OpLog || span > 30) {
			signals = append(signals, s)
		}
	}
	return signals
}

// The pairs of inputs grow as the square, so only narrow tables get them.
const (
	maxRatioInputs = 10
	maxPairInputs  = 6
)

// pairSignals returns what programs often compare with a constant: the ratio, product or difference of two inputs.
func pairSignals(t *Task) []model.Signal {
	var numbers []int
	lo, hi := map[int]float64{}, map[int]float64{}
	for i, levels := range t.Levels {
		column := raw(model.Signal{A: i}, t.Fit.X)
		slices.Sort(column)
		if column = slices.Compact(column); levels == 0 && len(column) > 3 {
			numbers, lo[i], hi[i] = append(numbers, i), column[0], column[len(column)-1]
		}
	}
	if len(numbers) > maxRatioInputs {
		return nil
	}
	var signals []model.Signal
	for k, a := range numbers {
		for _, b := range numbers[:k] {
			if lo[b] > 0 {
				signals = append(signals, model.Signal{Op: model.OpRatio, A: a, B: b})
			} else if lo[a] > 0 {
				signals = append(signals, model.Signal{Op: model.OpRatio, A: b, B: a})
			}
			if len(numbers) > maxPairInputs {
				continue
			}
			signals = append(signals, model.Signal{Op: model.OpProduct, A: a, B: b})
			if alike := (hi[a] - lo[a]) / (hi[b] - lo[b]); alike > 0.1 && alike < 10 {
				signals = append(signals, model.Signal{Op: model.OpDifference, A: a, B: b})
			}
		}
	}
	return slices.DeleteFunc(signals, func(s model.Signal) bool { return floats.Norm(raw(s, t.Fit.X), math.Inf(1)) > 1e300 })
}

// productFeeds returns the inputs together with their products, if those are few.
func productFeeds(t *Task) [][]model.Signal {
	const maxProducts = 10
	var products []model.Signal
	for _, s := range pairSignals(t) {
		if s.Op == model.OpProduct {
			products = append(products, standardised(s, t.Fit.X))
		}
	}
	if len(products) == 0 || len(products) > maxProducts {
		return nil
	}
	return [][]model.Signal{append(inputSignals(t), products...)}
}
