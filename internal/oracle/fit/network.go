package fit

import (
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// layered returns a network whose signals all feed a layer of sigmoid units, with random weights.
func layered(t *Task, signals []model.Signal, hidden int) *model.Network {
	n := &model.Network{Signals: signals, Units: []model.Unit{{}}, Fed: len(signals) + 1, Hidden: make([]model.Neuron, hidden), Outputs: max(1, t.Classes)}
	for i := range signals {
		n.Units = append(n.Units, model.Unit{i})
	}
	n.Weights = make([]float64, n.Size())
	random := t.random()
	for i := range n.Weights {
		spread := 0.01
		if i < hidden*n.Fed {
			spread = 0.8 / math.Sqrt(float64(n.Fed))
			if i%n.Fed == 0 {
				spread = 0.8
			}
		}
		n.Weights[i] = spread * random.NormFloat64()
	}
	return n
}

// signalOf returns the signal that a factor of a unit reads.
func signalOf(factor int) int { return max(factor, ^factor) }

// adopt adds a unit of another network to n, with any signals that n lacks.
func adopt(n *model.Network, u model.Unit, signals []model.Signal) {
	own := model.Unit{}
	for _, factor := range u {
		i := slices.Index(n.Signals, signals[signalOf(factor)])
		if i < 0 {
			i, n.Signals = len(n.Signals), append(n.Signals, signals[signalOf(factor)])
		}
		if factor < 0 {
			i = ^i
		}
		own = append(own, i)
	}
	n.Units = append(n.Units, own)
}

// outputs returns the first output of n for each row.
func outputs(n *model.Network, rows [][]float64) []float64 {
	a, z := n.NewLayers(), make([]float64, len(rows))
	for i, x := range rows {
		z[i] = n.Forward(a, x)[0]
	}
	return z
}
