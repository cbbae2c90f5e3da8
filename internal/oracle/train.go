package oracle

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/oracle/fit"
	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// Options say how to train.
type Options struct {
	Trainer    fit.Trainer
	FalseAlarm float64 // the share of right rows that may be called wrong; 0 for 1%, or 2% if that is far sharper
	Effort     float64 // multiplies the trainer's budget
	Seed       uint64
	Jobs       int
	Trace      func(evaluations int, loss float64) // see fit.Task
}

// The defaults.
const (
	usualFalseAlarm, highFalseAlarm = 0.01, 0.02

	MaxBlind = 0.2 // see Quality.Blind
)

// How the rows are shared out. More rows than these would cost time that is better spent on iterations.
const (
	MinRows                   = 60
	fitShare, tuneShare       = 0.68, 0.12
	maxFitRows, maxTuningRows = 4000, 2000
)

// Train returns an oracle, however poor, and the quality of each of its outputs.
func Train(ctx context.Context, d *Dataset, o Options) (*model.Oracle, []Quality, error) {
	if err := d.checkLimits(); err != nil {
		return nil, nil, err
	}
	oracle := &model.Oracle{Outputs: make([]model.Output, len(d.Outputs))}
	describeInputs(oracle, d)
	t := &training{Options: o, oracle: oracle}
	heldOut := t.split(d)

	lower, higher := cmp.Or(o.FalseAlarm, usualFalseAlarm), cmp.Or(o.FalseAlarm, highFalseAlarm)
	qualities := make([]Quality, len(d.Outputs))
	var g errgroup.Group
	g.SetLimit(max(1, o.Jobs))
	for i, c := range d.Outputs {
		g.Go(func() error {
			oracle.Outputs[i] = t.output(ctx, i, c)
			qualities[i] = calibrateFor(&oracle.Outputs[i], rowsOf(heldOut, i), lower/float64(len(d.Outputs)), higher/float64(len(d.Outputs)))
			return ctx.Err()
		})
	}
	if err := g.Wait(); err != nil {
		return nil, nil, err
	}
	judge := model.NewJudge(oracle)
	for i, x := range heldOut.X {
		oracle.HeldOut.Count(judge.Row(x, heldOut.Y[i]).Ruling)
	}
	return oracle, qualities, nil
}

type training struct {
	Options
	oracle    *model.Oracle
	fit, tune *Dataset
}

// split shares out the rows at random, and returns those held out. The
// extremes of each input and some rows of each level go to the fit, since the
// oracle will claim to know them.
func (t *training) split(d *Dataset) *Dataset {
	random := rand.New(rand.NewPCG(t.Seed, 2))
	fitRows := min(int(fitShare*float64(len(d.X))), int(maxFitRows*max(1, t.Effort)))
	tuneRows := min(int(tuneShare*float64(len(d.X))), maxTuningRows)
	type landmark struct {
		input int
		value float64
	}
	seen := map[landmark]int{}
	var first, rest []int
	for _, row := range random.Perm(len(d.X)) {
		needed := false
		for i, x := range d.X[row] {
			in := &t.oracle.Inputs[i]
			if (in.Levels != nil || x == in.Quantiles[0] || x == in.Quantiles[quantiles]) && seen[landmark{i, x}] < 3 {
				seen[landmark{i, x}]++
				needed = true
			}
		}
		if needed {
			first = append(first, row)
		} else {
			rest = append(rest, row)
		}
	}
	order := append(first, rest...)
	t.fit, t.tune = d.Subset(order[:fitRows]), d.Subset(order[fitRows:][:tuneRows])
	return d.Subset(order[fitRows+tuneRows:])
}

func rowsOf(d *Dataset, output int) fit.Rows { return fit.Rows{X: d.X, Y: columnOf(d.Y, output)} }

// output trains the networks of one output.
func (t *training) output(ctx context.Context, i int, c Column) model.Output {
	task := fit.Task{Fit: rowsOf(t.fit, i), Tune: rowsOf(t.tune, i), Effort: t.Effort, Seed: t.Seed, Trace: t.Trace}
	for _, in := range t.fit.Inputs {
		task.Levels = append(task.Levels, len(in.Levels))
	}
	out := model.Output{Name: c.Name, Levels: c.Levels}
	var curved bool
	out.Classes, curved = classesOf(task.Fit.Y, c.Levels != nil)

	classes := task
	if classes.Classes = len(out.Classes); curved {
		classes.Classes, classes.Trace = classes.Classes+1, nil
	}
	classes.Fit, task.Fit = classify(&out, task.Fit)
	classes.Tune, task.Tune = classify(&out, task.Tune)
	if classes.Classes > 1 {
		out.Classifier = t.Trainer.Train(ctx, &classes).Network
	} else if !curved { // a constant
		out.Classifier = &model.Network{Outputs: 1}
	}
	if curved {
		if len(task.Tune.Y) == 0 {
			task.Tune = task.Fit
		}
		task.Rounding = roundingOf(task.Fit.Y)
		out.Curve = t.Trainer.Train(ctx, &task)
	}
	return out
}

// classify returns some rows with their classes as targets, and those that are left to the curve.
func classify(out *model.Output, rows fit.Rows) (classes, onCurve fit.Rows) {
	classes.X = rows.X
	for i, y := range rows.Y {
		class := out.ClassOf(y)
		classes.Y = append(classes.Y, float64(class))
		if class == len(out.Classes) {
			onCurve.X, onCurve.Y = append(onCurve.X, rows.X[i]), append(onCurve.Y, y)
		}
	}
	return classes, onCurve
}

const (
	maxNumericClasses = 10
	maxPlateaus       = 4
)

// classesOf returns the values to treat as classes, and whether a curve must give the others.
// A number is a class if there are few, or if it is far commoner than the rest, as a cap is.
func classesOf(y []float64, text bool) (classes []float64, curved bool) {
	counts := map[float64]int{}
	for _, value := range y {
		counts[value]++
	}
	values := slices.Sorted(maps.Keys(counts))
	if text || len(values) <= maxNumericClasses {
		return values, false
	}
	slices.SortStableFunc(values, func(a, b float64) int { return cmp.Compare(counts[b], counts[a]) })
	for _, value := range values[:maxPlateaus] {
		if counts[value] >= max(len(y)/200, 5, 6*counts[values[2*maxPlateaus]]) {
			classes = append(classes, value)
		}
	}
	return classes, true
}

// roundingOf returns the power of ten of which every value is a multiple, or 0.
func roundingOf(values []float64) float64 {
	for digits := -3; digits <= 9; digits++ {
		if !slices.ContainsFunc(values, func(y float64) bool {
			scaled := y * math.Pow10(digits)
			return math.Abs(scaled-math.Round(scaled)) > 1e-14*math.Abs(scaled) || math.Abs(scaled) > 1e12
		}) {
			return math.Pow10(-digits)
		}
	}
	return 0
}
