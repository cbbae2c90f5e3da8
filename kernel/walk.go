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

// A pair is a state of each of two batches, and the summed score of their walks.
type pair struct {
	a, b  int32
	score float64
}

// A scratch is the memory that one goroutine reuses.
type scratch struct {
	live, next []pair   // in the order of a, after a first that matches nothing
	rows       []groups // by a: where its live pairs begin, and the buckets of the parents of their b
	links      []link
	stepped    []pair  // a has stepped back, and b is about to
	latest     []int32 // by b: its last pair in next
	byGraph    []float64
	scores     []float64 // of one length
	totals     []float64 // of all lengths, by λ
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func zeroed[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}

// walk calls emit for each number of steps with the summed scores of the walks
// of that length, in a matrix with a row for each graph of a and a column for
// each of b. If a is b, only the lower triangle is complete. It stops early when
// no pair is left.
func (w *scratch) walk(ctx context.Context, a, b *batch, emit func(steps int, scores []float64)) error {
	limit := maxPairs
	if len(a.graphs)*len(b.graphs) == 1 {
		limit = maxPairsAlone
	}
	w.start(a.level(0), b.level(0))
	for steps := 1; steps <= a.length && len(w.live) > 1; steps++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !w.step(a.level(steps), b.level(steps), limit) {
			return errCrowded
		}
		if a == b {
			w.dropMirrored(a.level(steps))
		}
		w.scores = zeroed(w.scores, len(a.graphs)*len(b.graphs))
		w.credit(a.level(steps), b.level(steps), len(b.graphs))
		emit(steps, w.scores)
	}
	return nil
}

// start pairs the states in which walks end.
func (w *scratch) start(a, b *level) {
	w.live = append(w.live[:0], pair{a: -1})
	first := 0
	for s, lab := range a.labels {
		for first < len(b.labels) && b.labels[first].bucket() < lab.bucket() {
			first++
		}
		for t := first; t < len(b.labels) && b.labels[t].bucket() == lab.bucket(); t++ {
			if b.labels[t].class == lab.class {
				w.live = append(w.live, pair{int32(s), int32(t), lab.score(b.labels[t])})
			}
		}
	}
}

// step replaces the live pairs by the pairs of their parents that are of one class.
// It gives up, and returns false, past the limit.
func (w *scratch) step(a, b *level, limit int) bool {
	live, rows := w.live[1:], zeroed(w.rows, len(a.groups))
	for i, p := range slices.Backward(live) {
		rows[p.a] = groups{rows[p.a].buckets | b.groups[p.b].buckets, int32(i)}
	}
	// Each filter writes every item, and moves on only from those that it keeps.
	links, n := resized(w.links, len(a.links)), 0
	for _, k := range a.links {
		links[n] = k
		n += int(rows[k.child].buckets >> a.labels[k.state].bucket() & 1)
	}
	w.rows, w.links = rows, links[:n]

	const chunk = 1024 // pairs, which stay in the cache
	stepped := resized(w.stepped, chunk+len(b.groups))
	w.stepped, w.latest = stepped, zeroed(w.latest, len(b.labels))
	w.next = append(w.next[:0], pair{a: -1}) // for latest to point at
	n = 0
	for _, k := range w.links {
		bucket := a.labels[k.state].bucket()
		for _, p := range live[rows[k.child].first:] {
			if p.a != k.child {
				break
			}
			g := b.groups[p.b]
			stepped[n] = pair{k.state, g.index(bucket), p.score}
			n += int(g.buckets >> bucket & 1)
		}
		if n >= chunk {
			if w.join(stepped[:n], a, b); len(w.next) > limit {
				return false
			}
			n = 0
		}
	}
	w.join(stepped[:n], a, b)
	w.live, w.next = w.next, w.live
	return true
}

// join adds to the next pairs. Each of stepped has a state of a, and a group of the parents of b.
func (w *scratch) join(stepped []pair, a, b *level) {
	next, latest, starts, parents, labels := w.next, w.latest, b.parents.start, b.parents.items, b.labels
	for _, p := range stepped {
		class := a.labels[p.a].class
		for i, end := starts[p.b], starts[p.b+1]; i < end; i++ {
			t := parents[i]
			if labels[t].class != class {
				continue
			}
			if known := &next[latest[t]]; known.a == p.a {
				known.score += p.score
			} else {
				latest[t] = int32(len(next))
				next = append(next, pair{p.a, t, p.score})
			}
		}
	}
	w.next = next
}

// dropMirrored serves a batch that is compared with itself, of which only the
// lower triangle is wanted. A pair whose graphs all lie above the diagonal adds
// nothing to that, and nor do its parents, since their graphs are among its own.
func (w *scratch) dropMirrored(l *level) {
	live, n := w.live[1:], 0
	for _, p := range live {
		last, first := l.members.items[l.members.start[p.a+1]-1], l.sole[p.b]
		live[n] = p
		n += int(one(last.graph >= first.graph))
	}
	w.live = w.live[:1+n]
}

// credit scores the first nodes of the live pairs, and adds the pairs to the scores
// of their graphs. It then scores those nodes again, as the end of the next step.
func (w *scratch) credit(a, b *level, width int) {
	w.byGraph = zeroed(w.byGraph, width)
	live, scores := w.live[1:], w.scores
	for i := range live {
		p := &live[i]
		first := a.labels[p.a].score(b.labels[p.b])
		score := first * p.score
		p.score = first * score

		m, other := a.sole[p.a], b.sole[p.b]
		if times := int(m.nodes) * int(other.nodes); times != 0 {
			scores[int(m.graph)*width+int(other.graph)] += score * float64(times)
			continue
		}
		if m.nodes != 0 {
			spread(scores[int(m.graph)*width:], score*float64(m.nodes), b.members.at(p.b))
			continue
		}
		// A shared state is summed once, and then added to the row of each member.
		spread(w.byGraph, score, b.members.at(p.b))
		if i+1 == len(live) || live[i+1].a != p.a {
			for _, m := range a.members.at(p.a) {
				floats.AddScaled(scores[int(m.graph)*width:][:width], float64(m.nodes), w.byGraph)
			}
			clear(w.byGraph)
		}
	}
}

func spread(row []float64, score float64, members []member) {
	for _, m := range members {
		row[m.graph] += score * float64(m.nodes)
	}
}
