// Package repair looks for a change of one token that mends a fault.
//
// It builds a package once with the mutants of the faulty functions behind switches, and tries each:
//
//	fixes, err := repair.Find(ctx, config, pkg, faults)
//
// A mutant is a fix if a person might make that edit, the fault's own calls come out right, no rule finds anything
// more in the function, good calls do not begin to fail, the laws that held still do, and the package's tests pass.
// If mutants that behave differently all do that, the evidence does not tell which is meant, and there is no fix.
// The package changes no source, and tries nothing but the operators of package mutate.
package repair

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// The limits on the search for one fix.
const (
	maxLines      = 150 // of the function and of its nearest callees
	quickSteps    = 3e6 // turns of loops for the quick check of a mutant, which stops one that runs away
	fullSteps     = 1e9 // and for the rules
	maxCandidates = 24  // that get the fault's own calls right
	maxRivals     = 3   // behaviours, each of which needs a build of the tests
	testLimit     = 15 * time.Second
)

// A Fault is a finding, as something to mend. Its functions get the faulty one with a mutant switched on.
type Fault struct {
	Func *check.Function
	// Test, or else Mended, is the quick check: it passes if the calls of the finding come out right.
	Test   string
	Mended func(*check.Function) bool
	// Quiet reports whether the rules find nothing more.
	Quiet func(*check.Function) bool
}

// operators leaves out the most numerous of those that never make a natural edit. It keeps "condition" for [search.bypasses].
var operators = slices.DeleteFunc(mutate.Operators(), func(o *mutate.Operator) bool {
	return slices.Contains([]string{"zero", "delete-else", "return"}, o.Name)
})

// A Result is the end of the search for one fix.
type Result struct {
	Fix    *mutate.Mutant // nil if there is none
	Tested bool           // the tests of the package had a say in that
}

// Find returns a result for each fault in pkg, whose program must still be open.
func Find(ctx context.Context, c load.Config, pkg *check.Package, faults []Fault) ([]Result, error) {
	scope := mutate.Scope{Operators: operators}
	var tests []string
	for _, f := range faults {
		scope.Funcs, tests = append(scope.Funcs, suspects(f.Func.Func)...), append(tests, f.Test)
	}
	switched, err := mutate.Switch(ctx, pkg.Package, scope)
	if err != nil {
		return nil, err
	}
	program, entries, err := pkg.Program.Variant(ctx, switched.Files, mutate.SwitchTo, tests)
	if err != nil {
		return nil, err
	}
	s := &search{ctx: ctx, config: c, pkg: pkg.Package, switched: switched, program: program}
	fixes := make([]Result, len(faults))
	for i, f := range faults {
		if f.Mended == nil {
			f.Mended = func(g *check.Function) bool { return entries[i] != nil && g.Succeeds(entries[i]) }
		}
		fixes[i] = s.choose(f, s.candidates(f))
	}
	return fixes, ctx.Err()
}

// suspects returns f and the nearest of its callees.
func suspects(f *load.Func) (funcs []*load.Func) {
	lines := 0
	for _, g := range f.Reached() {
		if lines += g.EndLine() - g.Pos.Line + 1; lines > maxLines {
			break
		}
		funcs = append(funcs, g)
	}
	return funcs
}

type search struct {
	ctx      context.Context
	config   load.Config
	pkg      *load.Package
	switched *mutate.Switched
	program  *harness.Program

	failingBefore *[]string // the tests that fail with no mutant, once they have been run
	slowTests     bool      // they did not end in time, and would not the next time
}

// try reports whether a check passes in a process of its own, with a mutant switched on or with none for nil.
func (s *search) try(f Fault, m *mutate.Mutant, steps int, passes func(*check.Function) bool) bool {
	session := s.program.Start(s.ctx)
	passed := passes(s.under(session, f, m, steps))
	return session.Close() == nil && session.Refused == nil && passed
}

func (s *search) under(session *harness.Session, f Fault, m *mutate.Mutant, steps int) *check.Function {
	program := s.program.With(slices.Index(s.switched.Mutants, m)+1, steps)
	session.Restart(program)
	session.Lives = 1
	return f.Func.Under(s.ctx, program, session)
}

// candidates returns the mutants that pass the quick check. They share a process, which costs more to start than that does.
func (s *search) candidates(f Fault) (found []*mutate.Mutant) {
	if s.try(f, nil, quickSteps, f.Mended) { // the fault does not show again
		return nil
	}
	within := suspects(f.Func.Func)
	session := s.program.Start(s.ctx)
	defer session.Close()                           //nolint:errcheck // a mutant that cannot be called mends nothing
	for _, selective := range []bool{true, false} { // the commoner slips first
		for _, m := range s.switched.Mutants {
			if m.Operator.Selective == selective && slices.Contains(within, m.Func) && m.Natural() != nil &&
				len(found) < maxCandidates && f.Mended(s.under(session, f, m, quickSteps)) {
				found = append(found, m)
			}
		}
	}
	return found
}

// choose finds the one candidate that stands, or the first of several that behave alike.
func (s *search) choose(f Fault, candidates []*mutate.Mutant) Result {
	var rivals []*mutate.Mutant
	var original behaviour
	if candidates != nil {
		s.try(f, nil, fullSteps, func(g *check.Function) bool { original = observe(g); return true })
	}
	seen := map[string]bool{}
	for _, m := range candidates {
		fresh := func(g *check.Function) bool {
			b := observe(g)
			key := b.String()
			if seen[key] || b.breaks(original) || s.bypasses(f, m, key) {
				return false
			}
			seen[key] = true
			return f.Quiet(g)
		}
		if len(rivals) <= maxRivals && s.try(f, m, fullSteps, fresh) {
			rivals = append(rivals, m)
		}
	}
	if len(rivals) == 0 || len(rivals) > maxRivals {
		return Result{}
	}
	var held []law.Law
	s.try(f, nil, fullSteps, func(g *check.Function) bool {
		for _, v := range g.Verdicts(func(r *law.Relation) bool { return !r.Descriptive && r.Partner == law.NoPartner }) {
			if v.Status == law.Holds && !v.Vacuous {
				held = append(held, v.Law)
			}
		}
		return true
	})
	rivals = slices.DeleteFunc(rivals, func(m *mutate.Mutant) bool {
		keepsLaws := s.try(f, m, fullSteps, func(g *check.Function) bool {
			return !slices.ContainsFunc(held, func(l law.Law) bool { return g.Retry(l, f.Func) == law.Violated })
		})
		return !s.satisfiesTests(m, keepsLaws)
	})
	if len(rivals) != 1 {
		return Result{Tested: true}
	}
	return Result{rivals[0].Natural(), true}
}

// bypasses reports whether m, which behaves as key says, does no more than to make a condition always true or always false.
// That leads the calls around the fault. The selective operators are trusted, since they are how a bound is mended.
func (s *search) bypasses(f Fault, m *mutate.Mutant, key string) bool {
	return !m.Operator.Selective && slices.ContainsFunc(s.switched.Mutants, func(forced *mutate.Mutant) bool {
		return forced.Operator.Name == "condition" && forced.File == m.File && forced.Overlaps(m.Edit) &&
			s.try(f, forced, fullSteps, func(g *check.Function) bool { return f.Mended(g) && observe(g).String() == key })
	})
}

// A behaviour is what a function gives for some inputs of each kind, and for those that reach its rare branches.
type behaviour []*law.Run

func observe(f *check.Function) (b behaviour) {
	for i, class := range slices.Repeat([]law.Class{law.Ordinary, law.Zeros, law.Ties, law.Negatives, law.Landmarks}, 4) {
		sizes := law.Sizes{}
		for _, v := range f.Subject.Variables() {
			sizes[v] = max(f.Subject.Shortest, 1+i/3)
		}
		b = append(b, f.Subject.Run(f.Subject.Generate(law.Generator{Rand: law.NewRand(uint64(i)), Class: class}, sizes)))
	}
	for _, args := range f.Subject.Examples {
		b = append(b, f.Subject.Run(args))
	}
	return b
}

func (b behaviour) String() (text string) {
	for _, r := range b {
		text += fmt.Sprintln(r.Outcome.Describe())
	}
	return text
}

// breaks reports whether most of the calls that used to succeed now fail, or any newly ends in a runtime error, a NaN or an infinity.
// The rules may then be quiet only because they have no good call to compare with.
func (b behaviour) breaks(old behaviour) bool {
	kept, lost := 0, 0
	for i, r := range old {
		switch {
		case r.Failed():
		case b[i].Accidental(), r.Finite() && !b[i].Failed() && !b[i].Finite():
			return true
		case b[i].Failed():
			lost++
		default:
			kept++
		}
	}
	return lost > kept
}

// satisfiesTests reports whether no test fails because of m. Faulty code may obey a law that
// the right code does not, so a mutant that breaks one is still a fix if it makes failing tests pass.
func (s *search) satisfiesTests(m *mutate.Mutant, keepsLaws bool) bool {
	text, err := mutate.Apply(m.Natural())
	if err != nil || !keepsLaws && len(s.before()) == 0 {
		return false
	}
	failed, err := s.failing(map[string][]byte{filepath.Base(m.File.Path): text})
	if err != nil || len(failed) == 0 {
		return err == nil
	}
	// Some may fail for another fault. But then this must not be the only one that they can see.
	fresh := slices.ContainsFunc(failed, func(name string) bool { return !slices.Contains(s.before(), name) })
	return !fresh && len(failed) < len(s.before()) && keepsLaws
}

func (s *search) before() []string {
	if s.failingBefore == nil {
		failed, _ := s.failing(nil) // if they cannot run, none is known to fail
		s.failingBefore = &failed
	}
	return *s.failingBefore
}

func (s *search) failing(files map[string][]byte) (failed []string, err error) {
	if s.slowTests {
		return nil, context.DeadlineExceeded
	}
	tests, err := testrun.BuildPlain(s.ctx, s.config, s.pkg, files)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(s.ctx, testLimit)
	defer cancel()
	failed, _, err = tests.Run(ctx, testrun.PlainRun{})
	s.slowTests = ctx.Err() != nil
	return failed, errors.Join(err, tests.Close())
}
