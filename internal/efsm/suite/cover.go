package suite

import (
	"context"
	"fmt"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/expr"
)

// cover seeks a sequence for each transition, and then a shorter one.
func (g *generator) cover(method Method) {
	if method == Random {
		g.walk()
		return
	}
	explores := method == Auto || method == Explore
	if explores {
		g.explore(g.Budget / 5)
	}
	// A transition is tried once its state is known, and again if others have been found since.
	found, triedAt := 1, make([]int, len(g.model.Transitions))
	for before := 0; before != found; {
		before = found
		for _, t := range g.model.Transitions {
			if t.Blocked || g.reached[t.Index].end != nil || g.refutes(taking(t)) || g.exhausted() ||
				explores && g.archive[t.From.Index] == nil || triedAt[t.Index] == found {
				continue
			}
			g.Progress(t.Index, len(g.model.Transitions))
			budget := g.Budget
			if triedAt[t.Index] > 0 {
				budget = g.minorBudget()
			}
			triedAt[t.Index] = found
			if end := g.solve(taking(t), method, budget); end != nil {
				if found++; explores {
					g.explore(g.minorBudget(), end)
				}
			}
		}
	}
	for _, r := range g.reached {
		if t := r.Transition; method == Auto && t != nil && r.end.depth > g.depths[t.From.Index]+1 && g.err() == nil {
			g.remember(g.shorten(r.end, taking(t), g.minorBudget()), r.Method)
			g.remember(g.alongPaths(taking(t), g.reached[t.Index].end.depth-1, g.minorBudget()), Path)
		}
	}
}

// walk tries random transitions with random arguments, and starts again now and
// then. It gets the budget of all four searches for every transition.
func (g *generator) walk() {
	missing := 0
	for _, t := range g.model.Transitions {
		if !t.Blocked && !g.refutes(taking(t)) {
			missing++
		}
	}
	n, spent := g.root, g.allow(4*g.Budget*missing)
	for missing > 0 && !spent() {
		out := n.After.State.Out
		if g.work++; len(out) == 0 || g.rand.IntN(min(g.MaxLength, 1000)) == 0 {
			n = g.root
			continue
		}
		t := out[g.rand.IntN(len(out))]
		g.work-- // extend counts the step
		if next := g.extend(n, callOf(t.Input, boxOf(t.Input, t.Ranges).Random(g.rand))); next != nil && !next.refused() {
			if n = next; g.reached[n.Transition.Index].end == nil {
				g.remember(n, Random)
				missing--
			}
		}
	}
}

// coverage sorts the transitions of the file into the reached and the unreached.
func (g *generator) coverage() (reached []Reached, unreached []Unreached) {
	entries := map[string]Reached{} // a start edge is also taken as its implied copy
	for _, t := range g.model.States[0].Out {
		if t.Implied {
			entries[t.Name] = g.reached[t.Index]
		}
	}
	for _, t := range g.model.Transitions {
		r := g.reached[t.Index]
		if r.end == nil {
			r = Reached{t, entries[t.Name].Method, entries[t.Name].end}
		}
		if t.Implied {
			continue
		} else if r.end != nil {
			reached = append(reached, r)
		} else {
			unreached = append(unreached, g.explain(t))
		}
	}
	return reached, unreached
}

// Arrive returns a short sequence that ends in the given state.
func Arrive(ctx context.Context, m *efsm.Model, state *efsm.State, o Options) ([]efsm.Step, error) {
	g := newGenerator(ctx, analyse(m), o)
	g.cover(o.Method)
	nodes := g.nearest(goal{site: site{state: state}, condition: expr.True}, 1)
	if err := g.err(); err != nil {
		return nil, err
	} else if len(nodes) > 0 {
		return nodes[0].steps(), nil
	}
	reason := state.Name + " was not reached"
	if len(g.into[state.Index]) == 0 {
		reason += ": no transition leads to it"
	}
	for _, t := range g.into[state.Index] {
		reason += fmt.Sprintf("\n  %s: %s", t.Name, g.explain(t).Reason)
	}
	return nil, NotFound(reason)
}
