package kernel

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Limits on the pairs of states that score at one length, which take 16 bytes each.
const (
	maxPairs      = 1 << 20 // for two batches, which can be split
	maxPairsAlone = 1 << 25 // for two graphs, which cannot
)

var errCrowded = errors.New("too many pairs of states")

// A pair is a state of the second batch that scores with one of the first.
type pair struct {
	state int32
	score float64 // of all their walks, with the first nodes counted twice, ready for another step
}

// A scratch is the memory that one goroutine reuses.
type scratch struct {
	live, next lists[pair] // by state of the first batch
	sums       []float64   // by state of the second batch; zero between uses
	touched    []int32     // where sums is not zero
	byGraph    []float64
	scores     []float64
}

func zeroed(s []float64, n int) []float64 {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// walk calls emit for each number of steps with the summed scores of the walks
// of that length, in a matrix with a row for each graph of a and a column for
// each of b. It stops early when no pair is left.
func (w *scratch) walk(ctx context.Context, a, b *batch, emit func(steps int, scores []float64)) error {
	limit := maxPairs
	if len(a.graphs)*len(b.graphs) == 1 {
		limit = maxPairsAlone
	}
	w.start(a.level(0), b.level(0))
	for steps := 1; steps <= a.length && len(w.live.items) > 0; steps++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		la, lb := a.level(steps), b.level(steps)
		w.sums = zeroed(w.sums, len(lb.labels))
		w.scores = zeroed(w.scores, len(a.graphs)*len(b.graphs))
		w.next.start, w.next.items = append(w.next.start[:0], 0), w.next.items[:0]
		for s, lab := range la.labels {
			w.touched = w.touched[:0]
			for _, child := range la.children.at(int32(s)) {
				if pairs := w.live.at(child); len(pairs) > 0 {
					w.extend(pairs, lab.class, lb)
				}
			}
			if len(w.touched) > 0 {
				w.settle(lab, la.members.at(int32(s)), lb, len(b.graphs))
				if len(w.next.items) > limit {
					return errCrowded
				}
			}
			w.next.end()
		}
		w.live, w.next = w.next, w.live
		emit(steps, w.scores)
	}
	return nil
}

// start pairs the states in which walks end.
func (w *scratch) start(a, b *level) {
	w.live.start, w.live.items = append(w.live.start[:0], 0), w.live.items[:0]
	first := 0
	for _, lab := range a.labels {
		for first < len(b.labels) && b.labels[first].class < lab.class {
			first++
		}
		for t := first; t < len(b.labels) && b.labels[t].class == lab.class; t++ {
			w.live.items = append(w.live.items, pair{int32(t), lab.score(b.labels[t])})
		}
		w.live.end()
	}
}

// extend takes each pair one step back, to the states of b that are of the given class.
func (w *scratch) extend(pairs []pair, class int32, b *level) {
	bit, sums, touched := classBit(class), w.sums, w.touched
	for _, p := range pairs {
		if b.parentClasses[p.state]&bit == 0 {
			continue
		}
		for _, q := range b.parents.at(p.state) {
			if q.class > class {
				break
			}
			if q.class == class {
				if sums[q.state] == 0 {
					touched = append(touched, q.state)
				}
				sums[q.state] += p.score
			}
		}
	}
	w.touched = touched
}

// settle turns the sums for one state of the first batch into its pairs,
// and credits their scores to the graphs that the states come from.
func (w *scratch) settle(lab label, members []member, b *level, width int) {
	// A state of one graph adds to that graph's row. A shared state
	// is summed once, and then added to the row of each member.
	row, times := w.scores[int(members[0].graph)*width:][:width], float64(members[0].nodes)
	if len(members) > 1 {
		w.byGraph = zeroed(w.byGraph, width)
		row, times = w.byGraph, 1
	}
	pairs := w.next.items
	for _, t := range w.touched {
		first := lab.score(b.labels[t])
		score := first * w.sums[t]
		w.sums[t] = 0
		pairs = append(pairs, pair{t, first * score})
		score *= times
		for _, m := range b.members.at(t) {
			row[m.graph] += score * float64(m.nodes)
		}
	}
	w.next.items = pairs
	if len(members) > 1 {
		for _, m := range members {
			floats.AddScaled(w.scores[int(m.graph)*width:][:width], float64(m.nodes), row)
		}
	}
}
