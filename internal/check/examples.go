package check

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/inputgen/branch"
	"github.com/metamorph-go/metamorph/internal/inputgen/explore"
	"github.com/metamorph-go/metamorph/internal/inputgen/inputs"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// The limits on the search for one function's examples. Their numbers stay
// moderate, since the tolerances of the relations assume that.
const (
	exampleBudget  = 500
	maxExamples    = 4
	exampleLargest = 1 << 20
	exampleLeast   = 1.0 / (1 << 10)
	exampleLength  = 512
)

// An exampleFinder searches for inputs that reach the branches which drawn inputs miss.
// The relations run without them if anything goes wrong, so it reports no errors.
type exampleFinder struct {
	funcs   []*load.Func
	program func() *explore.Program // nil if it could not be built
	seed    uint64
}

// newExampleFinder starts to build funcs with probes. The finder must be closed.
func newExampleFinder(ctx context.Context, pkg *load.Package, funcs []*load.Func, o harness.Options, seed uint64) *exampleFinder {
	program := sync.OnceValue(func() *explore.Program {
		if len(funcs) == 0 {
			return nil
		}
		o.Unoptimised = true // a few hundred calls of each function do not repay the compiler
		p, _ := explore.Build(ctx, pkg, funcs, o, branch.Options{})
		return p
	})
	go program()
	return &exampleFinder{funcs, program, seed}
}

func (x *exampleFinder) close() {
	if p := x.program(); p != nil {
		_ = p.Close()
	}
}

// A Suspect is an input in a function's domain for which the search saw it panic or give NaN.
type Suspect struct {
	Args   []law.Value
	Branch string // if set, a branch after which every call panicked, of several
}

// find returns examples for a function, which lie in its domain, and the suspects that it came upon.
func (x *exampleFinder) find(ctx context.Context, d *domain.Domain) ([][]law.Value, []Suspect) {
	i := slices.Index(x.funcs, d.Entry.Func)
	if i < 0 {
		return nil, nil
	}
	p := x.program()
	if p == nil || p.Probes.Function(d.Entry.Func) == nil {
		return nil, nil
	}
	var branches []branch.Branch
	for _, f := range explore.Callees(p.Probes.Function(d.Entry.Func), func(f *branch.Function) bool { return !f.Obj.Exported() }) {
		branches = append(branches, f.Branches()...)
	}
	at := slices.IndexFunc(p.Targets[i].Entries, func(e *harness.Entry) bool { return e.SameLeaves(d.Entry) })
	if branches == nil || at < 0 {
		return nil, nil
	}
	session := p.Start(ctx)
	defer session.Close() //nolint:errcheck // see exampleFinder
	h := p.NewSearch(session, p.Targets[i].Entries[at], explore.Options{
		Optimiser: explore.Optimisers()[0], Seed: x.seed, Limits: inputs.Limits{Largest: exampleLargest},
	})
	session.Lives, session.Patience = 1, 0

	// Checking any relation makes the calls that all relations start from.
	subject := d.Subject(session, x.seed)
	outcomes := map[uint64]law.Outcome{}
	subject.Call = func(args []law.Value) law.Outcome {
		input := h.Space.Nearest(args)
		key := h.Space.Key(input)
		if _, made := outcomes[key]; !made {
			outcomes[key] = h.Evaluate(input).Outcome
		}
		return outcomes[key]
	}
	subject.Check(law.Law{Relation: law.Deterministic})
	branches = slices.DeleteFunc(branches, func(b branch.Branch) bool { return h.Witness(b) != nil })

	var goals []*explore.Goal
	for _, b := range branches {
		goals = append(goals, h.Reach(b))
	}
	h.Space.Tame(exampleLargest)
	h.Admit = func(args []law.Value) ([]law.Value, bool) { return moderated(subject, args) }
	var trials []*explore.Trial
	h.Watch = func(t *explore.Trial) { trials = append(trials, t) }
	h.Extend(exampleBudget)
	h.Pursue(goals)

	var examples [][]law.Value
	var kept []*explore.Trial
	for _, b := range branches {
		takes := func(t *explore.Trial) bool { return t != nil && t.Took(b) && usable(t.Outcome) }
		if t := h.Witness(b); takes(t) && len(kept) < maxExamples && !slices.ContainsFunc(kept, takes) {
			kept, examples = append(kept, t), append(examples, t.Args)
		}
	}
	return examples, suspects(trials, branches)
}

// suspects returns, for each of some rare branches, the smallest trial that took it and gave no answer.
func suspects(trials []*explore.Trial, branches []branch.Branch) (found []Suspect) {
	const several = 4
	for _, b := range branches {
		took := slices.DeleteFunc(slices.Clone(trials), func(t *explore.Trial) bool {
			return !t.Took(b) || slices.ContainsFunc(t.Args, func(v law.Value) bool { return v.Rank > 0 && len(v.Nums) < 3 })
		})
		failed := slices.DeleteFunc(slices.Clone(took), func(t *explore.Trial) bool { return usable(t.Outcome) || t.Outcome.Failure == law.Refused })
		if len(failed) == 0 || len(found) == maxExamples {
			continue
		}
		s := Suspect{Args: slices.MinFunc(failed, func(a, b *explore.Trial) int { return inputs.Size(a.Args) - inputs.Size(b.Args) }).Args}
		if len(took) >= several && b.Kind == branch.Condition && b.Outcome && !slices.ContainsFunc(took, func(t *explore.Trial) bool { return !t.Panicked() }) {
			s.Branch = b.String()
		}
		found = append(found, s)
	}
	return found
}

// testedExamples returns a few of the calls in the package's own tests, the largest first, for the relations to vary.
func testedExamples(d *domain.Domain) [][]law.Value {
	const most = 2
	var examples [][]law.Value
	for _, args := range d.Tested {
		if args, ok := moderated(&law.Subject{Params: d.Params, Shortest: max(3, d.Shortest)}, slices.Clone(args)); ok {
			examples = append(examples, args)
		}
	}
	slices.SortStableFunc(examples, func(a, b []law.Value) int { return inputs.Size(b) - inputs.Size(a) })
	return examples[:min(len(examples), most)]
}

// moderated returns args on a grid, so that shifting and scaling them is
// exact, and reports whether they are then of moderate size and in the domain of s.
func moderated(s *law.Subject, args []law.Value) ([]law.Value, bool) {
	for i, v := range args {
		p := &s.Params[i]
		switch {
		case p.Choices != nil && !slices.ContainsFunc(p.Choices, v.Equal):
			return nil, false
		case p.Choices != nil, v.Kind == law.Nil && p.Optional:
			continue
		case !v.Kind.IsNumeric(), v.Rank > 0 && (len(v.Nums) == 0 || len(v.Nums) > exampleLength || p.Rows.Variable() != 0 && v.Rows < s.Shortest):
			return nil, false
		case p.Role == law.Index && v.Nums[0] < p.Range.Lo, p.Role == law.Size && v.Nums[0] > exampleLength:
			return nil, false
		}
		grid := float64(1 << 24)
		if v.Kind == law.Float32 {
			grid = 1 << 8
		}
		args[i] = p.Conform(v.Map(func(_ int, x float64) float64 { return math.Round(x*grid)/grid + 0 }))
		if slices.ContainsFunc(args[i].Nums, func(x float64) bool {
			return x != 0 && !(math.Abs(x) >= exampleLeast && math.Abs(x) <= min(exampleLargest, 16*grid))
		}) {
			return nil, false
		}
	}
	return s.Completed(args)
}

// usable reports whether a call gave an answer that a relation can compare.
func usable(o law.Outcome) bool {
	return (&law.Run{Outcome: o, Outputs: o.Results}).Finite()
}
