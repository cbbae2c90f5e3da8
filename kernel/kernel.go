// Package kernel measures the similarity of graphs by the walks that they share.
//
// Two nodes score 1 if they have the same operation, 0.5 if they have the same
// family, and otherwise 0. A pair of steps scores the product of its two pairs
// of nodes, and a pair of walks the product of its pairs of steps. The kernel is
// the sum, over n from 1 to a greatest length, of λⁿ times the scores of all
// pairs of walks of n steps.
//
// Walks follow a graph's Flow edges. To walk other edges, or to compare other
// labels, pass graphs that have those as their Flow and their Op.
//
// # Method
//
// Graphs are compared in batches. Within a batch, all nodes whose next n steps
// look alike are merged into one state, whichever graph they come from, so an
// idiom such as the head of a loop is scored once, not once for each pair of
// graphs that use it. The scores of n+1 steps grow backwards from the pairs of
// states that still score after n, so a pair costs nothing once it has died.
// The result is exact.
package kernel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/metamorph-go/metamorph/cfg"
)

const (
	// DefaultLength is the usual number of steps in the longest walk.
	DefaultLength = 10
	// MaxLength is the greatest Options.Length.
	MaxLength = 1000
)

// ErrOverflow is returned for a kernel too great for a float64.
var ErrOverflow = errors.New("the kernel overflows; use shorter walks")

// Options configure a Set. The zero value is ready to use.
type Options struct {
	Length int // steps in the longest walk; 0 for DefaultLength
	Jobs   int // goroutines; 0 for one a core. The result does not depend on it

	// Raw asks for the kernel itself. Otherwise k(g,h) is divided by
	// √(k(g,g)·k(h,h)), and lies between 0 and 1.
	Raw bool

	// Progress, if set, is called as work gets done, from any goroutine.
	Progress func(done, total int)
}

// A Set is some graphs, prepared once for any number of comparisons.
// It keeps no reference to them, and is safe for concurrent use.
type Set struct {
	options Options
	words   vocabulary
	batches []*batch
	n       int

	mu          sync.Mutex
	lastLambdas []float64 // repeated comparisons reuse the scales
	lastScales  [][]float64
}

// NewSet prepares graphs. An operation must have the same family wherever it occurs.
func NewSet(ctx context.Context, graphs []*cfg.Graph, o Options) (*Set, error) {
	if o.Length == 0 {
		o.Length = DefaultLength
	}
	if o.Length < 0 || o.Length > MaxLength {
		return nil, fmt.Errorf("the length of a walk must be from 1 to %d, not %d", MaxLength, o.Length)
	}
	if o.Jobs <= 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	return newSet(ctx, graphs, o, newVocabulary())
}

func newSet(ctx context.Context, graphs []*cfg.Graph, o Options, words vocabulary) (*Set, error) {
	encoded, err := words.encode(graphs)
	if err != nil {
		return nil, err
	}
	return &Set{options: o, words: words, batches: partition(encoded, o.Length), n: len(graphs)}, ctx.Err()
}

// Gram returns the kernel between every two graphs of the set, for each λ.
// One pass serves them all. Unless Options.Raw is set, a graph without edges
// scores 1 with itself and 0 with any other.
func (s *Set) Gram(ctx context.Context, lambdas ...float64) ([]*Symmetric, error) {
	grams := make([]*Symmetric, len(lambdas))
	for l := range grams {
		grams[l] = newSymmetric(s.n)
	}
	var tiles [][2]*batch
	for gap := range s.batches { // the diagonal first, since it takes longest
		for i, a := range s.batches[gap:] {
			tiles = append(tiles, [2]*batch{a, s.batches[i]})
		}
	}
	err := s.sum(ctx, tiles, lambdas, s.options.Progress, func(l, i int) []float64 { return grams[l].lower(i) })
	if err != nil {
		return nil, err
	}
	if !s.options.Raw {
		for _, g := range grams {
			g.normalise()
		}
	}
	return grams, nil
}

// Compare returns the kernel between each query and each graph of the set.
// The result is indexed by λ, query and graph.
func (s *Set) Compare(ctx context.Context, queries []*cfg.Graph, lambdas ...float64) ([][][]float64, error) {
	q, err := newSet(ctx, queries, s.options, s.words.clone())
	if err != nil {
		return nil, err
	}
	blocks, err := s.against(ctx, q.batches, q.n, lambdas)
	if err != nil || s.options.Raw {
		return blocks, err
	}
	rows, err := q.scales(ctx, lambdas)
	if err != nil {
		return nil, err
	}
	columns, err := s.scales(ctx, lambdas)
	if err != nil {
		return nil, err
	}
	for l, block := range blocks {
		for i, row := range block {
			normalise(row, rows[l][i], columns[l])
		}
	}
	return blocks, nil
}

// against returns the raw kernel between the n graphs of some batches and those of s.
func (s *Set) against(ctx context.Context, batches []*batch, n int, lambdas []float64) ([][][]float64, error) {
	blocks := make([][][]float64, len(lambdas))
	for l := range blocks {
		blocks[l] = newMatrix(n, s.n)
	}
	var tiles [][2]*batch
	for _, a := range batches {
		for _, b := range s.batches {
			tiles = append(tiles, [2]*batch{a, b})
		}
	}
	return blocks, s.sum(ctx, tiles, lambdas, s.options.Progress, func(l, i int) []float64 { return blocks[l][i] })
}

// scales returns the factor that normalises each graph, for each λ.
func (s *Set) scales(ctx context.Context, lambdas []float64) ([][]float64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Equal(lambdas, s.lastLambdas) {
		return s.lastScales, nil
	}
	scales := newMatrix(len(lambdas), s.n)
	err := s.each(ctx, len(s.batches), nil, func(w *scratch, i int) error {
		b := s.batches[i]
		for g := range b.graphs {
			alone, at := b.slice(g, g+1), b.first+g
			if err := w.sum(ctx, alone, alone, lambdas, func(l, _ int) []float64 { return scales[l] }); err != nil {
				return err
			}
			for l := range scales {
				scales[l][at] = scale(scales[l][at])
			}
		}
		return nil
	})
	if err == nil {
		s.lastLambdas, s.lastScales = slices.Clone(lambdas), scales
	}
	return scales, err
}
