package suite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/expr"
)

// varyStores takes each transition with several values of each variable that it
// reads: the first few to arise and the extremes. An implementation has cases
// of its own, which the model's boundaries and mutants know nothing of.
func (g *generator) varyStores(reached []Reached) {
	const first, detour = 3, 40
	if len(g.model.Vars) == 0 {
		return
	}
	e := g.newExplorer(g.observed)
	e.admit(g.root, 0, 0)
	for spent := g.allow(g.Budget / 10); !e.open.empty() && !spent(); {
		e.expand(e.open.pop(), func(n *node) {
			if n.depth <= g.depths[n.After.State.Index]+detour && e.admit(n, 0, 0) {
				g.remember(n, Explore)
			}
		})
	}
	for _, r := range reached {
		t := r.Transition
		used := make([]bool, len(g.model.Vars)+len(t.Ranges))
		t.Action.Walk(func(e *expr.Expr) { e.Needs(used) })
		for _, e := range append([]*expr.Expr{t.Guard}, t.Output...) {
			e.Needs(used)
		}
		nodes := slices.DeleteFunc(slices.Clone(g.archive[t.From.Index]), func(n *node) bool {
			return n.depth > r.end.depth+detour || g.gap(n.After.Store, taking(t)) > 0
		})
		slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(a.depth, b.depth) })
		for i, v := range g.model.Vars {
			if !used[i] || !g.observed[t.From.Index][i] || len(nodes) == 0 || g.err() != nil {
				continue
			}
			byValue := func(a, b *node) int {
				return cmp.Compare(v.Type.Number(a.After.Store[i]), v.Type.Number(b.After.Store[i]))
			}
			var chosen []*node
			for _, n := range nodes {
				if len(chosen) < first && !slices.ContainsFunc(chosen, func(m *node) bool { return byValue(m, n) == 0 }) {
					chosen = append(chosen, n)
				}
			}
			for _, n := range append(chosen, slices.MinFunc(nodes, byValue), slices.MaxFunc(nodes, byValue)) {
				if end := g.attempt(n, taking(t)); end != nil {
					g.tests.add(g.observe(end), fmt.Sprintf("%s with %s = %s", t.Name, v, g.model.Literal(v, n.After.Store[i])))
				}
			}
		}
	}
}

// observe continues n so as to show a variable that its last step has changed, if that is quickly done.
func (g *generator) observe(n *node) *node {
	if stale := (rival{Config: efsm.Config{State: n.After.State, Store: n.parent.After.Store}}); !g.agrees(stale, n.After) {
		if end, _ := g.separate(n, []rival{stale}, g.minorBudget()/8); end != nil {
			return end
		}
	}
	return n
}
