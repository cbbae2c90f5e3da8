package explore

import (
	"go/ast"
	"time"

	"github.com/metamorph-go/metamorph/internal/inputgen/branch"
	"github.com/metamorph-go/metamorph/internal/inputgen/probe"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/optimize"
)

// A Goal is something for a call to do.
type Goal struct {
	// Cost judges a valid trial.
	Cost func(*Trial) optimize.Cost

	search *Search
	branch branch.Branch // if the goal is only to take it
	focus  ast.Node      // the condition that it is about, if any

	best     *Trial // valid or not
	cost     optimize.Cost
	reviewed int // the calls that had been made when it last consulted the archive
}

// Aim returns the goal of bringing a cost to zero.
func (h *Search) Aim(cost func(*Trial) optimize.Cost) *Goal { return &Goal{Cost: cost, search: h} }

// Guide returns the guide to a branch.
func (h *Search) Guide(b branch.Branch) *branch.Guide { return h.region.Guide(b) }

// Reach returns the goal of taking a branch.
func (h *Search) Reach(b branch.Branch) *Goal {
	guide := h.Guide(b)
	return &Goal{search: h, branch: b, focus: b.Node, Cost: func(t *Trial) optimize.Cost {
		cost, _ := guide.Cost(t.Trace)
		return cost
	}}
}

// Boundary returns the goal of meeting g and of only just taking b. The first outranks the boundary.
func (g *Goal) Boundary(b branch.Branch) *Goal {
	return &Goal{search: g.search, focus: b.Node, Cost: func(t *Trial) optimize.Cost {
		cost := g.Cost(t)
		if cost != (optimize.Cost{}) || !t.Took(b) {
			return optimize.Cost{Level: cost.Level + 1, Distance: cost.Distance}
		}
		return optimize.Cost{Distance: t.At(b.Site).Slack(b.Outcome)}
	}}
}

// Met reports whether some trial has met the goal.
func (g *Goal) Met() bool {
	if g.branch.Site == nil {
		g.review()
	}
	return g.reached()
}

// reached is like Met, but is quick, and may not know yet of a trial that was made for another goal.
func (g *Goal) reached() bool {
	if g.branch.Site != nil {
		return g.search.Witness(g.branch) != nil
	}
	return g.best != nil && g.best.Valid && g.cost == optimize.Cost{}
}

// Nearest returns the valid trial of least cost, or nil if none was valid.
func (g *Goal) Nearest() *Trial {
	if g.branch.Site != nil && g.Met() {
		return g.search.Witness(g.branch)
	}
	if g.review(); g.best == nil || !g.best.Valid {
		return nil
	}
	return g.best
}

// Elapsed returns how long the search took to meet the goal, which it must have met.
func (g *Goal) Elapsed() time.Duration {
	if b := g.branch; b.Site != nil {
		return g.search.archive.bySite[b.ID][probe.Index(b.Outcome)].elapsed
	}
	return g.best.elapsed
}

// review judges the trials that the archive has taken in since it last did.
func (g *Goal) review() {
	for _, t := range g.search.archive.since(g.reviewed) {
		g.judge(t)
	}
	g.reviewed = g.search.Calls
}

// judge returns the cost of a trial, and keeps it if it is the best yet.
func (g *Goal) judge(t *Trial) optimize.Cost {
	cost := optimize.Worst
	switch {
	case t.Valid:
		cost = g.Cost(t)
	case t.Outcome.Failure == law.Unmet:
		for _, way := range g.search.Requires {
			if miss := t.AllOf(way); miss.Less(cost) {
				cost = miss
			}
		}
		cost.Level += unmetLevel
	}
	if g.best == nil || cost.Less(g.cost) || cost == g.cost && calmer(t, g.best) {
		g.best, g.cost = t, cost
	}
	return cost
}

// unmetLevel is above the cost of any valid trial.
const unmetLevel = 1 << 30

// ready reports whether g is worth a search yet. A branch is not until some
// call has got to its site, since the turns on the way there are goals too.
func (g *Goal) ready() bool { return g.branch.Site == nil || g.search.archive.reached(g.branch.Site) }
