// Package suite generates tests from a state machine, after Hierons, "Testing
// against a deterministic extended finite state machine".
//
// Every purpose of a test, be it a transition, a boundary or a mutant, becomes
// a goal: a state, an input, and a condition on the store and the arguments.
// Interval analysis refutes some goals, and several searches share the rest.
// Budgets count steps of the machine, so generation always ends, and a seed
// fixes its result.
package suite

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/expr"
)

// A Method is a way to reach transitions.
type Method string

// The methods.
const (
	Auto    Method = "auto"    // all but Random, in turn
	Explore Method = "explore" // a best-first search of configurations
	Path    Method = "path"    // the genetic algorithm along chosen paths
	Reach   Method = "reach"   // the genetic algorithm with no path chosen
	Random  Method = "random"  // a random walk, as a baseline
)

// Methods lists the methods.
var Methods = []Method{Auto, Explore, Path, Reach, Random}

// A Criterion is a kind of test beyond one for each transition.
type Criterion string

// The criteria.
const (
	Boundaries Criterion = "boundaries"
	Stores     Criterion = "stores"
	Mutants    Criterion = "mutants"
)

// Criteria lists the criteria.
var Criteria = []Criterion{Boundaries, Stores, Mutants}

// Options direct a generation.
type Options struct {
	Method    Method
	Criteria  []Criterion
	Seed      uint64
	Budget    int // steps that one search may spend on a transition without coming closer
	MaxLength int // steps in one test

	// Progress is told how far each pass over the transitions has come.
	Progress func(done, total int)
}

// Defaults returns the usual options.
func Defaults() Options {
	return Options{Method: Auto, Criteria: Criteria, Seed: 1, Budget: 100_000, MaxLength: 25_000, Progress: func(int, int) {}}
}

// A Suite is a set of tests, and an account of what they cover.
type Suite struct {
	Model      *efsm.Model
	Tests      []Test // none is a prefix of another
	Reached    []Reached
	Unreached  []Unreached
	Boundaries []Boundary
	Stores     []StoreCheck
	Mutants    []Mutant
	Warnings   []string
	Work       int // steps spent on reaching transitions
}

// Complete reports whether the tests take every transition that is not blocked.
func (s *Suite) Complete() bool {
	return !slices.ContainsFunc(s.Unreached, func(u Unreached) bool { return !u.Transition.Blocked })
}

// A Test is a sequence from the initial configuration. At most one step is a refusal.
type Test struct {
	Purposes []string
	Steps    []efsm.Step
}

// A Reached is a transition that the tests take.
type Reached struct {
	Transition *efsm.Transition
	Method     Method
	end        *node
}

// Steps returns the shortest sequence found that ends with the transition.
func (r Reached) Steps() []efsm.Step { return r.end.steps() }

// Length counts the steps of that sequence.
func (r Reached) Length() int { return r.end.depth }

// An Unreached is a transition that no test takes.
type Unreached struct {
	Transition *efsm.Transition
	Infeasible bool // proved so
	Reason     string
}

// A generator holds what the searches share.
type generator struct {
	Options
	*analysis
	ctx  context.Context
	rand *rand.Rand
	work int

	scratch       []expr.Interval
	lastDistances []int

	root      *node
	archive   [][]*node // by state: the configurations met
	archived  map[uint64]bool
	reached   []Reached // by transition
	undefined map[*efsm.Transition]bool
	explorer  *explorer
	conflict  *Conflict
	tests     tree
}

func newGenerator(ctx context.Context, a *analysis, o Options) *generator {
	m := a.model
	g := &generator{
		Options: o, analysis: a, ctx: ctx, rand: rand.New(rand.NewPCG(o.Seed, 0)),
		root:    &node{Step: efsm.Step{After: m.Initial()}},
		archive: make([][]*node, len(m.States)), archived: map[uint64]bool{},
		reached: make([]Reached, len(m.Transitions)), undefined: map[*efsm.Transition]bool{},
	}
	g.tests = newTree(g.root)
	g.remember(g.root, "")
	return g
}

// Generate returns a suite for m. If m is not deterministic, the error is a *Conflict.
func Generate(ctx context.Context, m *efsm.Model, o Options) (*Suite, error) {
	s, g := &Suite{Model: m}, newGenerator(ctx, analyse(m), o)
	g.cover(Auto)
	s.Work = g.work
	s.Warnings = g.checkGuards()
	if o.Method != Auto && g.err() == nil {
		g = newGenerator(ctx, g.analysis, o)
		g.cover(o.Method)
		s.Work = g.work
	}
	s.Reached, s.Unreached = g.coverage()
	for _, r := range s.Reached {
		g.tests.add(r.end, "transition "+r.Transition.Name)
	}
	if slices.Contains(o.Criteria, Boundaries) {
		s.Boundaries = g.boundaries()
	}
	if slices.Contains(o.Criteria, Stores) {
		s.Stores = g.checkStores(s.Reached)
		g.afterRefusals(s.Reached)
		g.varyStores(s.Reached)
	}
	if slices.Contains(o.Criteria, Mutants) {
		s.Mutants = g.killMutants(s.Reached)
	}
	if err := g.err(); err != nil {
		return nil, err
	}
	// The later searches may have come upon a transition by the way.
	before := s.Unreached
	s.Reached, s.Unreached = g.coverage()
	for _, u := range before {
		if n := g.reached[u.Transition.Index].end; n != nil {
			g.tests.add(n, "transition "+u.Transition.Name)
		}
	}
	s.Tests = g.tests.leaves()
	return s, nil
}

func (g *generator) err() error {
	if g.conflict != nil {
		return g.conflict
	}
	return g.ctx.Err()
}

// allow returns a function that reports whether so many more steps are spent, or the run is over.
func (g *generator) allow(steps int) (spent func() bool) {
	limit := g.work + steps
	return func() bool { return g.work >= limit || g.err() != nil }
}

// minorBudget is for the goals that far outnumber the transitions.
func (g *generator) minorBudget() int { return g.Budget / 25 }
