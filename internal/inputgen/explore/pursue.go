package explore

import (
	"iter"
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/optimize"
)

// The effort of an attempt is its budget. It doubles with each round.
const (
	leastEffort = 64
	hardEffort  = 1024 // from here on, a round need not wait for the one before, which seldom gains anything
	mostEffort  = 4096
)

// An attempt is one run of the optimiser for one goal. An optimiser must know the cost of
// one input to choose the next, so several run side by side, as coroutines, to fill a batch.
type attempt struct {
	effort, spent int
	resume        func() (struct{}, bool) // until it waits for a call, or reports false at its end
}

// Pursue searches until the goals are met or the budget is spent. Each open
// goal gets a short search, and then a longer one, so that no
// infeasible goal starves the others.
func (h *Search) Pursue(goals []*Goal) {
	open := slices.Clone(goals)
	var running []*attempt
	for effort := leastEffort; !h.over(); effort = min(2*effort, mostEffort) {
		if open = slices.DeleteFunc(open, (*Goal).Met); len(open) == 0 {
			break
		}
		// An answer of everyday size makes a better test, so the first rounds look for one.
		h.Space.Gentle = effort <= 256 && h.spent < h.options.Budget/8
		h.Draw(effort / 4)
		running = h.round(open, effort, running)
	}
	for len(running) > 0 {
		running = h.advance(running)
	}
}

// round starts an attempt at each goal that is or becomes ready, beside those that are running. It returns those that still are.
func (h *Search) round(goals []*Goal, effort int, running []*attempt) []*attempt {
	waiting, noneReady := slices.Clone(goals), !slices.ContainsFunc(goals, (*Goal).ready)
	for !h.over() {
		if !h.hasRoom(running) {
			running = h.advance(running)
			continue
		}
		i := slices.IndexFunc(waiting, func(g *Goal) bool { return noneReady || g.ready() })
		switch {
		case i >= 0:
			if !waiting[i].Met() {
				running = append(running, h.attempt(waiting[i], effort))
			}
			waiting = slices.Delete(waiting, i, i+1)
		case len(running) == 0 || 2*effort >= hardEffort:
			return running
		default:
			running = h.advance(running)
		}
	}
	return running
}

// hasRoom reports whether another attempt may start. The budget goes first to those that have.
func (h *Search) hasRoom(running []*attempt) bool {
	promised := h.spent
	for _, a := range running {
		promised += a.effort - a.spent
	}
	return len(running) < batchSize && promised < h.options.Budget
}

// advance makes one call for each attempt, and returns those that go on.
func (h *Search) advance(running []*attempt) []*attempt {
	running = slices.DeleteFunc(running, func(a *attempt) bool {
		_, more := a.resume()
		return !more
	})
	h.flush()
	return running
}

// attempt returns one that must be resumed until it ends.
func (h *Search) attempt(g *Goal, effort int) *attempt {
	// The nearest trial may be a dead end, so others that got somewhere get their turn.
	var starts [][]law.Value
	corpus := h.archive.corpus
	for range min(len(corpus), 1+effort/512) {
		starts = append(starts, corpus[h.rand.IntN(len(corpus))].Args)
	}
	if g.review(); g.best != nil && (effort < 256 || h.rand.IntN(3) > 0) {
		starts = slices.Insert(starts, 0, g.best.Args)
	}
	a, space, seed := &attempt{effort: effort}, h.Space.Focused(h.Func.Pkg.TypesInfo, g.focus), h.rand.Uint64()
	a.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
		over := false
		wait := func() { over = !yield(struct{}{}) || h.over() }
		h.options.Optimiser.Minimise(optimize.Problem[[]law.Value]{
			Space: space, Budget: effort, Starts: starts,
			Cost: func(x []law.Value) optimize.Cost {
				t := h.ask(x, wait)
				a.spent += t.price()
				return g.judge(t)
			},
			Stop: func() bool { return over || a.spent >= effort || h.spent >= h.options.Budget || g.reached() },
		}, seed)
	})
	return a
}
