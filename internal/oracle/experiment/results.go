package experiment

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Results are those of every trainer on every subject.
type Results struct {
	Subjects []string        `json:"subjects"`
	Trainers []TrainerResult `json:"trainers"`

	effort float64
}

// A TrainerResult has a trainer's results on each subject, and their mean.
type TrainerResult struct {
	Trainer  string   `json:"trainer"`
	Mean     Result   `json:"mean"`
	Subjects []Result `json:"subjects"`
}

// A Result holds percentages. MCO is the share of correct outputs not called
// ok, and MWO that of changed outputs not called wrong, for 1 to 5 faults.
type Result struct {
	Subject       string              `json:"subject"`
	Refused       int                 `json:"refused"` // oracles that train would not have saved
	ValidationMCO Estimate            `json:"validation_mco"`
	TestMCO       Estimate            `json:"test_mco"` // with no fault, when every row is correct
	MCO           [MaxFaults]Estimate `json:"mco"`
	MWO           [MaxFaults]Estimate `json:"mwo"`

	bySize [greatestPower - leastPower + 1]Estimate
	losses [checkpoints]Estimate // as powers of ten
}

// An Estimate is a mean over the folds, with its standard deviation.
type Estimate struct {
	Mean  float64 `json:"mean"`
	SD    float64 `json:"sd"`
	Folds int     `json:"folds"` // that had anything to measure
}

func summarise(o Options, trials [][][]trial) *Results {
	r := &Results{Subjects: o.Subjects, effort: o.Effort}
	for t, trainer := range o.Trainers {
		row := TrainerResult{Trainer: trainer.Name, Mean: resultOf("mean", trials[t])}
		for s, name := range o.Subjects {
			row.Subjects = append(row.Subjects, resultOf(name, trials[t][s:s+1]))
		}
		r.Trainers = append(r.Trainers, row)
	}
	return r
}

// resultOf sums up trials by subject and fold. Each subject counts alike.
func resultOf(name string, trials [][]trial) Result {
	estimate := func(measure func(*trial) float64) Estimate {
		var means []float64
		for fold := range trials[0] {
			var values []float64
			for _, folds := range trials {
				if x := measure(&folds[fold]); !math.IsNaN(x) && !math.IsInf(x, 0) {
					values = append(values, x)
				}
			}
			if values != nil {
				means = append(means, stat.Mean(values, nil))
			}
		}
		e := Estimate{Folds: len(means)}
		if e.Folds > 0 {
			e.Mean, e.SD = stat.PopMeanStdDev(means, nil)
		}
		return e
	}
	r := Result{Subject: name, ValidationMCO: estimate(func(t *trial) float64 { return t.validation.percent() })}
	r.TestMCO = estimate(func(t *trial) float64 { return t.test.percent() })
	for k := range MaxFaults {
		r.MCO[k] = estimate(func(t *trial) float64 { return t.correct[k].percent() })
		r.MWO[k] = estimate(func(t *trial) float64 { return t.wrong[k].percent() })
	}
	for k := range r.bySize {
		r.bySize[k] = estimate(func(t *trial) float64 { return t.bySize[k].percent() })
	}
	for k := range r.losses {
		r.losses[k] = estimate(func(t *trial) float64 { return math.Log10(t.losses[k]) })
	}
	for _, folds := range trials {
		for _, t := range folds {
			if t.refused {
				r.Refused++
			}
		}
	}
	return r
}
