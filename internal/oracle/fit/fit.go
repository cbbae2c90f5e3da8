// Package fit trains the networks of an oracle.
//
// The default trainer grows product units that capture rules, and refines a
// hidden layer by a second-order method. The others train the paper's plain
// network, each with the same number of evaluations.
package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// Rows are inputs, each with one target: a number, or the index of a class.
type Rows struct {
	X [][]float64
	Y []float64
}

func (r Rows) head(n int) Rows {
	n = min(n, len(r.Y))
	return Rows{r.X[:n], r.Y[:n]}
}

// A Task is one network to train.
type Task struct {
	Fit, Tune Rows    // in random order; Tune chooses among networks
	Levels    []int   // of each input; 0 for a number
	Classes   int     // 0 for a numeric target
	Rounding  float64 // the unit to which a numeric target seems to be rounded, or 0
	Effort    float64 // multiplies the trainer's budget
	Seed      uint64
	// Trace, if set, is told the least loss so far as the paper's trainers spend evaluations.
	Trace func(evaluations int, loss float64)
}

func (t *Task) random() *rand.Rand { return rand.New(rand.NewPCG(t.Seed, 1)) }

// A Trainer is a way to train a network.
type Trainer struct {
	Name string
	Doc  string
	// Train returns a network, in a curve that means nothing for classes.
	// If ctx ends, it soon returns one that is unfinished.
	Train func(ctx context.Context, t *Task) *model.Curve
}

// Named returns the trainer that has the given name.
func Named(name string) (Trainer, error) {
	var names []string
	for _, t := range Trainers() {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Trainer{}, fmt.Errorf("unknown trainer %q: choose from %s", name, strings.Join(names, ", "))
}

// quantile returns the value below which a share p of xs lies.
func quantile(xs []float64, p float64) float64 {
	sorted := slices.Clone(xs)
	slices.Sort(sorted)
	return sorted[int(math.Round(p*float64(len(xs)-1)))]
}

func absQuantile(xs []float64, p float64) float64 {
	sizes := make([]float64, len(xs))
	for i, x := range xs {
		sizes[i] = math.Abs(x)
	}
	return quantile(sizes, p)
}

// ascending returns the indices of xs in the order of their values.
func ascending(xs []float64) []int {
	order := make([]int, len(xs))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(xs[i], xs[j]) })
	return order
}

// linked returns the rows with their targets on the scale of a link.
func linked(r Rows, link model.Signal) Rows {
	z := make([]float64, len(r.Y))
	for i := range z {
		z[i] = link.Of(r.Y[i:])
	}
	return Rows{r.X, z}
}
