package suite

import (
	"fmt"
	"slices"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/expr"
)

// strayInputs sends each state the inputs that it has no transition for. Where
// it can, it picks a call that would pass in another state, so that only the
// state is a reason to refuse it.
func (g *generator) strayInputs() {
	guards := map[*efsm.Input]*expr.Expr{}
	for _, t := range slices.Backward(g.model.Transitions) {
		guards[t.Input] = t.Guard
	}
	for _, state := range g.model.States {
		for _, in := range g.model.Inputs {
			if g.err() != nil || slices.ContainsFunc(state.Out, func(t *efsm.Transition) bool { return t.Input == in }) {
				continue
			}
			for _, condition := range []*expr.Expr{guards[in], expr.True} {
				if end := g.fromArchive(goal{site{state, in}, in.Ranges, condition}, g.minorBudget()); end != nil {
					g.tests.add(end, fmt.Sprintf("refusal of %s in %s", in.Name, state.Name))
					break
				}
			}
		}
	}
}

// afterRefusals checks that a refused call changes nothing, against rivals that
// act first and ask the guard afterwards.
func (g *generator) afterRefusals(reached []Reached) {
	const most = 4 // for one transition
	for _, r := range reached {
		t, checked := r.Transition, 0
		for _, b := range g.tests.sites[site{t.From, t.Input}] {
			if !b.refused() || checked == most || g.err() != nil {
				continue
			}
			hasty, defined := t.Take(b.After.Frame(nil, b.Args))
			if r := (rival{Config: efsm.Config{State: t.From, Store: hasty.After.Store}}); defined && !g.agrees(r, b.After) {
				checked++
				if end, _ := g.separate(b.node, []rival{r}, g.minorBudget()); end != nil && !end.refused() {
					g.tests.add(end, "store after a refusal of "+t.Input.Name)
				}
			}
		}
	}
}
