package hunt

import (
	"cmp"
	"fmt"
	"go/ast"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/metamorph-go/metamorph/internal/branch"
	"github.com/metamorph-go/metamorph/internal/contract"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/inputs"
	"github.com/metamorph-go/metamorph/internal/search"
	"github.com/metamorph-go/metamorph/mrs"
)

// A Hunt searches the inputs of one function.
type Hunt struct {
	Func    *branch.Function
	Entry   *harness.Entry
	Space   *inputs.Space
	Session *harness.Session
	Probes  *branch.Package

	// Admit, if set, may change or refuse the arguments of each call.
	Admit func([]mrs.Value) ([]mrs.Value, bool)
	// Watch, if set, sees each valid trial of the search.
	Watch func(*Trial)

	Calls    int  // made so far
	TimedOut bool // the timeout ended the search

	options   Options
	rand      *rand.Rand
	started   time.Time
	spent     int
	deaths    int
	requires  [][]branch.Branch // the normal form of the preconditions
	goals     []*Goal
	witnesses map[branch.Branch]*Trial
	margins   []search.Cost // by site, the nearest it has come to an outcome that it missed
	pool      []*Trial      // those that first took some branch
	refused   *Trial        // the first that was not valid
}

// A Trial is one call.
type Trial struct {
	Input   inputs.Input
	Args    []mrs.Value
	Outcome mrs.Outcome
	branch.Trace
	// Valid is set if the function was called within its preconditions, and returned or panicked.
	Valid   bool
	Elapsed time.Duration // since the hunt began
}

// A Goal is something for a call to do.
type Goal struct {
	// Cost judges a valid trial.
	Cost func(*Trial) search.Cost
	// Patient goals wait while they are a whole turn away, because some other goal is that turn.
	Patient bool

	Nearest *Trial   // the valid trial of least cost
	focus   ast.Node // the condition that it is about, if any
	cost    search.Cost
	start   *Trial // the trial of least cost, valid or not
}

// Met reports whether some trial has met the goal.
func (g *Goal) Met() bool { return g.Nearest != nil && g.cost == search.Cost{} }

// Reach returns the goal of taking a branch.
func (h *Hunt) Reach(b branch.Branch) *Goal {
	guide := h.Probes.Guide(b)
	return &Goal{Patient: true, focus: b.Node, Cost: func(t *Trial) search.Cost {
		cost, _ := guide.Cost(t.Trace)
		return cost
	}}
}

// Boundary returns the goal of meeting another and of only just taking b. The other outranks the boundary.
func Boundary(other *Goal, b branch.Branch) *Goal {
	return &Goal{focus: b.Node, Cost: func(t *Trial) search.Cost {
		cost := other.Cost(t)
		if cost != (search.Cost{}) || !t.Took(b) {
			return search.Cost{Level: cost.Level + 1, Distance: cost.Distance}
		}
		return search.Cost{Distance: t.At(b.Site).Slack(b.Outcome)}
	}}
}

// NewHunt returns a hunt that calls e in a session of p.
func (p *Program) NewHunt(session *harness.Session, e *harness.Entry, o Options) *Hunt {
	session.Lives = 4
	h := &Hunt{
		Func: p.Probes.Function(e.Func), Entry: e, Space: inputs.NewSpace(e, o.Limits), Session: session, Probes: p.Probes,
		options: o, rand: rand.New(rand.NewPCG(o.Seed, 0)), started: time.Now(), requires: [][]branch.Branch{nil},
		witnesses: map[branch.Branch]*Trial{}, margins: slices.Repeat([]search.Cost{search.Worst}, len(p.Probes.Sites)),
	}
	for _, check := range h.Func.Requires {
		if h.requires = contract.Product(h.requires, check.Ways); len(h.requires) > 64 {
			h.requires = h.requires[:64]
		}
	}
	return h
}

// Requires returns the disjunctive normal form of the function's preconditions.
func (h *Hunt) Requires() [][]branch.Branch { return h.requires }

// Try makes a call that is no part of the search.
func (h *Hunt) Try(x inputs.Input) *Trial {
	t := &Trial{Input: x, Args: h.Space.Values(x)}
	if h.Admit != nil {
		var ok bool
		if t.Args, ok = h.Admit(t.Args); !ok {
			return t
		}
	}
	var readings []float64
	t.Outcome, readings = h.Session.Probe(h.Entry, t.Args, h.Func.Entry.ID)
	t.Trace = h.Probes.Trace(readings)
	t.Valid = t.At(h.Func.Entry) != nil && !t.Stopped() && t.Outcome.Failure != mrs.Unmet
	return t
}

// Evaluate makes a call, and learns from it.
func (h *Hunt) Evaluate(x inputs.Input) *Trial {
	t := h.Try(x)
	t.Elapsed = time.Since(h.started)
	h.Calls++
	h.spent += 1 + t.Steps/stepsPerCall + x.Size()/numbersPerCall
	if len(h.Session.Deaths) > h.deaths { // most likely of a loop or an allocation that no probe watches
		h.deaths = len(h.Session.Deaths)
		h.Space.Tame(1 << max(4, 20-6*h.deaths))
	}
	if !t.Valid {
		h.refused = cmp.Or(h.refused, t)
		return t
	}
	if h.Watch != nil {
		h.Watch(t)
	}
	if h.note(t) {
		for _, g := range h.goals {
			if !g.Met() {
				h.judge(g, t)
			}
		}
	}
	return t
}

// How many steps, and how many numbers in its arguments, take as long as a call.
const stepsPerCall, numbersPerCall = 1024, 128

// note records the branches that t took, and reports whether it took a new one or came nearer to one.
func (h *Hunt) note(t *Trial) (novel bool) {
	first := false
	for i := range t.Readings {
		r := &t.Readings[i]
		for outcome, hits := range r.Hits {
			b := branch.Branch{Site: r.Site, Outcome: outcome == 1}
			switch old := h.witnesses[b]; {
			case hits > 0 && (old == nil || plainer(t, old)):
				h.witnesses[b], first = t, first || old == nil
			case old == nil && r.Miss(b.Outcome).Less(h.margins[r.ID]):
				h.margins[r.ID], novel = r.Miss(b.Outcome), true
			}
		}
	}
	if first {
		h.pool = append(h.pool, t)
	}
	return novel || first
}

// plainer reports whether t makes a better test than u.
func plainer(t, u *Trial) bool {
	if a, b := t.Outcome.Failure == mrs.Panicked, u.Outcome.Failure == mrs.Panicked; a != b {
		return b
	}
	return t.Input.Size() < u.Input.Size()/2
}

// Witness returns a trial that took b, if any did.
func (h *Hunt) Witness(b branch.Branch) *Trial { return h.witnesses[b] }

// judge returns the cost of a trial for a goal, and keeps it if it is the nearest yet.
func (h *Hunt) judge(g *Goal, t *Trial) search.Cost {
	cost := search.Worst
	switch {
	case t.Valid:
		cost = g.Cost(t)
	case t.Outcome.Failure == mrs.Unmet:
		for _, way := range h.requires {
			if miss := t.AllOf(way); miss.Less(cost) {
				cost = miss
			}
		}
		cost.Level += unmetLevel
	}
	if g.start == nil || cost.Less(g.cost) {
		if g.start, g.cost = t, cost; t.Valid {
			g.Nearest = t
		}
	}
	return cost
}

// unmetLevel is above the cost of any valid trial.
const unmetLevel = 1 << 30

// Sample evaluates the simplest inputs, and then n random ones.
func (h *Hunt) Sample(n int) {
	for _, x := range h.Space.Simplest() {
		h.Evaluate(x)
	}
	h.Space.Gentle = true
	h.sample(n)
}

func (h *Hunt) sample(n int) {
	for i := 0; i < n && len(h.Entry.Leaves) > 0 && !h.over(); i++ {
		h.Evaluate(h.Space.Random(h.rand))
	}
}

func (h *Hunt) over() bool {
	h.TimedOut = h.TimedOut || h.options.Timeout > 0 && time.Since(h.started) > h.options.Timeout
	return h.spent >= h.options.Budget || h.TimedOut || h.Session.Exhausted()
}

// Extend allows the search a further budget.
func (h *Hunt) Extend(budget int) { h.options.Budget = h.spent + budget }

// Pursue searches until the goals are met or the budget is spent. Each open
// goal gets a short search in turn, and then a longer one, so that no
// infeasible goal starves the others.
func (h *Hunt) Pursue(goals []*Goal) {
	h.goals = goals
	for _, g := range goals {
		for _, t := range h.pool {
			h.judge(g, t)
		}
	}
	for effort := 64; len(h.Entry.Leaves) > 0 && !h.over(); effort = min(2*effort, 4096) {
		open := slices.DeleteFunc(slices.Clone(goals), (*Goal).Met)
		if len(open) == 0 {
			return
		}
		// An answer of everyday size makes a better test, so the first rounds look for one.
		h.Space.Gentle = effort <= 256 && h.spent < h.options.Budget/8
		h.sample(effort / 4)
		waiting := func(g *Goal) bool { return g.Patient && g.Nearest != nil && g.cost.Level >= branch.Turn }
		allWait := !slices.ContainsFunc(open, func(g *Goal) bool { return !waiting(g) })
		for _, g := range open {
			if !g.Met() && (allWait || !waiting(g)) && !h.over() {
				h.search(g, effort)
			}
		}
	}
}

func (h *Hunt) search(g *Goal, effort int) {
	// The nearest trial may be a dead end, so others that got somewhere get their turn.
	var starts []inputs.Input
	for range min(len(h.pool), 1+effort/512) {
		starts = append(starts, h.pool[h.rand.IntN(len(h.pool))].Input)
	}
	if g.start != nil && (effort < 256 || h.rand.IntN(3) > 0) {
		starts = slices.Insert(starts, 0, g.start.Input)
	}
	h.Space.Focus(h.Func.Pkg.TypesInfo, g.focus)
	limit := h.spent + effort
	h.options.Optimiser.Minimise(search.Problem[inputs.Input]{
		Space: h.Space, Budget: effort, Starts: starts,
		Cost: func(x inputs.Input) search.Cost { return h.judge(g, h.Evaluate(x)) },
		Stop: func() bool { return h.spent >= limit || h.over() },
	}, h.rand.Uint64())
}

// Shrink returns a plainer valid trial than t that keep accepts too.
func (h *Hunt) Shrink(t *Trial, budget int, keep func(*Trial) bool) *Trial {
	spent := 0
	h.Space.Shrink(t.Input, budget, func(x inputs.Input) bool {
		if spent > 4*budget {
			return false
		}
		candidate := h.Try(x)
		if spent += candidate.Steps / stepsPerCall; !candidate.Valid || !keep(candidate) {
			return false
		}
		t = candidate
		return true
	})
	return t
}

// Refusal explains why no trial was valid, or returns "" if one was.
func (h *Hunt) Refusal() string {
	switch t := h.refused; {
	case len(h.pool) > 0:
		return ""
	case t == nil:
		return "the search ended before its first call"
	case t.Outcome.Failure == mrs.Unmet:
		return "found no input that meets its //metamorph:requires"
	case t.Stopped():
		return "every call ran for too long"
	case t.Outcome.Failure >= mrs.Hung:
		return h.Entry.Call(t.Args) + " " + t.Outcome.Message
	default:
		return fmt.Sprintf("found no way to make its arguments (%s); mark a //metamorph:generator for their types", t.Outcome.Message)
	}
}
