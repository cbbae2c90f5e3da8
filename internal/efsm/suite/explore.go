package suite

import (
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/efsm"
)

// An explorer is a best-first search of configurations. It counts as one those
// that differ only in variables that cannot matter to it.
type explorer struct {
	*generator
	open    queue[*node]
	seen    map[uint64]bool
	tally   tally
	live    [][]bool
	kinds   map[*efsm.Transition]int // of argument, that are worth trying
	partial bool                     // some calls went untried
}

func (g *generator) newExplorer(target *goal) *explorer {
	return &explorer{generator: g, seen: map[uint64]bool{}, tally: tally{}, live: g.liveness(false, target), kinds: map[*efsm.Transition]int{}}
}

// admit queues n if its configuration is new. The least familiar come first,
// then those with the least gap to a goal and the least distance to its state.
func (e *explorer) admit(n *node, gap float64, distance int) bool {
	live := e.live[n.After.State.Index]
	key := configKey(n.After, live)
	if e.seen[key] {
		return false
	}
	e.seen[key] = true
	e.open.push(n, rank{e.tally.familiarity(math.Float64bits(gap), n.After, e.model.Vars, live), gap, float64(distance), float64(n.depth)})
	return true
}

// expand visits the successors of n.
func (e *explorer) expand(n *node, visit func(*node)) {
	for _, t := range n.After.State.Out {
		if e.kinds[t] == 0 {
			if e.kinds[t] = 1; slices.Contains(needs(t, e.live[t.To.Index], false)[len(e.model.Vars):], true) {
				e.kinds[t] = 3
			}
		}
		calls, all := e.calls(n.After, taking(t), e.kinds[t])
		for _, call := range calls {
			child := e.extend(n, call)
			if child == nil {
				all = false
				continue
			}
			if visit(child); e.kinds[t] == 1 { // other arguments lead to the same place
				all = true
				break
			}
		}
		e.partial = e.partial || !all
	}
}

// explore fills the archive, going on from where it stopped and from the given nodes.
func (g *generator) explore(budget int, from ...*node) {
	if g.explorer == nil {
		g.explorer = g.newExplorer(nil)
		from = append(from, g.root)
	}
	e := g.explorer
	for _, n := range from {
		e.admit(n, 0, 0)
	}
	for spent := g.allow(budget); !e.open.empty() && !spent(); {
		e.expand(e.open.pop(), func(n *node) {
			fresh := g.reached[n.Transition.Index].end == nil
			if e.admit(n, 0, 0) || fresh {
				g.remember(n, Explore)
			}
			if fresh {
				spent = g.allow(budget)
			}
		})
	}
}

// exhausted reports whether every configuration that can arise has been tried.
func (g *generator) exhausted() bool {
	return g.explorer != nil && g.explorer.open.empty() && !g.explorer.partial
}

// climb explores towards a goal. Each gain renews its budget, so it follows a
// loop for as long as each round brings the store closer.
func (g *generator) climb(target goal, budget int) (end *node) {
	e, distances := g.newExplorer(&target), g.distances(target.state, true)
	spent, overall := g.allow(budget), g.allow(budget*25)
	var closest *node
	least := math.Inf(1)
	visit := func(n *node) {
		distance, gap := distances[n.After.State.Index], g.gap(n.After.Store, target)
		if end != nil || distance == unconnected || !e.admit(n, gap, distance) || distance > 0 {
			return
		}
		if gap < least {
			closest, least, spent = n, gap, g.allow(budget)
		}
		if gap == 0 {
			end = g.attempt(n, target)
		}
	}
	visit(g.root)
	for _, n := range g.nearest(target, 2) {
		visit(n)
	}
	for end == nil && !e.open.empty() && !spent() && !overall() {
		e.expand(e.open.pop(), visit)
	}
	if end == nil && closest != nil {
		g.remember(closest, Explore)
		end = g.retune(closest, target, g.allow(budget))
	}
	return end
}
