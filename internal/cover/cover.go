// Package cover searches for a few inputs that take every branch of a function.
package cover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/metamorph-go/metamorph/internal/branch"
	"github.com/metamorph-go/metamorph/internal/casefile"
	"github.com/metamorph-go/metamorph/internal/distance"
	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/hunt"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/search"
)

// Options say what to reach.
type Options struct {
	hunt.Campaign
	Boundary bool  // also pull inputs onto the boundary of each comparison
	Path     *Path // if set, reach this and not every branch
}

// A Package is the results for one package.
type Package struct {
	*load.Package
	Functions []*Function
	Skipped   []hunt.Skip

	scope *gofile.Scope
	path  *Path
}

// A Function is the results of calling one function.
type Function struct {
	*load.Func
	Entry    *harness.Entry
	Targets  []*Target
	Cases    []casefile.Case // none can be left out
	Calls    int
	TimedOut bool
}

// A Target is a branch or a path.
type Target struct {
	Site    *branch.Site // where it is
	Text    string
	Reached bool
	Elapsed time.Duration // until it was reached

	// If it was not reached:
	Nearest  string  // the nearest call, as source
	Obstacle string  // the turn that this call missed, if one is known
	Distance float64 // by how much
	Behind   bool    // it lies behind another target that was not reached
}

// Run searches the functions of prog, which must have been loaded with its dependencies.
func Run(ctx context.Context, prog *load.Program, o Options) ([]*Package, error) {
	var marks branch.Options
	if o.Path != nil {
		if err := o.Path.resolve(prog); err != nil {
			return nil, err
		}
		marks.Mark = o.Path.marks
	}
	var packages []*Package
	err := o.Packages(ctx, prog, func(pkg *load.Package, h harness.Options) (err error) {
		funcs, skipped := hunt.Select(pkg)
		if o.Path != nil {
			if pkg != o.Path.owner.Pkg {
				return nil
			} else if skipped = nil; prog.Config.Func == nil {
				funcs = []*load.Func{o.Path.owner}
			}
		}
		program, err := hunt.Build(ctx, pkg, funcs, h, marks)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, program.Close()) }()
		result, err := Search(ctx, program, o)
		if err == nil {
			result.Skipped, packages = append(skipped, result.Skipped...), append(packages, result)
		}
		return err
	})
	return packages, err
}

// Search searches the functions of a program that is built already.
func Search(ctx context.Context, program *hunt.Program, o Options) (*Package, error) {
	functions := make([]*Function, len(program.Targets))
	skipped, err := o.Each(ctx, program, func(i int, h *hunt.Hunt) string {
		s := &searcher{Hunt: h}
		if o.Path != nil {
			if reason := s.aimAtPath(o.Path); reason != "" {
				return reason
			}
		} else {
			s.aimAtBranches(Branches(program, h.Func))
		}
		if functions[i] = s.run(o); functions[i] == nil {
			return h.Refusal()
		}
		return ""
	})
	functions = slices.DeleteFunc(functions, func(f *Function) bool { return f == nil })
	if o.Path == nil {
		listOnce(functions)
	}
	return &Package{Package: program.Package, Functions: functions, Skipped: skipped, scope: program.Scope, path: o.Path}, err
}

// Branches returns the branches that are searched for through f: its own, and
// those of the unexported functions that it uses and that are not called directly.
func Branches(program *hunt.Program, f *branch.Function) []branch.Branch {
	var all []branch.Branch
	for _, g := range hunt.Callees(f, func(g *branch.Function) bool { return program.Indirect(g) && !g.Obj.Exported() }) {
		all = append(all, g.Branches()...)
	}
	return all
}

// listOnce leaves each branch of a shared helper with one caller, and one that reached it if any did.
func listOnce(functions []*Function) {
	type key struct {
		site *branch.Site
		text string
	}
	chosen := map[key]*Target{}
	for _, f := range functions {
		for _, t := range f.Targets {
			if old := chosen[key{t.Site, t.Text}]; old == nil || t.Reached && !old.Reached {
				chosen[key{t.Site, t.Text}] = t
			}
		}
	}
	for _, f := range functions {
		f.Targets = slices.DeleteFunc(f.Targets, func(t *Target) bool { return chosen[key{t.Site, t.Text}] != t })
	}
}

// Reached counts the targets that were reached.
func (f *Function) Reached() int {
	n := 0
	for _, t := range f.Targets {
		if t.Reached {
			n++
		}
	}
	return n
}

// An aim is a target being searched for.
type aim struct {
	Target
	goal     *hunt.Goal
	branches []branch.Branch // whose boundaries belong to it
	whole    bool            // those boundaries count only in a call that meets the goal
	// measure returns the cost of a call, and the turn that it missed.
	measure func(branch.Trace) (search.Cost, obstacle)
}

type searcher struct {
	*hunt.Hunt
	aims []*aim
}

func (a *aim) cost(t *hunt.Trial) search.Cost {
	cost, _ := a.measure(t.Trace)
	return cost
}

func (s *searcher) aimAtBranches(branches []branch.Branch) {
	for _, b := range branches {
		s.aims = append(s.aims, &aim{
			Target: Target{Site: b.Site, Text: b.String()}, goal: s.Reach(b), branches: []branch.Branch{b},
			measure: func(t branch.Trace) (search.Cost, obstacle) { return measure(s.Probes.Guide(b), t) },
		})
	}
}

// An obstacle is a turn that a call missed, or a loop that ran the wrong number of times.
type obstacle struct {
	branch.Branch
	iterations string
}

func (o obstacle) String() string {
	switch {
	case o.Site == nil:
		return ""
	case o.iterations != "":
		return purpose(o.Site, "the loop ran "+o.iterations)
	case o.Kind == branch.Range && o.Outcome:
		return purpose(o.Site, o.Text+" was empty")
	case o.Kind == branch.Range:
		return purpose(o.Site, o.Text+" was left early")
	}
	return purpose(o.Site, fmt.Sprint(o.Text, " was ", !o.Outcome))
}

func measure(g *branch.Guide, t branch.Trace) (search.Cost, obstacle) {
	cost, missed := g.Cost(t)
	return cost, obstacle{Branch: missed}
}

// run returns nil if no call was valid.
func (s *searcher) run(o Options) *Function {
	entry := branch.Branch{Site: s.Func.Entry, Outcome: true}
	goals := []*hunt.Goal{s.Reach(entry)}
	for _, a := range s.aims {
		goals = append(goals, a.goal)
	}
	s.Sample(32)
	if s.Pursue(goals); s.Witness(entry) == nil {
		return nil
	}

	f := &Function{Func: s.Func.Func, Entry: s.Entry}
	var needs []need
	for _, a := range s.aims {
		f.Targets = append(f.Targets, &a.Target)
		if a.Reached = a.goal.Met(); a.Reached {
			a.Elapsed, needs = a.goal.Nearest.Elapsed, append(needs, s.need(a))
		} else {
			s.explain(a)
		}
	}
	if o.Boundary {
		s.Extend(o.Budget)
		needs = append(needs, s.boundaries()...)
	}
	if needs == nil && o.Path == nil {
		needs = []need{{witness: s.Witness(entry), met: func(*hunt.Trial) bool { return true }}}
	}
	f.Cases, f.Calls, f.TimedOut = s.table(needs), s.Calls, s.TimedOut
	return f
}

func (s *searcher) need(a *aim) need {
	if b := a.branches; !a.whole {
		return need{purpose(a.Site, a.Text), s.Witness(b[0]), func(t *hunt.Trial) bool { return t.Took(b[0]) }}
	}
	return need{a.Text, a.goal.Nearest, func(t *hunt.Trial) bool { return a.cost(t) == search.Cost{} }}
}

func purpose(s *branch.Site, text string) string { return fmt.Sprintf("line %d: %s", s.Pos.Line, text) }

// explain gives a target that was not reached its nearest call.
func (s *searcher) explain(a *aim) {
	least := a.goal.Cost(a.goal.Nearest)
	t := s.Shrink(a.goal.Nearest, shrinkBudget/4, func(t *hunt.Trial) bool { return !least.Less(a.goal.Cost(t)) })
	cost, missed := a.measure(t.Trace)
	if a.Site.Kind == branch.Clause && s.Witness(missed.Branch) != nil {
		missed = obstacle{} // other calls got past it, and no condition stands for the clause
	}
	a.Nearest, a.Obstacle = s.Entry.Call(t.Args), missed.String()
	if r := t.At(missed.Site); r != nil && r.Kind == branch.Condition && r.Compares() && cost.Distance > 1e-300 && cost.Distance < distance.Far {
		a.Distance = cost.Distance
	}
	a.Behind = slices.ContainsFunc(s.aims, func(other *aim) bool {
		inside := other.Site.Kind == branch.Clause && other.Site.Node.Pos() < a.Site.Node.Pos() && a.Site.Node.End() <= other.Site.Node.End()
		return other != a && !other.goal.Met() && (inside || other.branches[0] == missed.Branch)
	})
}

// boundaries searches for calls that only just take each branch that was reached.
func (s *searcher) boundaries() []need {
	var (
		goals    []*hunt.Goal
		branches []branch.Branch
	)
	for _, a := range s.aims {
		for _, b := range a.branches {
			if !a.Reached || b.Kind != branch.Condition || !a.goal.Nearest.Took(b) || !a.goal.Nearest.At(b.Site).Compares() {
				continue
			}
			branches, goals = append(branches, b), append(goals, hunt.Boundary(a.goal, b))
		}
	}
	s.Pursue(goals)
	var needs []need
	for i, g := range goals {
		least, where := g.Cost(g.Nearest), ", on the boundary"
		if !g.Met() {
			where = ", near the boundary"
		}
		if least.Level == 0 {
			needs = append(needs, need{purpose(branches[i].Site, branches[i].String()+where), g.Nearest, func(t *hunt.Trial) bool { return !least.Less(g.Cost(t)) }})
		}
	}
	return needs
}
